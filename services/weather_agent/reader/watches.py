"""From what is to be watched for, such as "frost at home", to rules. No condition may be lost on the way."""

from collections.abc import Sequence

from durable_agent import ToolCall
from weather_agent.reader.limits import MEASURE_OF_CHECK, Limit
from weather_agent.reader.sentence import Sentence, as_one_time
from weather_agent.reader.topics import Arguments, hazard_of, length_of_window, limit_of
from weather_common.when import NOW, parse_when
from weather_wire.profiles import Units
from weather_wire.rules import Rule

_CHECK_OF = {"umbrella": "rain", "warmer": "warm", "colder": "cold"}
_CHECK_OF_MEASURE = {"rain": "rain", "snow": "snow", "gusts": "windy", "wind": "windy"}
_IN_NO_RULE = (
    *("other_topics", "not_covered", "errands", "turning", "excluding", "holidays", "vague_times", "shifts"),
    *("air", "sea", "sun", "normal", "picks"),
)


def unread_words(sentence: Sentence) -> list[str]:
    """Those that no rule has room for. Any of them could be the last of "when the fog lifts"."""
    after_limits = {limit.position + 1 for limit in sentence.limits}
    return sentence.matches("not_measured") or [
        token.text
        for position, token in enumerate(sentence.tokens)
        if token.role in (None, *_IN_NO_RULE)
        or (token.role == "place" and position in after_limits)  # "7 Beaufort"
    ]


def calls_to_set(sentence: Sentence, rules: list[Arguments]) -> list[ToolCall]:
    places: Sequence[str | None] = sentence.places or ["home" if sentence.has("here") else None]
    try:
        checked = [
            Rule(place=place, **{"units": sentence.units} | rule) for place in places for rule in rules
        ]
    except ValueError:
        return []
    return [ToolCall(name="set_watch", arguments=each.model_dump(exclude_none=True)) for each in checked]


def period_of(sentence: Sentence) -> str | None:
    when = as_one_time(sentence.values("time"))
    return None if when is None or parse_when(when) is NOW else when


def watch_rules(sentence: Sentence) -> list[Arguments]:
    when = {"when": period_of(sentence)}
    if sentence.has("alerts", "hazards", "severities"):
        severity = next(iter(sentence.values("severities")), None)
        hazards: list[str | None] = [
            hazard_of(each) for each in sentence.values("hazards", "checks", "weak_checks")
        ]
        return [
            {"kind": "alerts", "severity": severity, "hazard": each, **when} for each in hazards or [None]
        ] * (not sentence.limits)
    if hours := length_of_window(sentence):
        is_dry = sentence.values("checks", "weak_checks") == ["dry"]
        window = {"kind": "window", "hours": hours, "daylight": sentence.has("daylight") or None}
        return [window | limit_of(sentence) | when] if is_dry and len(sentence.limits) < 2 else []
    if sentence.has("daylight") or (sentence.has("than") and not sentence.limits):
        return []
    checks = [_CHECK_OF.get(each, each) for each in sentence.values("checks", "weak_checks", "comparatives")]
    if sentence.limits:
        limited = {each.measure for each in sentence.limits}
        limited |= {"wind"} if "gusts" in limited else set()
        # "Frost or wind over 50 km/h" is two watches, and "frost below 3 degrees" is one.
        others = [{"check": each} for each in checks if MEASURE_OF_CHECK.get(each) not in limited]
        return [each | when for each in (*others, *_limit_rules(sentence))]
    checks = checks or [
        _CHECK_OF_MEASURE[each] for each in sentence.values("measures") if each in _CHECK_OF_MEASURE
    ]
    if figures := sentence.values("number"):  # "a freeze of -2"
        is_cold = len(figures) == 1 and checks in (["freezing"], ["frost"])
        return [{"measure": "temperature", "below": float(figures[0]), **when}] if is_cold else []
    if sentence.has("stopping"):
        return [{"check": "dry", **when}] if checks in (["rain"], ["snow"]) else []
    return [{"check": each, **when} for each in dict.fromkeys(checks)]


def _limit_rules(sentence: Sentence) -> list[Arguments]:
    match sentence.limits:
        case [Limit("above", low, measure), Limit("below", high, other)] if low < high and measure == other:
            return [limit_of(sentence)]
    # In "below 3 degrees or wind over 40 mph", the mph says nothing of the degrees.
    return [
        {"measure": each.measure, each.side: each.value, "units": each.units or _units_for(each, sentence)}
        for each in sentence.limits
    ]


def _units_for(bare: Limit, sentence: Sentence) -> Units | None:
    is_anothers = any(each.units and each.measure != bare.measure for each in sentence.limits)
    return None if is_anothers else sentence.units
