"""Whole time phrases, and the periods that they mean on a given clock."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import Protocol

from weather_language.when.days import FindDays, Today, parse_days
from weather_language.when.hours import PARTS_OF_DAY, Hours, parse_hours
from weather_language.when.lists import day_beside, follows, items_of, with_months
from weather_language.when.words import MONTHS, WEEKDAYS, plain
from weather_wire.questions import Period

HOUR = timedelta(hours=1)
_LONGEST_PHRASE = 100
# Until this hour, "tonight" is the night that is still going on.
_NIGHT_IS_OVER = 4

_NOW = re.compile(r"(?:right |just )?now|currently|at (?:this )?moment|at present")
_NEXT_HOURS = re.compile(r"(?:in )?(?:next|this)(?: ([1-9]\d{0,2}))? hour|([1-9]\d{0,2}) hour|(soon)")
_LAST_HOURS = re.compile(r"(?:in )?(?:last|past)(?: ([1-9]\d{0,2}))? hour")
_AGO = re.compile(r"(\d{1,3}) (hour|minute) ago")
_AWAY = re.compile(r"in (\d{1,3}) (hour|minute)(?: time| from now)?|(\d{1,3}) (hour|minute) from now")
_HOURS_FROM = re.compile(r"(?:in )?([1-9]\d{0,2}) hour (?:from|after) (.+)")
_PART = "|".join(PARTS_OF_DAY)
_SPELLED_OUT = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"^(?:later|earlier) (?=\w)|(?<=night) night$|^night (?=tonight)", ""),
        (r"^later$", "today"),
        (r"^(?:between |from )?now (?:and|to) (?=\d\d?(?::\d\d)?(?:[ap]m)?$|noon|midnight)", "now to at "),
        (rf"^(?:between |from )?now (?:and|to) (?=.* (?:{_PART}|noon|at \S+|\S+[ap]m)$)", "now to "),
        (r"\b(\d+) (next|last) (?=hour|day|night|week|month)", r"\2 \1 "),
        (r"^ago (\d+ \w+)$|^(\d+ \w+) ago today$", r"\1\2 ago"),
        (r"^([a-z]+day|tomorrow) week$", r"1 week from \1"),
        (r"\b([a-z]*day|tomorrow) (?=\d+ to \d+$)", r"\1 from "),
        (r"^by (?=[a-z]+day$|tomorrow$|weekend$)", "to "),
        (rf"^((?:next|last|past) \d+) ({_PART})$", r"\1 day \2"),
        (r"\btonight\b", "today night"),
        (r"\blast night\b", "yesterday night"),
        (rf"\bthis ({_PART})\b", r"today \1"),
        (r"^(?:at )?this time next week$", "in 7 day"),
        (r"^(?:at )?this time last week$", "7 day ago"),
        (r"\bthis (?:time|date)\b", "today"),
    )
]


class When(Protocol):
    def __call__(self, now: datetime, looking_back: bool = False) -> list[Period]:
        """The periods meant, given the time at the place. Raises ValueError for a date like 31 April."""


def period(start: datetime, end: datetime, zone: tzinfo | None) -> Period:
    return period_between(start.timestamp(), end.timestamp(), zone)


@lru_cache(maxsize=8192)
def period_between(start: float, end: float, zone: tzinfo | None) -> Period:
    """The period between two timestamps. It is cached, because places in one time zone share their hours."""
    return Period(start=local_time(start, zone), end=local_time(end, zone))


@lru_cache(maxsize=4096)
def clock_period(first: date, last: date, hours: Hours, zone: tzinfo | None) -> Period:
    start = datetime.combine(first, time(), zone) + hours.start * HOUR
    end = datetime.combine(last, time(), zone) + hours.end * HOUR
    # An hour that a clock change skips would be an empty period, so the next hour is used.
    return period(start, max(end.astimezone(UTC), start.astimezone(UTC) + HOUR), zone)


@lru_cache(maxsize=8192)
def local_time(timestamp: float, zone: tzinfo | None) -> datetime:
    # Use a fixed offset. Python compares and subtracts times that share a ZoneInfo by the wall clock, which
    # is wrong across a clock change.
    local = datetime.fromtimestamp(timestamp, UTC).astimezone(zone)
    return local.replace(tzinfo=timezone(local.utcoffset() or timedelta()), fold=0)


def _from_now(offset: timedelta, hours: int) -> When:
    def resolve(now: datetime, looking_back: bool = False) -> list[Period]:
        moment = now.timestamp() + offset.total_seconds()
        clock = datetime.fromtimestamp(int(moment), now.tzinfo)
        start = int(moment) - 60 * clock.minute - clock.second
        # The current hour is partly over, so "the next 3 hours" needs one more to reach 3 hours ahead.
        return [period_between(start, start + max(1, hours + (moment > start)) * 3_600, now.tzinfo)]

    return resolve


def _until_now(hours: int) -> When:
    def resolve(now: datetime, looking_back: bool = False) -> list[Period]:
        end = NOW(now)[0].start
        return [period(end - hours * HOUR, end, now.tzinfo)]

    return resolve


NOW = _from_now(timedelta(), 0)


@lru_cache(maxsize=4096)
def parse_when(words: str) -> When | None:
    """What the words mean, or None if they are not one whole time phrase."""
    if len(words) > _LONGEST_PHRASE:
        return None
    phrase = with_months(spelled_out(words))
    return _parse_one(phrase) or _parse_list(phrase) or _parse_stretch(phrase) or _parse_hours_from(phrase)


def spelled_out(words: str) -> str:
    """The plain form, with short forms such as "tonight" written in full."""
    phrase = plain(words)
    for pattern, replacement in _SPELLED_OUT:
        phrase = pattern.sub(replacement, phrase)
    return phrase


def _parse_one(phrase: str) -> When | None:
    if _NOW.fullmatch(phrase):
        return NOW
    if match := _NEXT_HOURS.fullmatch(phrase):
        return _from_now(timedelta(), 3 if match[3] else int(match[1] or match[2] or 1))
    if match := _LAST_HOURS.fullmatch(phrase):
        return _until_now(int(match[1] or 1))
    if match := _AGO.fullmatch(phrase):
        return _from_now(-timedelta(**{f"{match[2]}s": int(match[1])}), 0)
    if match := _AWAY.fullmatch(phrase):
        return _from_now(timedelta(**{f"{match[2] or match[4]}s": int(match[1] or match[3])}), 0)
    if days := parse_days(phrase):
        return _whole_days(days)
    if hours := parse_hours(phrase):
        return _next_such(hours)
    return _parse_hours_of_days(phrase)


def _parse_hours_of_days(phrase: str) -> When | None:
    for day_words, hour_words in halves(phrase):
        rest, _, last_word = day_words.rpartition(" ")
        day_words, part = (rest, last_word) if last_word in PARTS_OF_DAY else (day_words, None)
        if (hours := parse_hours(hour_words, part)) and (days := parse_days(day_words)):
            when = _hours_of(days, hours, is_tonight=day_words == "today" and "night" in phrase.split())
            return _still_to_come(when) if day_words in WEEKDAYS else when
    return None


def halves(phrase: str) -> Iterator[tuple[str, str]]:
    # In "now to Thursday morning", the morning is where it ends, and not a part of each day.
    words = [] if phrase.startswith("now to ") else phrase.split()
    for cut in range(1, len(words)):
        if words[cut - 1] in MONTHS and words[cut].isdigit() and not re.search(r"\d", " ".join(words[:cut])):
            continue  # The 17 of "January 17 in the morning" is no hour.
        left, right = " ".join(words[:cut]), " ".join(words[cut:])
        yield from ((left, right), (right, left))


def _parse_list(phrase: str) -> When | None:
    if not re.search(r" (?:and|or) |\bweek\b", phrase):
        return None
    items = items_of(phrase)
    parts = [(item, when) for item in items if (when := _parse_one(item.phrase))]
    if len(parts) < len(items):
        return None

    def resolve(now: datetime, looking_back: bool = False) -> list[Period]:
        periods: set[Period] = set()
        neighbour, beside = parts[0][0], None
        for item, when in reversed(parts) if looking_back else parts:
            if (
                beside
                and follows(item, neighbour)
                and (day := day_beside(item.days, beside, now.date(), looking_back))
            ):
                when = _parse_one(item._replace(days=day.isoformat()).phrase) or when
            found = when(now, looking_back)
            periods.update(found)
            neighbour, beside = item, found[0].start.date()
        return sorted(periods, key=lambda each: (each.start, each.end))

    return resolve


def _parse_stretch(phrase: str) -> When | None:
    """Parses "Friday night to Saturday morning" or "10pm tonight to 6am"."""
    first, _, second = re.sub("^between (.+) and ", r"\1 to ", phrase).removeprefix("from ").partition(" to ")
    opening, closing = _parse_one(first), _parse_one(second)
    if not (opening and closing):
        return None

    # From now, "to 7" is to the next 7 o'clock, in the morning or the evening.
    is_bare = opening is NOW and re.fullmatch(r"at [1-9]\d?(:\d\d)?", second)
    closings = [closing, *filter(None, [_parse_one(f"{second}{half}") for half in ("am", "pm") if is_bare])]

    def resolve(now: datetime, looking_back: bool = False) -> list[Period]:
        start = opening(now, looking_back)[0].start
        last = min((each(now, looking_back)[-1] for each in closings), key=lambda each: each.start)
        if last.end <= start:
            last = closing(start.astimezone(now.tzinfo))[-1]
        end = last.start if last.end - last.start == HOUR else last.end  # "to 6am" stops at 06:00
        if end <= start:
            raise ValueError("no such hours")
        return [Period(start=start, end=end)]

    return resolve


def _parse_hours_from(phrase: str) -> When | None:
    """Parses "the 48 hours from Wednesday 8am"."""
    if not (match := _HOURS_FROM.fullmatch(phrase)) or not (opening := _parse_one(match[2])):
        return None

    def resolve(now: datetime, looking_back: bool = False) -> list[Period]:
        start = opening(now, looking_back)[0].start
        return [period(start, start + int(match[1]) * HOUR, now.tzinfo)]

    return resolve


def _whole_days(find: FindDays) -> When:
    def resolve(now: datetime, looking_back: bool = False) -> list[Period]:
        first, last = _in_order(find, Today(now.date(), looking_back))
        return [clock_period(first, last, Hours(0, 24), now.tzinfo)]

    return resolve


def _hours_of(find: FindDays, hours: Hours, is_tonight: bool) -> When:
    def resolve(now: datetime, looking_back: bool = False) -> list[Period]:
        is_still_last_night = is_tonight and hours.end > 24 and now.hour < _NIGHT_IS_OVER
        first, last = _in_order(find, Today(now.date() - timedelta(is_still_last_night), looking_back))
        days = (first + timedelta(days=offset) for offset in range((last - first).days + 1))
        return [clock_period(day, day, hours, now.tzinfo) for day in days]

    return resolve


def _still_to_come(when: When) -> When:
    """Late on a Monday, "Monday at 10" is next week's, unless the question is about the past."""

    def resolve(now: datetime, looking_back: bool = False) -> list[Period]:
        periods = when(now, looking_back)
        return periods if looking_back or periods[-1].end > now else when(now + timedelta(days=1))

    return resolve


def _next_such(hours: Hours) -> When:
    def resolve(now: datetime, looking_back: bool = False) -> list[Period]:
        days = (now.date() + timedelta(days=offset) for offset in (-1, 0, 1))
        periods = [clock_period(day, day, hours, now.tzinfo) for day in days]
        if looking_back:
            return [each for each in periods if each.start <= now][-1:] or periods[:1]
        return [each for each in periods if each.end > now][:1]

    return resolve


def _in_order(find: FindDays, today: Today) -> tuple[date, date]:
    first, last = find(today)
    if last < first or not 1000 < first.year <= last.year < 9000:
        raise ValueError("no such days")
    return first, last
