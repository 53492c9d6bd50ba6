"""The time of a follow-up, which keeps or counts from the days of the question before."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from weather_agent.reader.conditions import shown_measures
from weather_agent.reader.conversation import Exchange
from weather_agent.reader.facts import count_days, facts_of
from weather_agent.reader.frames import Frame
from weather_language.when import parse_when
from weather_language.when.days import same_date
from weather_language.when.parts import part_of_day, weekdays_in, within_parts
from weather_language.when.words import plain

_AHEAD = re.compile(r"next|tomorrow|now|^in \d")


def keep_time(frame: Frame, earlier: Frame, exchange: Exchange) -> None:
    then = exchange.asked_at.astimezone(ZoneInfo(exchange.places[0].timezone if exchange.places else "UTC"))
    days, facts = _days_of(earlier, then), facts_of(frame)
    if frame.shift and days:
        keeps_hours = frame.shift.startswith("day") and facts.fits("elliptical !hours")
        frame.hours = earlier.hours if keeps_hours else frame.hours
        frame.days, frame.shift = _shifted(frame.shift, days), None
    elif days and (later := re.fullmatch(r"(\d+) (day|week) later", plain(frame.days or ""))):
        frame.days = str(days[0] + timedelta(**{f"{later[2]}s": int(later[1])}))
    elif frame.days:
        if facts.fits("elliptical !hours") and _keeps_the_hours(frame.days, earlier):
            frame.hours = earlier.hours
        # After "from the 14th to the 16th", "the Saturday" is the one among those days.
        among = [day for day in days if [day.weekday()] == weekdays_in(frame.days)]
        if len(among) == 1 and len(days) > 1 and (among[0] - then.date()).days >= 7:
            frame.days = str(among[0])
    elif keeps_the_days(frame, earlier):
        _keep_days(frame, earlier, is_today=days == [then.date()])
    is_still_past = earlier.has("tense:past") and facts.fits("elliptical !tense:future")
    if is_still_past and not _AHEAD.search(plain(frame.days or "")):
        frame.marks.add("tense:past")


def keeps_the_days(frame: Frame, earlier: Frame) -> bool:
    facts = facts_of(frame)
    facts.update(f"last.{each}" for each in facts_of(earlier))
    return facts.decide("keeps_the_days") == "yes"


def _keeps_the_hours(days: str, earlier: Frame) -> bool:
    """ "And tomorrow?" after "this afternoon" is about all of it, but not after "at 6" or "frost tonight"."""
    parts = set(filter(None, map(part_of_day, earlier.hours))) if earlier.days in (None, "today") else set()
    is_of_the_cold = parts == {"night"} and "temperature" in shown_measures(earlier)
    return (is_of_the_cold or not parts) and "now" not in days and count_days(days) <= 2


def _keep_days(frame: Frame, earlier: Frame, is_today: bool) -> None:
    narrowed = within_parts([*earlier.hours, *frame.hours]) if earlier.hours else []
    if not frame.stops and not frame.hours and any(stop.when for stop in earlier.stops):
        frame.stops = earlier.stops
    # After "tonight", "in the morning" is the next one.
    frame.days = None if is_today and frame.hours else earlier.days
    if not facts_of(frame).fits("at_set_times"):
        frame.hours = narrowed if len(narrowed) == 1 else frame.hours or earlier.hours
    frame.weekdays = frame.weekdays or earlier.weekdays
    frame.marks |= earlier.marks & {"tense:past", "daylight"}


def _shifted(shift: str, days: list[date]) -> str:
    if shift == "year_before":
        return " to ".join(dict.fromkeys(str(same_date(day, day.year - 1)) for day in (days[0], days[-1])))
    if shift in ("until", "since"):
        return f"{shift} {days[-1]}"
    return f"{shift.replace('_', ' ')} {days[-1] if shift.endswith('after') else days[0]}"


def _days_of(earlier: Frame, then: datetime) -> list[date]:
    with suppress(ValueError, OverflowError):
        if when := parse_when(earlier.days or "today"):
            periods = when(then, earlier.has("tense:past"))
            # A night belongs to the day on which it starts.
            first, last = periods[0].start, max(periods[-1].start, periods[-1].end - timedelta(hours=22))
            return [first.date() + timedelta(each) for each in range((last.date() - first.date()).days + 1)]
    return []
