"""What a sentence asks about: which tools answer it, and with which arguments besides place and time."""

import re
from itertools import groupby
from typing import Any

from weather_agent.reader.limits import MEASURE_OF_CHECK
from weather_agent.reader.sentence import Sentence, as_one_time
from weather_common.when.words import plain

Arguments = dict[str, Any]

WEATHER = "weather"
"""Stands for get_weather, get_forecast and get_history, between which the time decides."""

_OWN_TOOL = {
    "alerts": "get_alerts",
    "severities": "get_alerts",
    "hazards": "get_alerts",
    "air": "get_air",
    "sea": "get_sea",
    "sun": "get_sun",
}
_PICK_OF = {
    **{"warmer": "warmest", "colder": "coldest", "drier": "driest"},
    **{"wetter": "wettest", "windier": "windiest", "sunnier": "sunniest", "calmer": "calmest"},
}
_WINDOW_LIMITS = {
    ("temperature", "above"): "min_temperature",
    ("temperature", "below"): "max_temperature",
    ("wind", "below"): "max_wind",
}


def asks_of(sentence: Sentence) -> dict[str, Arguments]:
    asks: dict[str, Arguments] = {tool: {} for role, tool in _OWN_TOOL.items() if sentence.has(role)}
    if "get_alerts" in asks and (hazards := sentence.values("hazards", "checks", "weak_checks")):
        asks["get_alerts"] = {"hazard": hazard_of(hazards[0])}
    if sentence.has("window") or length_of_window(sentence):
        return {"find_window": _window(sentence)}
    if "get_sun" in asks and sentence.has("weather", "forecast", "measures", "checks", "weak_checks"):
        return asks | {WEATHER: {"by": "hour"}}  # "How cold at dawn?" takes the hour, and that hour's weather
    # "Any wind warnings?" is about warnings alone, and "wind and warnings" about both.
    if asks and not (
        sentence.has("place_joins") and sentence.has("weather", "forecast", "measures", "checks")
    ):
        return asks
    return (_comparison(sentence) or _next_time(sentence) or {WEATHER: _weather(sentence)}) | asks


def hazard_of(word: str) -> str:
    return {"windy": "wind", "hot": "heat", "freezing": "freeze"}.get(word, word)


def is_length(phrase: str) -> bool:
    """A bare "2 hours", which in a search for a good time is how long it must be, and not when."""
    return re.fullmatch(r"\d+ hour", plain(phrase)) is not None


def length_of_window(sentence: Sentence) -> int | None:
    """As in "3 dry hours"."""
    for number, _, unit in zip(sentence.tokens, sentence.tokens[1:], sentence.tokens[2:], strict=False):
        if number.role == "number" and number.key.isdigit() and unit.role == "hour_unit":
            return int(number.key)
    return None


def _window(sentence: Sentence) -> Arguments:
    arguments: Arguments = {
        name: limit.value_in(sentence.units)
        for limit in sentence.limits
        if (name := _WINDOW_LIMITS.get((limit.measure, limit.side)))
    }
    lengths = [int(plain(each).split()[0]) for each in sentence.values("time") if is_length(each)]
    if hours := length_of_window(sentence) or next(iter(lengths), None):
        arguments["hours"] = hours
    # Whoever asks for an evening or a night knows that it is dark.
    is_after_dark = any(re.search("evening|night", each) for each in sentence.values("time"))
    return arguments | ({"daylight": False} if is_after_dark else {})


def _comparison(sentence: Sentence) -> dict[str, Arguments]:
    before, after = sentence.times()
    words, is_open = sentence.values("comparatives"), _is_open(sentence)
    if sentence.has("normal") and (words or sentence.has("than") or not (is_open and sentence.has("past"))):
        # "Is that normal?" gets the figures alone, since a "yes" would mean that it is warmer.
        asks = {"than": "normal"} | ({"is_it": words[0]} if words else {})
        return {"compare_weather": asks} if words or not sentence.has("future") else {}
    if not words or sentence.limits or (is_open and not sentence.has("than")):
        return {}
    if len(sentence.places) == 2 and not sentence.has("than"):
        return {}  # "Is it warmer in Lima or Quito?" has no yes or no
    if (len(sentence.places) == 2 and not (before and after)) or is_set_against_elsewhere(sentence):
        return {"compare_weather": {"is_it": words[0]}}
    if before == ["later"] and not after:
        return {WEATHER: {"by": "hour"}}
    if sentence.has("future") and not before and not after:
        return {}  # "Will it get colder?" is about the days ahead, not about yesterday
    # "Will it be warmer tomorrow?" means than today, and "Is it warmer?" than yesterday.
    than = as_one_time(after) or (
        "today" if before and plain(before[0]) not in ("today", "now") else "yesterday"
    )
    return {"compare_weather": {"is_it": words[0], "than": than}} if len(sentence.places) < 2 or after else {}


def is_set_against_elsewhere(sentence: Sentence) -> bool:
    """ "Is it warmer than in Lyon?" leaves the first of its two places unsaid."""
    return len(sentence.places) == 1 and bool(sentence.follows("than", "place", "home"))


def _next_time(sentence: Sentence) -> dict[str, Arguments]:
    checks = _checks(sentence)
    pairs = zip(sentence.tokens, sentence.tokens[1:], strict=False)
    asks_when = sentence.has("when") or any(
        a.role == "upcoming" and b.role in ("checks", "weak_checks") for a, b in pairs
    )
    if not asks_when or sentence.is_past or sentence.has("picks") or not (checks or sentence.limits):
        return {}
    if sentence.limits:
        return {"find_next": limit_of(sentence)}
    if not sentence.has("stopping"):
        return {"find_next": {"check": checks[0]}}
    return {"find_next": {"check": "dry"}} if checks[0] in ("rain", "snow", "storm") else {}


def _weather(sentence: Sentence) -> Arguments:
    checks, measures = _checks(sentence), sentence.values("measures", "weak_measures")
    arguments: Arguments = {"by": sentence.values("steps")[0]} if sentence.has("steps") else {}
    if picks := [*sentence.values("picks"), *map(_PICK_OF.get, sentence.values("comparatives"))]:
        return arguments | (limit_of(sentence) or {"pick": picks[0]})
    could_mislead = _verdict_could_mislead(sentence, checks)
    if sentence.limits:
        return arguments | ({"measure": sentence.limits[0].measure} if could_mislead else limit_of(sentence))
    has_unread_limit = sentence.has("limits") and not sentence.follows("limits", "time")  # "over the weekend"
    wants_figures = sentence.has("units") and not sentence.has("present", "future")  # "Wind in mph"
    wants_verdict = len(checks) == 1 and not (
        could_mislead or wants_figures or has_unread_limit or _is_open(sentence) or sentence.has("stopping")
    )
    if wants_verdict:
        arguments["check"] = checks[0]
    elif (
        sentence.has("advice")
        or (sentence.has("activities") and not checks and not measures)
        or "coat" in checks
        or (sentence.has("outdoors") and not sentence.is_surely_weather and not checks)
    ):
        arguments["advice"] = True
    shown = [
        each
        for each in (*measures, *map(MEASURE_OF_CHECK.get, checks * (not wants_verdict)))
        if each and each != "temperature"
    ]
    return arguments | ({"measure": shown[0]} if shown else {})


def _verdict_could_mislead(sentence: Sentence, checks: list[str]) -> bool:
    """A "yes" says that one thing happens at some time. It does not say that it lasts, or fails to happen."""
    if checks in (["dry"], ["sunny"], ["warm"], ["nice"]):  # these are judged over all or most of the days
        is_of_many_days = re.search(r"week|month|\d day", plain(" ".join(sentence.values("time"))))
        is_other_span = bool(is_of_many_days and sentence.has_loose("days"))  # "Any dry days next week?"
    else:
        is_other_span = bool(sentence.words_among("lasting"))
    settings = [role for role, _ in groupby(t.role for t in sentence.tokens if t.role in ("place", "time"))]
    has_a_time_for_each_place = len(settings) > 3
    has_two_measures = len({each.measure for each in sentence.limits}) > 1
    has_unread_edge = sentence.has_loose("edges")
    return bool(
        is_other_span
        or has_a_time_for_each_place
        or has_two_measures
        or sentence.has("turning", "excluding")
        or has_unread_edge
        or (checks == ["freezing"] and sentence.has_loose("surfaces"))
    )


def _checks(sentence: Sentence) -> list[str]:
    """The telling ones: in "a good day for an umbrella", that is not "good"."""
    checks = ["rain" if each == "umbrella" else each for each in sentence.values("checks", "weak_checks")]
    return list(dict.fromkeys(each for each in checks if each != "nice")) or checks[:1]


def limit_of(sentence: Sentence) -> Arguments:
    alike = [limit for limit in sentence.limits if limit.measure == sentence.limits[0].measure]
    figures: Arguments = {limit.side: limit.value_in(sentence.units) for limit in alike}
    return figures | {"measure": alike[0].measure} if alike else {}


def _is_open(sentence: Sentence) -> bool:
    """ "Can you tell me how hot it is?" is, and "Rain in Oslo?" is not."""
    return sentence.has("open", "when") and not sentence.has("indirect")
