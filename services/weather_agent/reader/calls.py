"""From a frame to the tool calls that answer it or carry it out."""

from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

from weather_agent.reader.facts import facts_of
from weather_agent.reader.frames import Declined, Frame
from weather_agent.reader.orders import change_of, rules_of
from weather_agent.reader.questions import query_of, units_of
from weather_agent.reader.setting import when_of
from weather_language.when.parts import night_range


class Call(NamedTuple):
    tool: str
    arguments: dict[str, Any]


def calls_for(frame: Frame) -> list[Call]:
    try:
        match frame.intent:
            case "ask":
                return _asking(frame)
            case "watch" | "briefing":
                rules = [Call("set_watch", {"kind": each.kind} | _fields(each)) for each in rules_of(frame)]
                return [*(_asking(frame) if "also_asks" in facts_of(frame) else []), *rules]
            case "prefer":
                return _saving(frame)
            case "list":
                is_of_some = facts_of(frame).fits("stops,subject")
                return [Call("list_watches", {"which": frame.which} if is_of_some else {})]
            case _:
                return [_changing(frame)]
    except ValidationError:
        raise Declined("reader.cannot_ask" if frame.intent == "ask" else "reader.no_watch") from None


def _asking(frame: Frame) -> list[Call]:
    if frame.figure:
        raise Declined("reader.limit_of_what", frame.figure.text)
    setting = {
        "places": [stop.place for stop in frame.stops if stop.place],
        "when": when_of(frame.days, frame.hours),
    }
    calls = [Call("get_alerts", _given(setting | {"hazard": hazard})) for hazard in frame.warnings]
    calls += [Call("get_air", _given(setting))] * frame.has("pollen")
    if calls and not facts_of(frame).fits("tests,measures | weather and"):
        return calls
    query = query_of(frame)
    return [Call("query_weather", _fields(query)), *calls]


def _saving(frame: Frame) -> list[Call]:
    quiet = frame.quiet_hours and night_range(frame.quiet_hours)
    if frame.quiet_hours and not quiet:
        raise Declined("reader.half_read_time", frame.quiet_hours)
    first = _given(
        {"home": frame.home, "units": units_of(frame), "quiet_hours": quiet, "forget": frame.forget}
    )
    named = [{"name": name, "places": places} for name, places in frame.names.items()] or [{}]
    return [Call("set_preferences", each) for each in [first | named[0], *named[1:]]]


def _changing(frame: Frame) -> Call:
    if frame.days or frame.duration:
        raise Declined("reader.no_pause_until")
    if frame.intent == "change" and not frame.becomes:
        raise Declined("reader.no_edit")
    rule = change_of(frame, frame.becomes) if frame.becomes else None
    details = _given({"until": frame.until, "rule": rule})
    return Call("change_watches", {"action": frame.intent, "which": frame.which, **details})


def _fields(model: BaseModel) -> dict[str, Any]:
    return model.model_dump(mode="json", exclude_defaults=True)


def _given(arguments: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if value}
