"""Works out a follow-up's time, which may be inherited from the previous question or be relative to it."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from weather_agent.reader.conditions import shown_measures
from weather_agent.reader.conversation import Conversation
from weather_agent.reader.facts import Facts, count_days, facts_of
from weather_agent.reader.frames import Declined, Frame
from weather_agent.reader.setting import when_of
from weather_gazetteer import fold
from weather_language.when import parse_when
from weather_language.when.days import same_date
from weather_language.when.parts import (
    days_and_hours,
    hour_range,
    is_a_moment,
    part_of_day,
    weekdays_in,
    within_parts,
)
from weather_language.when.words import MONTHS, plain
from weather_wire.query import Stop

_AHEAD = re.compile(r"next|tomorrow|now|^in \d")
_AROUND_NOW = (None, "today", "yesterday")


def keep_time(frame: Frame, conversation: Conversation) -> None:
    _settle_month(frame, conversation.now)
    _settle_trip(frame, conversation.now)
    if not (found := conversation.last_question()):
        if frame.has("there:days") and not frame.has_time:
            raise Declined("reader.which_time")
        return
    last, exchange = found
    then = exchange.asked_at.astimezone(ZoneInfo(exchange.places[0].timezone if exchange.places else "UTC"))
    days, facts = _days_of(last, then), facts_of(frame, last)
    known = [*(place.name for place in exchange.places), *(stop.place or "" for stop in last.stops)]
    facts.update(["same_place"] * ({fold(stop.place or "") for stop in frame.stops} <= {*map(fold, known)}))
    facts.update(["interrupted"] * (conversation.last is not exchange))
    if frame.shift:
        _shift(frame, last, days)
    elif not conversation.is_recent(exchange):
        return
    elif frame.days:
        _settle_weekday(frame, days, then.date())
        _beside_last_days(frame, last, days if facts.fits("same_place") else [], then.date())
    elif named := _named_before(frame, last, facts, conversation):
        frame.days, frame.hours = named.days, frame.hours or named.hours
        return
    elif kept := facts.decide("times"):
        _keep_days(frame, last, kept, is_today=days == [then.date()])
    if facts.fits("last.tense:past continues !tense:future") and not _AHEAD.search(plain(frame.days or "")):
        frame.marks.add("tense:past")


def _named_before(frame: Frame, last: Frame, facts: Facts, conversation: Conversation) -> Frame | None:
    """The earlier time that an occasion, a stop of a trip or "both days" stands for."""
    if facts.fits("of_an_occasion") and (occasion := conversation.occasion()):
        return occasion
    if facts.fits("occasion"):
        raise Declined("reader.which_time")
    if facts.fits("names_a_stop") and (day := conversation.day_at(frame.stops[0].place or "")):
        return Frame(days=day)
    if facts.fits("there:days filler:them") and count_days(last.days) < 2:
        recent = conversation.recent_days()
        return Frame(days=" and ".join(recent[-2:])) if recent[1:] else None
    return None


def _settle_weekday(frame: Frame, last_days: list[date], today: date) -> None:
    """On a Tuesday, after a question about a later day, "Tuesday" is next week's."""
    is_today = weekdays_in(frame.days or "") == [today.weekday()]
    if is_today and last_days and last_days[0] > today and not frame.has("tense:past"):
        frame.days = str(today + timedelta(7))


def settle_last_year(frame: Frame, now: datetime) -> None:
    """A week or a month that is compared with "last year" is compared with the same days of it."""
    is_last_year = plain(frame.than or "") == "last year"
    if is_last_year and 0 < len(days := _days_of(frame, now)) < 365:
        frame.than = _shifted("year_before", days)


def _shift(frame: Frame, last: Frame, days: list[date]) -> None:
    """Resolves an offset such as "the day after". One that stays unresolved is declined later."""
    # After a question about an hour, "by then" could mean that hour or that day.
    if not (frame.shift and days) or (frame.shift == "until" and (frame.hours or last.hours)):
        return
    # In "Sunset on Friday? I need the tent up by then", it is no offset.
    if frame.days and not frame.has("than"):
        return
    if facts_of(last).fits("finds_a_time") and frame.shift in ("until", "since", "day_after", "day_before"):
        raise Declined("reader.which_time")  # The time that the search found is not known here.
    if facts_of(frame).fits("than !days"):
        frame.days, frame.than = last.days or "today", _shifted(frame.shift, days)
    else:
        keeps_hours = frame.shift.startswith("day") and facts_of(frame).fits("move:edit !hours")
        frame.days, frame.hours = _shifted(frame.shift, days), last.hours if keeps_hours else frame.hours
    frame.shift = None


def _beside_last_days(frame: Frame, last: Frame, days: list[date], today: date) -> None:
    """Adjusts days that the message names: they may be relative to the last ones, or keep their hours."""
    if not frame.hours and (frame.has("there:hours") or _keeps_the_hours(frame, last)):
        frame.hours = last.hours
    elif _in_the_evening(frame.hours, last.hours) and facts_of(frame).fits("bare_hour"):
        raise Declined("reader.which_half")
    # After "from the 14th to the 16th", "the Saturday" is the one among those days.
    among = [day for day in days if [day.weekday()] == weekdays_in(frame.days or "")]
    named = weekdays_in(frame.days or "")
    if frame.has("back") and days and len(named) == 1:  # A return comes after the journey out.
        frame.days = str(days[0] + timedelta((named[0] - days[0].weekday()) % 7))
    elif len(among) == 1 and len(days) > 1 and (among[0] - today).days >= 7:
        frame.days = str(among[0])
    elif len(named) == len(days) == 1 and (days[0] - today).days >= 7 and frame.has("definite"):
        frame.days = str(days[0] + timedelta((named[0] - days[0].weekday() + 3) % 7 - 3))  # The nearest one.
    elif days and (later := re.fullmatch(r"(\d+) (day|week) later", plain(frame.days or ""))):
        frame.days = str(days[0] + timedelta(**{f"{later[2]}s": int(later[1])}))


def _settle_month(frame: Frame, now: datetime) -> None:
    """Reads a recent month as past: in January, a total for December means last December."""
    month = plain(frame.days or "").removeprefix("in ")
    is_recent = month in MONTHS and 0 < (now.month - 1 - MONTHS.index(month)) % 12 <= 3
    if is_recent and facts_of(frame).fits("ask:total,ask:count,peak,ask:which !tense:future !normal"):
        frame.marks.add("tense:past")


def _settle_trip(frame: Frame, now: datetime) -> None:
    """On a Monday, "Boston on Saturday and Montreal on Monday" ends next week."""

    def is_today(stop: Stop) -> bool:
        return weekdays_in(days_and_hours(stop.when or "")[0] or "") == [now.weekday()]

    if frame.stops and not is_today(frame.stops[0]) and not frame.has("tense:past"):
        frame.stops = [
            each.model_copy(update={"when": f"next {plain(each.when or '')}"}) if is_today(each) else each
            for each in frame.stops
        ]


def _keeps_the_hours(frame: Frame, last: Frame) -> bool:
    """Whether a follow-up that names a new day keeps the previous question's hours.

    "And tomorrow?" keeps them after "at 6" or "frost tonight", but not after "this afternoon".
    """
    parts = set(filter(None, map(part_of_day, last.hours))) if last.days in _AROUND_NOW else set()
    is_of_the_cold = parts == {"night"} and "temperature" in shown_measures(last)
    is_short = (count_days(frame.days) <= 2 or count_days(last.days) > 2) and "now" not in (frame.days or "")
    is_a_search = facts_of(last).fits("searches !today,!days")
    return facts_of(frame).fits("move:edit !says_all_day") and (
        is_of_the_cold or is_a_search or (not parts and is_short)
    )


def _keep_days(frame: Frame, last: Frame, kept: str, is_today: bool) -> None:
    if kept == "ask":
        raise Declined("reader.which_time")
    if not frame.stops and not frame.hours and any(stop.when for stop in last.stops):
        frame.stops = last.stops
    # After "tonight", "in the morning" is the next one.
    is_after_tonight = is_today and frame.hours and (not last.hours or "night" in last.hours)
    frame.days = None if is_after_tonight else last.days
    if frame.hours or kept == "all" or (last.hours == ["night"] and not facts_of(frame).fits("at_set_times")):
        narrowed = within_parts([*last.hours, *frame.hours]) if any(map(part_of_day, last.hours)) else []
        narrowed = narrowed or _in_the_evening(frame.hours, last.hours)
        frame.hours = narrowed if len(narrowed) == 1 else frame.hours or last.hours
    frame.weekdays = frame.weekdays or last.weekdays
    if frame.than and frame.hours and not days_and_hours(frame.than)[1]:
        frame.than = when_of(frame.than, frame.hours)  # Compare the same hours on both days.
    frame.marks |= last.marks & {"tense:past", "daylight"}


def _in_the_evening(hours: list[str], last_hours: list[str]) -> list[str]:
    """Reads "at 9" as 21:00 after a question about "5 to 10 pm". It is empty if that does not apply."""
    is_late = len(last_hours) == 1 and not is_a_moment(last_hours[0]) and hour_range(last_hours[0]) >= "17"
    narrowed = within_parts(["evening", *hours]) if is_late and hours else []
    return narrowed if len(narrowed) == 1 else []


def _shifted(shift: str, days: list[date]) -> str:
    if shift == "year_before":
        return " to ".join(dict.fromkeys(str(same_date(day, day.year - 1)) for day in (days[0], days[-1])))
    if shift == "same_week":
        monday = days[0] - timedelta(days[0].weekday())
        return f"{days[0]} to {days[-1]}" if days[3:] else f"{monday} to {monday + timedelta(6)}"
    if shift == "same_weekend":
        saturday = days[0] + timedelta(5 - days[0].weekday())
        return f"{saturday} to {saturday + timedelta(1)}"
    if shift == "same_month":
        return f"{MONTHS[days[0].month - 1]} {days[0].year}"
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
