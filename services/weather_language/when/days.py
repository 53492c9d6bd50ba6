"""Phrases that name whole days: "tomorrow", "next weekend", "12 January", "Monday to Friday"."""

import re
from calendar import monthrange
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from functools import partial
from typing import NamedTuple

from weather_language.when.words import MONTHS, WEEKDAYS


class Today(NamedTuple):
    date: date
    looking_back: bool
    """Whether a bare "Friday" or "3 March" means the last one, not the next."""


class Days(NamedTuple):
    first: date
    last: date


class AmbiguousDate(ValueError):
    """A date such as 3/4, which people read in two ways."""

    def __init__(self, one: int, other: int) -> None:
        super().__init__(f"{one}/{other}")
        self.readings = [(one, other), (other, one)]
        """The two possible readings, each as (day, month)."""


FindDays = Callable[[Today], Days]

_WHICH = {"last": -1, "this": 0, "next": 1}
_FROM_TODAY = {
    "day before yesterday": -2,
    "yesterday": -1,
    "today": 0,
    "tomorrow": 1,
    "day after tomorrow": 2,
}
_HOLIDAYS = {
    "christmas": (12, 25),
    "christmas day": (12, 25),
    "christmas eve": (12, 24),
    "new year eve": (12, 31),
    "new year day": (1, 1),
    "new year": (1, 1),
    "boxing day": (12, 26),
    "valentine day": (2, 14),
    "st patrick day": (3, 17),
    "halloween": (10, 31),
}
_PARTS_OF_A_WEEK = {"early": slice(3), "mid": slice(1, 4), "late": slice(3, None)}
_PARTS_OF_A_MONTH = {
    **{"early": slice(10), "mid": slice(10, 20), "late": slice(20, None), "last week": slice(-7, None)},
    **{f"{week + 1}th week": slice(7 * week, 7 * week + 7) for week in range(4)},
}
# Just after a date has passed, people still mean that one and not next year's.
_RECENT = timedelta(days=30)


def _run(first: date, count: int = 1) -> Days:
    return Days(first, first + timedelta(days=count - 1))


def _length(count: str, unit: str) -> int:
    return int(count) * {"day": 1, "week": 7, "month": 30}[unit]


def _monday(today: Today, which: str) -> date:
    return today.date + timedelta(days=7 * _WHICH[which] - today.date.weekday())


def _near_day(today: Today, name: str) -> Days:
    return _run(today.date + timedelta(days=_FROM_TODAY[name]))


def _weekday(today: Today, name: str, which: str | None = None) -> Days:
    ahead = (WEEKDAYS.index(name) - today.date.weekday()) % 7
    if which == "next":
        return _weekday_of_week(today, name, which)
    if which == "last" or (today.looking_back and ahead):
        ahead -= 7
    return _run(today.date + timedelta(days=ahead))


def _weekday_of_week(today: Today, name: str, which: str) -> Days:
    return _run(_monday(today, which) + timedelta(days=WEEKDAYS.index(name)))


def _weekend(today: Today, which: str | None) -> Days:
    still_ahead = today.date.weekday() < 5
    which = which or ("last" if today.looking_back and still_ahead else "this")
    return _run(_monday(today, which) + timedelta(days=5), 2)


def _week(today: Today, which: str | None) -> Days:
    which = which or "this"
    days = _run(_monday(today, which), 7)
    return days._replace(first=today.date) if which == "this" and not today.looking_back else days


def _near_month(today: Today, which: str | None) -> Days:
    year, month = divmod(today.date.year * 12 + today.date.month - 1 + _WHICH[which or "this"], 12)
    return _whole_month(year, month + 1)


def _whole_month(year: int, month: int) -> Days:
    return _run(date(year, month, 1), monthrange(year, month)[1])


def _named_month(today: Today, month: str, year: str | None) -> Days:
    number, now = MONTHS.index(month) + 1, today.date
    shift = -(number > now.month) if today.looking_back else number < now.month
    return _whole_month(int(year or now.year + shift), number)


def _near_named_month(today: Today, which: str, month: str) -> Days:
    number, now = MONTHS.index(month) + 1, today.date
    if which == "this":
        return _named_month(today, month, None)
    return _whole_month(
        now.year + (number <= now.month if which == "next" else -(number >= now.month)), number
    )


def _near_year(today: Today, which: str) -> Days:
    return _year(today, str(today.date.year + _WHICH[which]))


def _year(today: Today, year: str) -> Days:
    return Days(date(int(year), 1, 1), date(int(year), 12, 31))


def _next_days(today: Today, count: str, unit: str) -> Days:
    return _run(today.date, _length(count, unit))


def _last_days(today: Today, count: str | None, unit: str) -> Days:
    length = _length(count or "1", unit)
    return _run(today.date - timedelta(days=length), length)


def _days_away(today: Today, count: str, unit: str, ago: str | None = None) -> Days:
    return _run(today.date + timedelta(days=_length(count, unit)) * (-1 if ago else 1))


def _days_after(today: Today, count: str, unit: str, name: str) -> Days:
    start = _near_day(today, name) if name in _FROM_TODAY else _weekday(today, name)
    return _run(start.first + timedelta(days=_length(count, unit)))


def _existing(candidates: Iterator[tuple[int, int, int]]) -> list[date]:
    dates = []
    for candidate in candidates:
        with suppress(ValueError):
            dates.append(date(*candidate))
    return dates


def _date(today: Today, day: str | int, month: str | int, year: str | None = None) -> Days:
    number = MONTHS.index(month) + 1 if month in MONTHS else int(month)
    if year:
        return _run(date(int(year) + 2000 * (len(year) == 2), number, int(day)))
    dates = _existing((today.date.year + shift, number, int(day)) for shift in range(-4, 5))
    return _nearest(today, dates, _RECENT)


def _day_of_month(today: Today, day: str, which: str | None) -> Days:
    if which:
        return _run(_near_month(today, which).first.replace(day=int(day)))
    months = (divmod(today.date.year * 12 + today.date.month - 1 + shift, 12) for shift in range(-2, 3))
    return _nearest(today, _existing((year, month + 1, int(day)) for year, month in months), timedelta())


def _nearest(today: Today, dates: list[date], grace: timedelta) -> Days:
    if today.looking_back:
        return _run(max(each for each in dates if each <= today.date))
    return _run(min(each for each in dates if each >= today.date - grace))


def _numeric_date(today: Today, left: str, right: str, year: str | None) -> Days:
    low, high = sorted((int(left), int(right)))
    if 0 < low < high <= 12:
        raise AmbiguousDate(low, high)
    return _date(today, high, low, year)


def _dates_in_month(today: Today, day: str, last: str, month: str, year: str | None) -> Days:
    first = _date(today, day, month, year).first
    return Days(first, first.replace(day=int(last)))


_NAMES = {
    "weekday": "|".join(WEEKDAYS),
    "day": r"(?P<day>\d\d?)(?:th)?",
    "last": r"(?P<last>\d\d?)(?:th)?",
    "month": f"(?P<month>{'|'.join(MONTHS)})",
    "year": r"(?: (?:in )?(?P<year>\d\d\d\d))?",
    "which": "(?P<which>this|next|last)",
    "length": r"(?P<count>[1-9]\d?\d?) (?P<unit>day|week|month)",
}
_RULES: list[tuple[str, Callable[..., Days]]] = [
    (f"(?P<name>{'|'.join(_FROM_TODAY)})", _near_day),
    ("(?:rest |this )?day|(?:rest|day) today", partial(_near_day, name="today")),
    ("(?:{which} )?(?P<name>{weekday})", _weekday),
    ("this this (?P<name>{weekday})", _weekday),  # this coming Friday
    ("(?P<name>{weekday}) {which}", _weekday),
    ("(?P<name>{weekday}) {which} week", _weekday_of_week),
    ("{which} week (?P<name>{weekday})", _weekday_of_week),
    ("(?:at |this )?(?:{which} )?weekend", _weekend),
    ("(?:rest |this )?(?:{which} )?week", _week),
    ("day after", partial(_near_day, name="day after tomorrow")),
    ("week ahead|weekly|extended", partial(_next_days, count="1", unit="week")),
    ("(?:rest )?(?:{which} )?month", _near_month),
    ("(?:in )?{month}{year}", _named_month),
    ("(?:in )?{which} {month}", _near_named_month),
    ("{which} year", _near_year),
    (r"in (?P<year>(?:19|20)\d\d)", _year),
    (r"(?P<year>19[4-9]\d|20[0-2][1-9]|20[12]0)", _year),  # Not 2000 or 2030, which are heights and hours.
    ("(?:in next |next |this )?{length}(?: ahead)?", _next_days),
    (r"(?:in )?(?:last(?= \d)|past)(?: (?P<count>[1-9]\d?\d?))? (?P<unit>day|week|month)", _last_days),
    ("in {length}(?: time)?", _days_away),
    ("{length} later", _days_away),
    ("(?:in )?{length} (?:from now|from today|(?P<ago>ago))", _days_away),
    ("{length} from (?P<name>tomorrow|{weekday})", _days_after),
    (r"(?P<year>\d\d\d\d)[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)", _date),
    ("(?:(?:{weekday}) )?{day} {month}{year}", _date),
    ("(?:(?:{weekday}) )?{month} {day}{year}", _date),
    ("(?:from )?{day} to {last} {month}{year}", _dates_in_month),
    ("between {day} and {last} {month}{year}", _dates_in_month),
    ("(?:from )?{month} {day} to {last}{year}", _dates_in_month),
    (r"(?:(?:{weekday}) )?(?P<day>\d\d?)th(?: {which} month)?", _day_of_month),
    (r"(?P<left>\d\d?)(?:/|[.-](?=\d+[.-]))(?P<right>\d\d?)(?:[/.-](?P<year>\d\d\d\d|\d\d))?", _numeric_date),
    *((f"(?:at )?{name}{{year}}", partial(_date, month=m, day=d)) for name, (m, d) in _HOLIDAYS.items()),
]
_COMPILED = [(re.compile(pattern.format(**_NAMES)), rule) for pattern, rule in _RULES]
_YEARS_BACK = re.compile(r"(?:(?P<days>.+) (?:last year|(?=\d))|(?=\d))(?:(?P<count>\d\d?) year ago)?")
_STAY = re.compile(r"(?:from )?(?P<start>.+) (?P<count>[1-9]|1\d) (?P<unit>day|night|week)")
_PART = re.compile(r"(?:in |at )?(early|mid|late|[1-4]th week|last week) (?:in )?(.+)")
_SHIFTED = re.compile(r"(day|weekend|week) (after|before) (.+)")
_AROUND = re.compile(r"(weekend|week) (.*\dth.*|\d+ [a-z]+|[a-z]+ \d+)")
_RANGE = re.compile(r"(?:from )?(?:(?P<start>.+) )?to (?P<end>.+)|between (?P<start2>.+) and (?P<end2>.+)")


def parse_days(phrase: str) -> FindDays | None:
    """Parses a phrase that `words.plain` has normalised. Returns None if it names no days."""
    for pattern, rule in _COMPILED:
        if match := pattern.fullmatch(phrase):
            return partial(rule, **match.groupdict())
    if phrase.startswith("since "):
        return _parse_since(phrase.removeprefix("since "))
    parsers = (_parse_shifted, _parse_years_back, _parse_range, _parse_part, _parse_around, _parse_stay)
    return next(filter(None, (parse(phrase) for parse in parsers)), None)


def _parse_since(start: str) -> FindDays | None:
    if not (find := parse_days(start)):
        return None
    return lambda today: Days(find(today._replace(looking_back=True)).first, today.date)


def _parse_part(phrase: str) -> FindDays | None:
    """Parses "early next week", "the end of the month" or "the first week of May"."""
    if not (match := _PART.fullmatch(phrase)) or not (find := parse_days(match[2])):
        return None
    part, whole = match[1], match[2].split()
    is_a_week = whole[-1] == "week" and len(whole) <= 2 and "week" not in part
    is_a_month = {"month", *MONTHS} & {*whole} and not re.search(r"\b\d\d?(th)?\b| to ", match[2])
    if not (is_a_week or is_a_month):
        return None

    def within(today: Today) -> Days:
        last = find(today).last
        first = last - timedelta(days=6) if is_a_week else last.replace(day=1)
        days = [first + timedelta(days=offset) for offset in range((last - first).days + 1)]
        chosen = days[(_PARTS_OF_A_WEEK if is_a_week else _PARTS_OF_A_MONTH)[part]]
        return Days(chosen[0], chosen[-1])

    return within


def _parse_around(phrase: str) -> FindDays | None:
    """Parses "the weekend of the 16th" or "the week of 18 January"."""
    if not (match := _AROUND.fullmatch(phrase)) or not (find := parse_days(match[2])):
        return None
    rule = _week if match[1] == "week" else _weekend
    return lambda today: rule(Today(find(today).first, looking_back=False), "this")


def _parse_stay(phrase: str) -> FindDays | None:
    """Parses "Monday for 3 nights", which runs into Thursday. "January 20 night" does not match."""
    match = _STAY.fullmatch(phrase)
    if not match or match["start"].endswith(MONTHS) or not (find := parse_days(match["start"])):
        return None
    count, unit = match["count"], match["unit"]
    length = int(count) + 1 if unit == "night" else _length(count, unit)
    return lambda today: _run(find(today).first, length)


def _parse_shifted(phrase: str) -> FindDays | None:
    """Parses "the day before Christmas" or "the week after next"."""
    if not (match := _SHIFTED.fullmatch(phrase)):
        return None
    unit, side, start = match.groups()
    if not (find := parse_days(f"{start} {unit}" if start in _WHICH else start)):
        return None

    def shifted(today: Today) -> Days:
        first, last = find(today)
        edge, which, step = (last, "next", 1) if side == "after" else (first, "last", -1)
        if unit == "day":
            return _run(edge + timedelta(days=step))
        if unit == "weekend" and side == "after" and edge.weekday() < 5:
            which = "this"
        return (_week if unit == "week" else _weekend)(Today(edge, looking_back=False), which)

    return shifted


def _parse_years_back(phrase: str) -> FindDays | None:
    match = _YEARS_BACK.fullmatch(phrase)
    if not match or not (find := parse_days(match["days"] or "today")):
        return None
    years = int(match["count"] or 1)

    def earlier(today: Today) -> Days:
        # "This week last year" has the same dates as this week.
        first, last = find(today._replace(looking_back=False))
        is_dated = any(month in phrase for month in MONTHS)
        back = first.year - today.date.year + years if is_dated else years
        return Days(same_date(first, first.year - back), same_date(last, last.year - back))

    return earlier


def _parse_range(phrase: str) -> FindDays | None:
    if not (match := _RANGE.fullmatch(phrase)):
        return None
    start_words = (match["start"] or match["start2"] or "today").replace("now", "today")
    end_words = match["end"] or match["end2"]
    # In "Tuesday to Thursday next week" both days are in that week, unlike in "Friday to Monday next week".
    weekday, _, week = end_words.partition(" ")
    if week.endswith(" week") and weekday in WEEKDAYS and start_words in WEEKDAYS[: WEEKDAYS.index(weekday)]:
        start_words += f" {week}"
    start = parse_days(start_words)
    if not start or not (end := parse_days(end_words)):
        return None

    def between(today: Today) -> Days:
        first, last = start(today).first, end(today).last
        # "Friday to Monday" ends on the Monday after that Friday.
        return Days(first, last if last >= first else end(Today(first, looking_back=False)).last)

    return between


def same_date(day: date, year: int) -> date:
    """The same date in another year, where 29 February may have to be the 28th."""
    return date(year, day.month, min(day.day, monthrange(year, day.month)[1]))
