"""Converts a frame to watch or briefing rules, and declines it if a rule cannot express all of it."""

import re
from typing import Any, get_args

from weather_agent.reader.conditions import (
    activity_table,
    conditions_of,
    opposite,
    settle_measures,
    shown_measures,
)
from weather_agent.reader.facts import facts_of
from weather_agent.reader.frames import Declined, Frame
from weather_agent.reader.questions import place_fields
from weather_agent.reader.setting import when_of
from weather_language.when.parts import clock_time, hour_range, is_a_moment, part_of_day, weekdays_in
from weather_language.when.words import WEEKDAYS, plain
from weather_wire.query import Condition, MeasureName, Weekday
from weather_wire.rules import Rule

Fields = dict[str, Any]

_USUAL_TIME = {"morning": "07:00", "afternoon": "13:00", "evening": "18:00", "night": "21:00"}
_MAY_BE_A_FLOOR = ("temperature", "feels_like", "visibility")
_CHECK_OF_MEASURE = {
    "wind": "windy",
    "gusts": "windy",
    "rain": "rain",
    "precipitation": "rain",
    "snow": "snow",
}


def rules_of(frame: Frame) -> list[Rule]:
    """Several places share a rule. Each notification time and each kind of official warning gets its own."""
    if any(stop.when for stop in frame.stops):
        raise Declined("reader.no_watch")
    rules = _briefings(frame) if frame.intent == "briefing" else _watches(frame)
    names = [each.place for each in frame.stops if each.place]
    where = {"places": names} if names[1:] else {"place": next(iter(names), None)}
    try:
        return [Rule(**_given(where | rule)) for rule in rules]
    except ValueError:
        raise Declined("reader.no_watch") from None


def change_of(frame: Frame, wanted: Frame) -> Fields:
    """The fields of a rule that "change the briefing to 6:45" replaces. `wanted` is what follows "to"."""
    named = [each for each in frame.measures if each in get_args(MeasureName)]
    figure, times = wanted.figure, _times_to_tell(wanted)
    if figure and not figure.unit and frame.has("briefing", "of_a_briefing"):
        times = [f"{figure.number or 0:02.0f}:00"]
        figure = None
    if times[1:] or facts_of(wanted).fits("weekdays days !open_ended"):
        raise Declined("reader.no_edit")
    fields: Fields = {
        "places": [each.place for each in wanted.stops],
        "at": next(iter(times), None),
        "weekdays": [*wanted.told_on, *wanted.weekdays]
        or list(get_args(Weekday)) * wanted.has("every") * (not times),
        "when": wanted.days,
        "times": [hour_range(each) for each in wanted.hours],
        "hours": wanted.duration,
        "daylight": wanted.has("daylight"),
        "severity": wanted.severity,
    }
    limits = [each for each in wanted.tests if each.side in ("above", "below") and not each.is_negated]
    if test := figure or (limits[0] if len(limits) == len(wanted.tests) == 1 else None):
        measure = test.measure or next(iter(named), None)
        fields |= {test.side or "limit": test.number, "unit": test.unit, "measure": measure}
    elif wanted.tests or wanted.measures:
        settle_measures(wanted, named)
        conditions = [
            each.model_dump(mode="json", exclude_defaults=True) for each in watched_conditions(wanted)
        ]
        fields |= {"conditions": conditions, "any_condition": wanted.has("either")}
    if not (changes := _given(fields)):
        raise Declined("reader.no_edit")
    return changes


def _given(fields: Fields) -> Fields:
    """Drops the unset fields, but keeps zero, which is a valid limit."""
    return {
        name: each for name, each in fields.items() if each is not None and each is not False and each != []
    }


def _briefings(frame: Frame) -> list[Fields]:
    """One briefing for each delivery time. A range such as "8 to 9" gives the hours to report on instead."""
    moments = [each for each in frame.hours if is_a_moment(each)]
    parts = [] if moments else [each for each in frame.hours if part_of_day(each)]
    times = [_time_to_tell(each) for each in [*moments, *parts]] or [_USUAL_TIME["morning"]]
    is_for_tomorrow = frame.days == "tomorrow" and min(times) >= "17:00"
    period = None if frame.days == "today" or is_for_tomorrow else frame.days
    # A briefing for one named day is sent once. One for a period repeats until the period ends.
    once = [WEEKDAYS[each][:3] for each in weekdays_in(period or "")]
    if period and not once and not re.match(r"to |next \d", plain(period)):
        raise Declined("reader.no_watch_hours")
    about = {
        "when": period,
        "times": [hour_range(each) for each in frame.hours if each not in [*moments, *parts]],
        "days": list(dict.fromkeys(frame.weekdays or once)),
        "measures": [each for each in shown_measures(frame) if each in get_args(MeasureName)],
        **_heights(frame),
    }
    return [{"kind": "briefing", "at": at, **about} for at in times]


def _watches(frame: Frame) -> list[Fields]:
    times, conditions = _times_to_tell(frame), watched_conditions(frame)
    official = [{"kind": "alerts", "hazard": hazard, "severity": frame.severity} for hazard in frame.warnings]
    if not conditions and not official:
        raise Declined("reader.no_watch")
    # "If it does not rain" is true of nearly every hour, unless it says for how long or at which hours.
    is_open_ended = not (frame.hours or frame.has("ending") or any(each.hours for each in conditions))
    if conditions and is_open_ended and all(each.negated for each in conditions):
        raise Declined("reader.no_watch")
    if official and (times or frame.weekdays or (frame.hours and not frame.days)):
        raise Declined("reader.no_watch_hours")
    weather = (
        [_weather(frame, conditions) | _schedule(frame, at) for at in times or [""]] if conditions else []
    )
    return [*(each | _schedule(frame, "") for each in official), *weather]


def _times_to_tell(frame: Frame) -> list[str]:
    times = [_time_to_tell(each) for each in frame.told]
    if not frame.has("eve"):
        return times
    # "By 8 the evening before" is 20:00.
    return [f"{int(each[:2]) % 12 + 12}{each[2:]}" for each in times] or [_USUAL_TIME["evening"]]


def _time_to_tell(hours: str) -> str:
    if not (at := clock_time(hours) if is_a_moment(hours) else _USUAL_TIME.get(part_of_day(hours) or "")):
        raise Declined("reader.no_watch_hours")
    return at


def _schedule(frame: Frame, at: str) -> Fields:
    """The timing fields of a watch.

    It has no end date if no day is named, or if the day is relative to a repeating notification, as "tonight"
    is in "every evening, tell me if it will freeze tonight".
    """
    days, hours = frame.days, frame.hours
    fields: Fields = {
        "at": at or None,
        "days": list(dict.fromkeys(frame.told_on)),
        "weekdays": list(dict.fromkeys(frame.weekdays)),
    }
    if at and (frame.has("every") or frame.told_on) and days in ("today", "tomorrow"):
        fields["ahead_hours"] = (24 if days == "today" else 48) - int(at[:2]) if not hours else None
        days = None
    if days and not frame.weekdays and (when := when_of(days, hours)):
        return fields | {"when": None if when == "now" else when}
    # For an evening notification, the night starts at that time. Otherwise it would also cover the start of
    # tomorrow night.
    is_tonight = at and at >= "17:00" and [*map(part_of_day, hours)] == ["night"]
    return fields | {"when": days, "times": [f"{at}-09:00"] if is_tonight else [*map(hour_range, hours)]}


def _heights(frame: Frame) -> Fields:
    fields = place_fields(frame, shown_measures(frame))
    return {
        "wind_height_m": fields.get("wind_height_m"),
        "elevation_m": next((each.get("elevation_m") for each in fields["stops"]), None),
    }


def watched_conditions(frame: Frame) -> list[Condition]:
    conditions = conditions_of(_past_the_limit(frame) if "fears_a_limit" in facts_of(frame) else frame)
    limited = {each.measure for each in conditions}
    bare = [each for each in frame.measures if each not in limited]
    if frame.has("judged") or not all(each in _CHECK_OF_MEASURE for each in bare):
        raise Declined("reader.no_watch_limit")
    conditions += [Condition.model_validate(_CHECK_OF_MEASURE[each]) for each in bare]
    conditions = list(
        dict.fromkeys(
            Condition(check="rain") if each == Condition(check="umbrella") else each for each in conditions
        )
    )
    if frame.has("ending"):
        return [opposite(each) for each in conditions]
    return conditions or [Condition.model_validate(each) for each in activity_table(frame, "fears")]


def _past_the_limit(frame: Frame) -> Frame:
    """After "Our limit is 9 m/s", a warning is wanted when the limit is broken, not while it is kept."""
    limits = [each for each in frame.tests if each.side == "cap"]
    # Beside "dry", a limit may be something to keep to. For some measures it may be a floor.
    if frame.tests[1:] or any(each.measure in _MAY_BE_A_FLOOR for each in limits):
        raise Declined("reader.no_watch_limit")
    tests = [each.model_copy(update={"side": "above"}) for each in limits]
    return frame.model_copy(update={"tests": tests})


def _weather(frame: Frame, conditions: list[Condition]) -> Fields:
    lengths = {each.hours for each in conditions} - {None}
    # A length that is given once is for all the conditions.
    hours = lengths.pop() if len(lengths) == 1 and not any(each.then for each in conditions) else None
    # In "Warn me of frost and snow" either will do, and in "when it is dry and calm" both must hold.
    is_either = frame.has("either") or (frame.has("any") and not hours and all(map(_is_a_hazard, conditions)))
    tests = [each.model_copy(update={"hours": None}) for each in conditions] if hours else conditions
    is_one_check = tests[0].check and tests == [Condition(check=tests[0].check)]
    return {
        **({"check": tests[0].check} if is_one_check else {"conditions": tests}),
        "any_condition": is_either and len(conditions) > 1,
        "hours": hours,
        "daylight": frame.has("daylight"),
        **_heights(frame),
    }


def _is_a_hazard(condition: Condition) -> bool:
    is_a_low_wind = condition.measure in ("wind", "gusts") and condition.above is None
    return not (
        condition.negated or is_a_low_wind or condition.check in ("dry", "calm", "sunny", "warm", "nice")
    )
