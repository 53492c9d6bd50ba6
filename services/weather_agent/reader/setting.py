"""Puts the places and the times of a request into its frame."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from weather_agent.reader.frames import Frame
from weather_agent.reader.spans import Span, values_of
from weather_agent.reader.watch_spans import is_before_subject, split_times_to_tell
from weather_language.when import parse_when
from weather_language.when.parts import (
    days_and_hours,
    hour_range,
    is_a_moment,
    part_of_day,
    weekdays_in,
    within_parts,
)
from weather_language.when.words import WEEKDAYS
from weather_wire.query import Stop

_TIMES = ("time", "clock")


def add_setting(frame: Frame, spans: Sequence[Span]) -> list[Span]:
    """Returns the spans that do not fit with the others, such as a second day with no "and" before it."""
    frame.weekdays = [day for each in values_of(spans, "weekdays") for day in each.split("_")]
    if frame.intent in ("watch", "briefing") and _recurs(frame, spans):
        spans, unjoined = _without_weekdays(frame, spans), _unjoined_days(spans)
        if unjoined:
            return unjoined
    if frame.intent == "watch":
        spans = _without_times_to_tell(frame, spans)
    if itinerary := _itinerary(spans):
        frame.stops = itinerary
        return []
    frame.stops = [Stop(place=name) for name in values_of(spans, "place")]
    # A word that happens to name a town is no second place, unless something joins it to the first.
    is_unjoined = frame.stops[1:] and not frame.has("and", "or", "comma", "to", "than")
    strays = [span for span in spans if is_unjoined and "unled" in span.features][:1]
    frame.stops = [stop for stop in frame.stops if stop.place not in values_of(strays, "place")]
    times = [span for span in spans if span.kind in _TIMES]
    between = [span for span in spans if times and times[0].position < span.position < times[-1].position]
    is_a_list = any(span.kind in ("and", "or", "comma") for span in between)
    if not (joined := _joined(times, frame.has("back", "until"), is_a_list)):
        frame.days, frame.hours = _joined(times[:1], False, False) or (None, [])
        return [*strays, *times[1:]]
    frame.days, frame.hours = joined
    return [*strays, *_with_end(frame, spans)]


def when_of(days: str | None, hours: Sequence[str]) -> str | None:
    """Joins the days and the hours into one phrase, or returns None if the time grammar cannot parse it."""
    if days == "today" and [*hours] == ["night"]:
        return "tonight"
    if len(hours) == 1 and hours[0].startswith("by "):  # "Will it rain by 5?" is about the time until then.
        if days in (None, "today"):
            return f"now to at {hours[0][3:]}"
        is_overnight = days == "tomorrow" and hour_range(hours[0]) < "10"
        return f"now to tomorrow at {hours[0][3:]}" if is_overnight else f"{days} before {hours[0][3:]}"
    # Without "at", "7:30 and 5:30" would be the hours between the two.
    lead = "at" if hours[1:] and hours[0][0].isdigit() and all(map(is_a_moment, hours)) else None
    if days and days.startswith("by ") and len(hours) == 1 and part_of_day(hours[0]):
        return f"now to {days[3:]} {hours[0]}"
    phrase = " ".join(filter(None, [days, lead, " and ".join(hours)]))
    return phrase if parse_when(phrase) else None


def _joined(times: Sequence[Span], is_a_trip: bool, is_a_list: bool) -> tuple[str | None, list[str]] | None:
    parts = [days_and_hours(span.value) for span in times]
    days = list(dict.fromkeys(each for each, _ in parts if each))
    hours = within_parts([each for _, own in parts for each in own])
    if len(days) < 2:
        return next(iter(days), None), hours
    whole = [span.value for span in times if span.kind == "time"]
    loose = within_parts([each for own_days, own in parts if not own_days for each in own])
    joints = [" to "] * is_a_trip + [" "] + [" and "] * is_a_list
    phrase = next((each for joint in joints if parse_when(each := joint.join(whole))), None)
    return (phrase, loose) if phrase else None


def _with_end(frame: Frame, spans: Sequence[Span]) -> list[Span]:
    """ "Until 5" is the time from now to then."""
    if not (ends := [span for span in spans if span.kind == "until"]) or " to " in (frame.days or ""):
        return []
    if len(frame.hours) == 1 and is_a_moment(frame.hours[0]):
        frame.hours = ["by " + frame.hours[0].removeprefix("at ")]
        return []
    return ends


def _recurs(frame: Frame, spans: Sequence[Span]) -> bool:
    """Whether the days repeat weekly. "Monday to Friday" does, but "on Thursday" does only with "every"."""
    named = [day for span in spans for day in _weekdays_of(span)]
    is_a_habit = frame.has("every", "weekdays", "always") or (len(named) == 1 and frame.has("plural"))
    return is_a_habit or len(named) > (1 if frame.intent == "briefing" else 3)


def _unjoined_days(spans: Sequence[Span]) -> list[Span]:
    """The weekdays that are not listed together with the previous one, and so cannot share its schedule.

    In "Every Thursday, send me Saturday's forecast", only Thursday is a day to send on.
    """
    days = [each for each in spans if each.kind == "weekdays" or _weekdays_of(each)]
    joints = [each.position for each in spans if each.kind in ("and", "or", "comma")]
    return [
        later
        for earlier, later in pairwise(days)
        if later.position - 3 > earlier.position
        or not any(earlier.position < at < later.position for at in joints)
    ]


def _weekdays_of(span: Span) -> list[int]:
    return weekdays_in(days_and_hours(span.value)[0] or "") if span.kind == "time" else []


def _without_weekdays(frame: Frame, spans: Sequence[Span]) -> list[Span]:
    """Moves days such as "Monday to Thursday" into `frame.weekdays`, for a request that repeats weekly."""
    kept = []
    for span in spans:
        if named := _weekdays_of(span):
            hours = days_and_hours(span.value)[1]
            frame.weekdays += [WEEKDAYS[each][:3] for each in named]
            kept += [Span.of("clock", each, span.text, span.position) for each in hours]
        else:
            kept.append(span)
    return kept


def _without_times_to_tell(frame: Frame, spans: Sequence[Span]) -> list[Span]:
    kept, frame.told = split_times_to_tell(spans)
    # In "Every weekday at 7, tell me if", the days say when to notify, not which days' weather to check.
    is_of_weather = any(each.kind == "weekdays" and not is_before_subject(each, spans) for each in spans)
    if frame.told and not is_of_weather:
        frame.told_on, frame.weekdays = frame.weekdays, []
    return kept


def _itinerary(spans: Sequence[Span]) -> list[Stop]:
    """The stops of a trip, if places and times alternate: "Rome on the 10th and Venice on the 14th"."""
    setting = (span for span in spans if span.kind in ("place", *_TIMES))
    runs = [list(run) for _, run in groupby(setting, key=lambda span: span.kind == "place")]
    shared = runs.pop(0) if len(runs) % 2 and runs[0][0].kind != "place" else []
    if len(runs) < 4 or len(runs) % 2:
        return []
    places, times = (runs[::2], runs[1::2]) if runs[0][0].kind == "place" else (runs[1::2], runs[::2])
    joined = [each for run in [shared, *times] if (each := _joined(run, False, True))]
    if len(joined) <= len(times) or len({span.value for run in places for span in run}) < 2:
        return []
    # A stop with only an hour is on the day of the stop before it, or else on the first day that is named.
    day = next((days for days, _ in joined if days), None)
    stops = []
    for run, (days, hours) in zip(places, joined[1:], strict=True):
        day = days or day
        arrivals = [each.replace("by ", "at ") for each in hours]  # "Leeds at 8, York by noon"
        stops += [Stop(place=span.value, when=when_of(day, arrivals)) for span in run]
    return stops if all(stop.when for stop in stops) else []
