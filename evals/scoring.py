"""Judges one answer. It shares no code with the product, so that the two cannot share a mistake."""

import re
import unicodedata
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from evals.expected_periods import acceptable_spans

_FIGURE = re.compile(r"(-?\d+(?:\.\d+)?) ?(°|degrees|%|mm\b|cm\b|km/h|mph)")
_FROM_THE_OTHER_SYSTEM = {"mm": 25.4, "cm": 2.54, "km/h": 1.609, "mph": 1 / 1.609}
_NARROWER_TOOLS = {
    "find_next": ("next", "last"),
    "find_window": ("best",),
    "compare_weather": ("compare",),
    "get_history": ("past",),
    "get_air": ("air_quality", "uv"),
    "get_sea": ("waves", "swell", "sea_temperature"),
    "get_sun": ("sun",),
}


def outcome(case, answer):
    """right, wrong, neither (it asked back or declined), or unscored."""
    if case.places is None:
        return "wrong" if answer["places"] else "right"
    if not answer["places"]:
        return "neither"
    tools = [name for step in answer["steps"] if step["kind"] == "tool" for name in _tools_of(step)]
    is_everywhere = all(any(_is_named(place, name) for place in answer["places"]) for name in case.places)
    if (
        not is_everywhere
        or len(answer["places"]) > len(case.places)
        or (case.tool and case.tool not in tools)
    ):
        return "wrong"
    is_timely = _is_right_period(case, answer, tools)
    return "unscored" if is_timely is None else "right" if is_timely else "wrong"


def _tools_of(step):
    """A query counts as each of the narrower tools that would ask the same."""
    arguments = step["arguments"] if step["name"] == "query_weather" else {}
    asked = [arguments.get("ask"), *arguments.get("measures", []), "past" if arguments.get("past") else None]
    return [
        step["name"],
        *(tool for tool, asks in _NARROWER_TOOLS.items() if any(each in asks for each in asked)),
    ]


def unsupported_figures(case, answer):
    """Figures that are not within rounding of a result's, its conversion, or a difference of two."""
    sources = " ".join([case.text, *(step["text"] for step in answer["steps"] if step["kind"] == "tool")])
    given = [
        float(each) for each in re.findall(r"-?\d+(?:\.\d+)?", re.sub(r"\d\d:\d\d|\d+ January", "", sources))
    ]
    allowed = [*given, *(each * 1.8 + 32 for each in given), *((each - 32) / 1.8 for each in given)]
    allowed += [abs(a - b) for a in given for b in given] * bool(
        re.search(r"er than|difference", answer["text"])
    )
    written = _FIGURE.findall(re.sub(r"(?<=[\dCF])-", " ", answer["text"].replace("−", "-")))

    def is_supported(figure, unit):
        converted = [each * _FROM_THE_OTHER_SYSTEM.get(unit, 1) for each in given]
        return any(abs(float(figure) - value) <= 0.6 for value in allowed + converted)

    return [figure for figure, unit in written if not is_supported(figure, unit)]


def _plain(text):
    letters = "".join(
        each for each in unicodedata.normalize("NFKD", text or "") if not unicodedata.combining(each)
    )
    return " ".join(re.findall(r"\w+", letters.lower().replace("saint", "st")))


def _is_named(place, labelled):
    """The place was looked up by the labelled words, or has them in its name."""
    names = (place["asked"], place["label"], (place.get("area") or {}).get("name"))
    return any(f" {_plain(labelled)} " in f" {_plain(each)} " for each in names) or _plain(
        labelled
    ).startswith(f"{_plain(place['name'])} ")


def _is_right_period(case, answer, tools):
    periods = [
        [datetime.fromisoformat(each[edge]).replace(tzinfo=None) for edge in ("start", "end")]
        for each in answer["periods"]
    ]
    if case.date:
        return all(start.date().isoformat() == case.date for start, _ in periods)
    if case.time is None:
        return True
    # "When will it next rain?" names no time, and is rightly answered from the whole forecast.
    if not case.time and set(tools) & {"find_next", "find_window"}:
        return True
    now = case.asked_at.astimezone(ZoneInfo(answer["places"][0]["timezone"])).replace(tzinfo=None)
    periods = periods[:1] if "compare_weather" in tools else periods  # the second is what it is set beside
    (start, _), (_, end) = min(periods), max(periods, key=lambda each: each[1])
    if not case.time:  # the contract fixes no period for this, so any will do that begins with today
        return start.date() == now.date()
    if (spans := acceptable_spans(case.time, now)) is None:
        return None
    if "get_history" in tools:  # what has happened is known only up to this hour
        this_hour = now.replace(minute=0, second=0, microsecond=0) + timedelta(hours=1)
        spans = [(first, min(last, this_hour)) for first, last in spans]
    return (start, end) in spans
