"""From a frame to the rules of its watches or briefings. No part of what was said may be lost on the way."""

from typing import Any

from weather_agent.reader.conditions import activity_table, conditions_of, opposite
from weather_agent.reader.frames import Declined, Frame
from weather_agent.reader.setting import when_of
from weather_common.units import system_of, written_unit
from weather_common.when.parts import clock_time, is_a_moment, part_of_day
from weather_wire.query import Condition
from weather_wire.rules import Rule

Fields = dict[str, Any]

_USUAL_TIME = {"morning": "07:00", "afternoon": "13:00", "evening": "18:00", "night": "21:00"}
_CHECK_OF_MEASURE = {
    "wind": "windy",
    "gusts": "windy",
    "rain": "rain",
    "precipitation": "rain",
    "snow": "snow",
}


def rules_of(frame: Frame) -> list[Rule]:
    if frame.height_m is not None or any(stop.when for stop in frame.stops):
        raise Declined("reader.no_watch")
    rules = _briefings(frame) if frame.intent == "briefing" else _watches(frame)
    try:
        return [
            Rule(place=place, **rule)
            for place in [each.place for each in frame.stops] or [None]
            for rule in rules
        ]
    except ValueError:
        raise Declined("reader.no_watch") from None


def _briefings(frame: Frame) -> list[Fields]:
    times = [clock_time(each) for each in frame.hours if is_a_moment(each)]
    parts = [_USUAL_TIME.get(part_of_day(each) or "") for each in frame.hours if not is_a_moment(each)]
    is_for_tomorrow = frame.days == "tomorrow" and all(
        each and each >= "17:00" for each in [*times, *parts] or [""]
    )
    if not all(parts) or (times and parts) or (frame.days not in (None, "today") and not is_for_tomorrow):
        raise Declined("reader.no_watch_hours")
    days = list(dict.fromkeys(frame.weekdays)) or None
    return [{"kind": "briefing", "at": at, "days": days} for at in times or parts or [_USUAL_TIME["morning"]]]


def _watches(frame: Frame) -> list[Fields]:
    if (
        frame.weekdays
        or (frame.has("every", "eve") and frame.hours)
        or (frame.hours and not frame.days)
        or frame.has("eve")
    ):
        raise Declined("reader.no_watch_hours")
    when = when_of(frame.days, frame.hours)
    period = {"when": None if when == "now" else when}
    official = [{"kind": "alerts", "hazard": hazard, "severity": frame.severity} for hazard in frame.warnings]
    return [each | period for each in [*official, *_weather(frame, is_optional=bool(official))]]


def watched_conditions(frame: Frame) -> list[Condition]:
    conditions = conditions_of(frame)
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


def _weather(frame: Frame, is_optional: bool) -> list[Fields]:
    conditions = watched_conditions(frame)
    if not conditions and not is_optional:
        raise Declined("reader.no_watch")
    if hours := max((each.hours or 0 for each in conditions), default=0):
        limits = [each for each in conditions if each.check != "dry"]
        if len(limits) == len(conditions) or len(limits) > 1 or any(each.check for each in limits):
            raise Declined("reader.not_both")
        return [
            {"kind": "window", "hours": hours, "daylight": frame.has("daylight") or None}
            | (_test(limits[0]) if limits else {})
        ]
    if len(conditions) > 1 and not frame.has("either", "any"):
        raise Declined("reader.not_both")
    if frame.has("daylight"):
        raise Declined("reader.no_watch_hours")
    return [_test(each) for each in conditions]


def _test(condition: Condition) -> Fields:
    if condition.negated or condition.directions or condition.throughout:
        raise Declined("reader.no_watch")
    if condition.check:
        return {"check": {"umbrella": "rain", "wet": "rain"}.get(condition.check, condition.check)}
    sides = {"above": condition.above, "below": condition.below}
    if not condition.unit or condition.unit == "%":
        return {"measure": condition.measure, **sides}
    symbol = {"C": "°C", "F": "°F"}.get(condition.unit, condition.unit)
    quantity: Any = {"wind": "speed", "gusts": "speed"}.get(condition.measure or "", condition.measure)
    if not (unit := written_unit(symbol, quantity)):
        raise Declined("reader.no_watch")
    if (system := system_of(symbol) or "metric") == "metric":
        sides = {
            name: None if each is None else round(unit.to_metric(each), 2) for name, each in sides.items()
        }
    return {"measure": condition.measure, "units": system, **sides}
