"""Finds the days that a text names."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cache

from weather_agent.guardrail.figures import ANY_UNIT
from weather_agent.guardrail.hour_mentions import PARTS_OF_DAY
from weather_agent.guardrail.lexicon import END, START, Lexicon, calendar_names
from weather_agent.guardrail.mentions import NO_SUCH_DAY, Mention, Setting, later

RELATIVE_DAYS = {"day_after": 2, "yesterday": -1, "today": 0, "tomorrow": 1}
HOLIDAYS = {
    "christmas_eve": (12, 24),
    "christmas_day": (12, 25),
    "boxing_day": (12, 26),
    "new_years_eve": (12, 31),
    "new_years_day": (1, 1),
}
_BETWEEN = rf"{START}(?<!split )(?<!difference )<between> (?:\w{{2,3}} )?$"
_THROUGH = f"{START}<through> $"


@cache
def _date_pattern(words: Lexicon) -> re.Pattern[str]:
    weekday, months = "|".join(calendar_names(words.code, "days")), calendar_names(words.code, "months")
    month, day = f"(?:{'|'.join(months)}){END}", r"(?<![\d.,-])(\d\d?)(?!\d)"
    not_a_figure = rf"(?![.,:]\d| ?{ANY_UNIT}|(?: ?[-/] ?| <up_to> )-?[\d.]+ ?{ANY_UNIT})"
    forms = (
        r"\d{4}-(?P<number>\d\d)-(\d\d)",
        r"(?P<cjk>\d\d?)[月월] ?(\d\d?)[日号일]",
        rf"(?:(?P<first>\d\d?)<ordinal>?(?:-| <up_to> ))?"
        rf"{day}(?:<ordinal>|\.)? (?:of |de )?(?P<month>{month})",
        rf"(?P<month_first>{month})\.? {day}<ordinal>?{not_a_figure}",
        rf"{day}<ordinal>{END}",
    )
    pattern = rf"{START}(?:(?:{weekday})\.?,? (?:the )?)?(?:{'|'.join(forms)})(?: \d{{4}})?"
    return words.pattern(rf"{pattern}|{START}(?:{weekday}) {day}{not_a_figure}")


@cache
def date_sign(words: Lexicon) -> re.Pattern[str]:
    """A cheap pattern that every date matches, used to skip the full date search."""
    names = [*calendar_names(words.code, "days"), *calendar_names(words.code, "months")]
    before = "|".join(rf"(?<={re.escape(each)} \d)" for each in {name[-2:] for name in names} | {"."})
    return words.pattern(rf"\d(?:-\d\d-|[月월]|<ordinal>|\.? (?:of |de )?(?:{'|'.join(names)})|{before})")


def dates_in(text: str, words: Lexicon, setting: Setting) -> Iterator[Mention]:
    months, weekdays = calendar_names(words.code, "months"), calendar_names(words.code, "days")
    for match in _date_pattern(words).finditer(text):
        last = int(next(each for each in reversed(match.groups()) if each and each.isdigit()))
        name = match["month"] or match["month_first"]
        number = months[name] if name else int(match["number"] or match["cjk"] or 0)
        days = _dated(setting, int(match["first"] or last), last, number)
        weekday = next((at for name, at in weekdays.items() if match[0].startswith(name)), None)
        if weekday is not None and not match["first"]:
            days = days & _on_weekdays(setting, weekday) or frozenset({NO_SUCH_DAY})
        yield Mention(*match.span(), days)


def holidays_in(text: str, words: Lexicon, setting: Setting) -> Iterator[Mention]:
    for match in words.named(*HOLIDAYS).finditer(text):
        month, day = HOLIDAYS[str(match.lastgroup)]
        yield Mention(*match.span(), _dated(setting, day, day, month))


def _dated(setting: Setting, first: int, last: int, month: int) -> frozenset[date]:
    return setting.days_where(lambda day: min(first, last) <= day.day <= last and month in (0, day.month))


def weekdays_in(text: str, words: Lexicon, setting: Setting) -> Iterator[Mention]:
    """German and Dutch join a part of the day to the day's name, as in "Mittwochabend"."""
    weekdays = calendar_names(words.code, "days")
    for match in words.find_all("weekday", text):
        name = max(filter(match[0].startswith, weekdays), key=len)
        days, joined = _on_weekdays(setting, weekdays[name]), match[0][len(name) :]
        part = next(
            (at for kind, at in PARTS_OF_DAY.items() if joined and _is_part(kind, joined, words)), None
        )
        if name != "sun" or _is_sunday(match, days, words):
            yield Mention(*match.span(), days, hours=part, part=part)


def _is_part(kind: str, word: str, words: Lexicon) -> bool:
    # A bare "morgen" means tomorrow, but "morgens" is always the morning.
    return words.has(kind, word) or words.has(kind, f"{word}s")


def _is_sunday(match: re.Match[str], days: frozenset[date], words: Lexicon) -> bool:
    """ "Sun" is more often the sun, unless it is a label or is listed with another day."""
    before, after = match.string[: match.start()], match.string[match.end() :]
    if not (before + after).strip():
        return True
    is_label = re.fullmatch(r"\W*", before) and re.match(r":| - | \(", after)
    is_listed = words.pattern(rf"{START}(?:fri|sat)(?:, | ?[-/&] ?| <up_to> )$").search(before)
    return bool(is_listed or (is_label and NO_SUCH_DAY not in days))


def relative_days_in(text: str, words: Lexicon, setting: Setting) -> Iterator[Mention]:
    for match in words.find_all("weekend", text):
        yield Mention(*match.span(), _on_weekdays(setting, 5, 6))
    for name in filter(words.kinds_in(text).__contains__, RELATIVE_DAYS):
        for match in words.pattern(rf"{START}<{name}>(?:(?<= )|{END})").finditer(text):
            hours = PARTS_OF_DAY["night"] if words.has("night", match[0]) else None
            yield Mention(*match.span(), later(setting.today, RELATIVE_DAYS[name]), hours=hours, part=hours)


def _on_weekdays(setting: Setting, *weekdays: int) -> frozenset[date]:
    return setting.days_where(lambda day: day.weekday() in weekdays)


def with_ranges(found: list[Mention], text: str, words: Lexicon, setting: Setting) -> Iterator[Mention]:
    """Makes one mention of "Saturday to Monday", with the days between."""
    while found:
        first, *found = found
        link = text[first.end : found[0].start].strip() if first.days and found and found[0].days else ""
        is_between = (
            link and words.pattern(_BETWEEN).search(text, 0, first.start) and words.has("last_item", link)
        )
        if link in ("-", "to", "through", "al", "a", "au", "bis") or (is_between and len(link.split()) <= 2):
            last, *found = found
            start, end = min(first.days), max(last.days)
            between = {day for day in setting.dates if start <= day <= end}
            first = Mention(first.start, last.end, first.days | last.days | between)
        elif first.days and words.pattern(_THROUGH).search(text, max(0, first.start - 12), first.start):
            first = first._replace(days=first.days | {day for day in setting.dates if day < max(first.days)})
        yield first
