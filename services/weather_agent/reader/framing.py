"""Builds a frame from the spans of one request, and reports any span that it cannot use."""

import math
from collections.abc import Callable, Sequence
from typing import cast

from weather_agent.reader.facts import facts_of
from weather_agent.reader.frames import Frame, Intent, Test
from weather_agent.reader.lexicon import data_file, kinds
from weather_agent.reader.rules import LIST_SEPARATOR
from weather_agent.reader.setting import add_setting
from weather_agent.reader.spans import Span, values_of
from weather_agent.reader.watch_spans import names_a_time_to_tell, split_change, split_end_of_pause

_FOOT_M = 0.3048
_HOURS_IN = {"hour": 1, "day": 24, "night": 24, "week": 168}
_QUANTITY_OF = {
    **dict.fromkeys(("C", "F"), "temperature"),
    **dict.fromkeys(("km/h", "mph", "m/s", "kn", "Bft"), "wind"),
    **dict.fromkeys(("mm", "cm", "in"), "rain"),
    **dict.fromkeys(("12", "24"), "clock"),
    **dict.fromkeys(("metric", "imperial"), "system"),
}
_MARKED_WITH_VALUE = kinds("marked_with_value")
_OPPOSITE_PEAK = {"highest": "lowest", "lowest": "highest", "worst": "lowest"}
_MARKED_FEATURES = kinds("marked_features")


def frame_of(spans: Sequence[Span]) -> tuple[Frame, list[Span]]:
    """The frame, and the spans that it has no place for."""
    spans, wanted = split_change(spans)
    spans, until = split_end_of_pause(spans)
    frame = Frame(marks=_marks(spans), asks=set(values_of(spans, "ask")), until=until)
    _add_subject(frame, spans)
    _add_preferences(frame, spans)
    frame.intent = cast(
        Intent, next(iter(values_of(spans, "manage")), None) or facts_of(frame).decide("intents")
    )
    unfit = add_setting(frame, spans)
    if frame.has("manage"):
        orders = [each.text for each in spans if each.kind == "manage"]
        naming = kinds("to_name_a_watch")
        # Watches are described with canonical measure names, so those replace the user's words ("aqi").
        names = (
            each.value if each.kind == "measure" else each.text
            for each in spans
            if each.kind in naming and each.text not in orders
        )
        frame.which = " ".join(dict.fromkeys(names))
        frame.position = next(iter(values_of(spans, "position")), None)
    if wanted:
        frame.becomes, unread = changed_to(wanted)
        unfit += unread
    used = _kinds_used(frame)
    unfit += [span for span in spans if span.kind not in used or _is_one_too_many(span, spans)]
    if any(span.kind in ("time", "clock") for span in unfit):
        frame.marks.add("unread_time")
    # When many words are unread, as in an unsupported language, a capital is no evidence of a place.
    capitalised = [span for span in unfit if span.kind == "unread" and span.position and span.text.istitle()]
    if any(span.kind == "place" for span in unfit) or (capitalised and len(unfit) - len(capitalised) < 3):
        frame.marks.add("unread_place")
    return frame, sorted(unfit, key=lambda span: span.position)


def changed_to(spans: Sequence[Span]) -> tuple[Frame, list[Span]]:
    """Parses a watch's new values like a new watch, but also allows a figure or a severity by itself."""
    frame, unfit = frame_of([Span.of("notify", "watch", "", -1), *spans])
    return frame, [span for span in unfit if span.kind not in ("figure", "severity")]


def _marks(spans: Sequence[Span]) -> set[str]:
    marks = {span.kind for span in spans}
    marks |= {f"{each.kind}:{each.value}" for each in spans if each.kind in _MARKED_WITH_VALUE and each.value}
    marks |= {name for each in spans for name in _MARKED_FEATURES if name in each.features}
    marks |= {"time_to_tell"} if names_a_time_to_tell(spans) else set()
    marks |= {"wordy" for each in spans if each.kind == "thing" or each.features == {"filler": ""}}
    first = next((each.kind for each in spans if each.kind not in ("filler", "talk", "comma", "stop")), "")
    marks |= {"follow"} if first == "and" else set()
    # "Three days over 35" is about each day's maximum, but a query would require every hour to be over 35.
    limits = (each.features for each in spans if {"number", "count"} <= {*each.features})
    marks |= {"limit_for_days" for each in limits if each["length"] != "hour" and "stay" not in each}
    marks |= {"says_all_day" for each in spans if each.kind == "stay" and "all" in each.features}
    marks |= {"unable" for each in spans if each.features.get("not") == "able"}
    # `open` marks an explicit request for figures: "how windy", but not "the wind forecast".
    return marks | {"open" for each in spans if each.kind == "ask" and each.features == {"ask": "tell"}}


def _kinds_used(frame: Frame) -> set[str]:
    used = kinds("anywhere") | kinds("manage" if frame.has("manage") else frame.intent)
    only_if = {
        "unit": frame.units,
        "than": frame.direction or frame.has("normal") or frame.asks & {"best", "compare"},
        "than_time": frame.direction or not frame.asks.isdisjoint({"best", "compare"}) or not frame.tests,
        "length": frame.length in ("day", "hour")
        or frame.tests
        or frame.peak
        or frame.direction
        or frame.asks - {"whether"},
        "between": len(frame.stops) > 1,
        "trend": not frame.tests,
        "height": frame.height_m is not None,
        "base": frame.base is not None and "degree_days" in frame.asks,
        "severity": frame.has("alerts", "hazard"),
        "units": frame.units or frame.intent == "prefer",
    }
    return {kind for kind in used if only_if.get(kind, True)}


def _is_one_too_many(span: Span, spans: Sequence[Span]) -> bool:
    """Whether the span conflicts with an earlier one for a field that holds only one value."""
    if span.kind == "unit":  # "in both C and F"
        units = (each.value for each in spans if each.kind == "unit")
        return span.value != next(
            each for each in units if _QUANTITY_OF.get(each) == _QUANTITY_OF.get(span.value)
        )
    return (
        span.kind in kinds("one_of_each")
        and span.features != next(each for each in spans if each.kind == span.kind).features
    )


def _add_subject(frame: Frame, spans: Sequence[Span]) -> None:
    of_kind = {
        span.kind: span for span in spans if span.kind not in ("height", "base") or "number" in span.features
    }
    # In "When is the soil above 2 degrees?", the degrees are the soil's.
    heats = [
        each for each in values_of(spans, "measure") if each in data_file("grammar")["units"]["C"].split()
    ]
    tests = (_test(span, *heats[:1]) for span in spans if span.kind in ("condition", "ending"))
    frame.tests = list(
        {each.model_dump_json(exclude={"text"}): each for each in tests if each.is_given}.values()
    )
    for span in (each for each in spans if each.kind in ("measure", "compare", "peak")):
        _add_measure(frame, span)
    named = (
        each.value or each.features.get("check") or each.features["measure"]
        for each in spans
        if each.kind == "hazard"
    )
    frame.hazards = [data_file("grammar")["hazards"].get(each, each) for each in named]
    frame.activities = values_of(spans, "activity")
    for kind, (field, value_of) in _SINGLE_PARTS.items():
        if kind in of_kind:
            setattr(frame, field, value_of(of_kind[kind]))
    if "duration" in of_kind and of_kind["duration"].features["length"] != "hour":
        frame.marks.add("in_days")
    if "summit" in of_kind and frame.height_m is None:
        frame.gap = frame.gap or of_kind["summit"].text
    # A unit that the user asks for overrides the unit of a limit, so it is applied last.
    for span in sorted(spans, key=lambda each: each.kind == "unit"):
        if (unit := span.features.get("unit")) in _QUANTITY_OF and not {"implied", "height"} & {
            *span.features
        }:
            frame.units[_QUANTITY_OF[unit]] = unit


def _add_measure(frame: Frame, span: Span) -> None:
    measure = span.features.get("measure") or data_file("grammar")["checks"].get(span.features.get("check"))
    if span.kind == "measure" and not measure:  # "too icy" has no figure to show
        frame.tests.append(_test(span))
    # The first measure is the one that is ranked or compared.
    frame.measures.insert(len(frame.measures) if span.kind == "measure" else 0, measure or "")
    frame.measures = list(dict.fromkeys(filter(None, frame.measures)))
    is_opposite = span.features.get("check") in ("cold", "dry", "calm")
    if span.kind == "compare":
        frame.direction = "less" if (span.value == "less") != is_opposite else "more"
    elif span.kind == "peak":
        peak = _OPPOSITE_PEAK[span.value] if is_opposite else span.value
        frame.peak = peak if frame.peak in (None, peak) else "both"


def _test(span: Span, in_degrees: str = "temperature") -> Test:
    features = span.features
    has_figure = "number" in features
    measure = features.get("measure") or data_file("grammar")["checks"].get(features.get("check"))
    return Test(
        text=span.text,
        check=None if has_figure else features.get("check"),
        direction=features.get("direction"),
        measure=(measure or (in_degrees if "degrees" in features else None)) if has_figure else None,
        side=features.get("side"),
        number=_number(span) if has_figure else None,
        low=float(features["low"]) if "low" in features else None,
        unit=features.get("unit"),
        is_implied="implied" in features,
        is_negated="not" in features,
        stays="stay" in features,
        is_reached="reached" in features,
        hours=_hours(span) if "count" in features else None,
        follows="then" in features,
    )


def _number(span: Span) -> float:
    return float(span.features["number"])


def _hours(span: Span) -> int:
    return math.ceil(float(span.features["count"]) * _HOURS_IN.get(span.features["length"], 744))


def _add_preferences(frame: Frame, spans: Sequence[Span]) -> None:
    for span in spans:
        if span.kind == "home":
            frame.home = span.features["place"]
        elif span.kind == "naming":
            frame.names[span.features["name"]] = span.features["place"].split(LIST_SEPARATOR)
        elif span.kind == "settings" and "quiet" in span.features:
            frame.quiet_hours = span.features["clock"]
        elif span.kind == "forgetting":
            said = (span.features.get(each) for each in ("name", "own", "place"))
            frame.forget = next(filter(None, said), "units")


_SINGLE_PARTS: dict[str, tuple[str, Callable[[Span], object]]] = {
    **{kind: (kind, lambda span: span.value) for kind in ("length", "by", "severity", "shift")},
    **{kind: ("gap", lambda span: span.text) for kind in ("vague_place", "vague_time")},
    **{"figure": ("figure", _test), "duration": ("duration", _hours), "base": ("base", _number)},
    "height": ("height_m", lambda span: _number(span) * (_FOOT_M if span.features["unit"] == "ft" else 1)),
    "than_time": ("than", lambda span: span.features.get("time") or span.features["clock"]),
}
"""For each kind of span that a frame holds one of: the field, and how to get its value."""
