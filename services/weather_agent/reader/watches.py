"""Sentences that set or change a watch: "Warn me of frost at home", "Brief me at 7", "Pause watch 2"."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from weather_agent.reader.sentence import Sentence, as_one_time
from weather_agent.reader.topics import hazard_of, length_of_window, limit_of
from weather_agent.reader.vocabulary import Vocabulary
from weather_agent.store.records import ToolCall
from weather_common.when import NOW, parse_when
from weather_common.when.words import is_a_count_of_time, plain
from weather_wire.watches import Rule

Read = Callable[[str, str], Sentence]
Arguments = dict[str, Any]

_CHECK_OF = {"umbrella": "rain", "warmer": "warm", "colder": "cold"}
_CHECK_OF_MEASURE = {"rain": "rain", "snow": "snow", "gusts": "windy", "wind": "windy"}
_MOST_UNKNOWN = 3
_USUAL_HOUR = {"morning": 7, "evening": 18}


class Order(NamedTuple):
    language: str
    calls: list[ToolCall]
    """None at all if it surely asks for a watch, but not for one that could be read."""
    is_also_a_question: bool = False


def find_order(text: str, vocabularies: Sequence[Vocabulary], read: Read) -> Order | None:
    clause = " ".join(text.split()).strip(" .!?¿¡")
    for vocabulary in vocabularies:
        code = vocabulary.language.code
        for kind, pattern in vocabulary.orders:
            if not (match := pattern.fullmatch(clause)):
                continue
            said = " ".join(filter(None, match.groupdict().values()))
            if kind in ("pause", "resume", "cancel"):
                return Order(
                    code, [ToolCall(name="change_watches", arguments={"action": kind, "which": said})]
                )
            if kind == "list":
                return Order(code, [ToolCall(name="list_watches", arguments={})])
            if kind == "briefing":
                if not any(each.search(said) for each in vocabulary.briefing_words.values()):
                    return None  # "Brief me on Oslo" means now
                return Order(code, _calls(*_briefing(said, vocabulary, read)))
            sentence = read(said, code)
            calls = _calls(sentence, _rules(sentence))
            if kind == "watch":
                return Order(code, calls)
            return _watch_or_question(sentence, calls, is_when=kind == "tell_when")
    return None


def _watch_or_question(sentence: Sentence, calls: list[ToolCall], is_when: bool) -> Order | None:
    """ "Tell me if it will rain today" can be either, and gets both. With no period, the tense decides."""
    when, code = _when(sentence), sentence.vocabulary.language.code
    if not calls or sentence.has("past", "advice") or "umbrella" in sentence.values("checks"):
        return None
    if not when:
        is_a_question = sentence.has("future", "time") or (not is_when and sentence.has("present"))
        return None if is_a_question else Order(code, calls)
    is_plainly_a_watch = (
        re.search(r"next \d", plain(when)) or not sentence.has("future", "present") or is_when
    )
    return Order(code, calls, is_also_a_question=not is_plainly_a_watch)


def _calls(sentence: Sentence, rules: list[Arguments]) -> list[ToolCall]:
    unknown = sentence.words(None)
    follows_a_limit = any(
        each.role in (None, "place")
        for limit in sentence.limits
        for each in sentence.tokens[limit.position + 1 :][:1]
    )
    if (
        len(unknown) > _MOST_UNKNOWN
        or follows_a_limit  # perhaps a unit
        or any(map(is_a_count_of_time, unknown))
        or sentence.has("other_topics", "errands", "turning", "holidays", "vague_times", "air", "sea", "sun")
    ):
        return []
    places: Sequence[str | None] = sentence.places or ["home" if sentence.has("here") else None]
    try:
        checked = [Rule(place=place, units=sentence.units, **rule) for place in places for rule in rules]
    except ValueError:
        return []
    return [ToolCall(name="set_watch", arguments=each.model_dump(exclude_none=True)) for each in checked]


def _when(sentence: Sentence) -> str | None:
    when = as_one_time(sentence.values("time"))
    return None if when is None or parse_when(when) is NOW else when


def _rules(sentence: Sentence) -> list[Arguments]:
    when = {"when": _when(sentence)}
    if sentence.has("alerts", "hazards", "severities"):
        severity = next(iter(sentence.values("severities")), None)
        hazards: list[str | None] = [
            hazard_of(each) for each in sentence.values("hazards", "checks", "weak_checks")
        ]
        return [
            {"kind": "alerts", "severity": severity, "hazard": each, **when} for each in hazards or [None]
        ]
    if hours := length_of_window(sentence):
        is_dry = sentence.values("checks", "weak_checks") == ["dry"]
        window = {"kind": "window", "hours": hours, "daylight": sentence.has("daylight") or None}
        return [window | limit_of(sentence) | when] if is_dry and len(sentence.limits) < 2 else []
    if sentence.limits:
        is_a_range = (
            len(sentence.limits) == 2
            and sentence.limits[0].side == "above"
            and sentence.limits[0].value < sentence.limits[1].value
        )
        if is_a_range and sentence.limits[0].measure == sentence.limits[1].measure:
            return [limit_of(sentence) | when]
        return [{"measure": each.measure, each.side: each.value, **when} for each in sentence.limits]
    checks = [_CHECK_OF.get(each, each) for each in sentence.values("checks", "weak_checks", "comparatives")]
    checks = checks or [
        _CHECK_OF_MEASURE[each] for each in sentence.values("measures") if each in _CHECK_OF_MEASURE
    ]
    if figures := sentence.values("number"):  # "a freeze of -2"
        is_cold = len(figures) == 1 and checks in (["freezing"], ["frost"])
        return [{"measure": "temperature", "below": float(figures[0]), **when}] if is_cold else []
    if sentence.has("stopping"):
        return [{"check": "dry", **when}] if checks in (["rain"], ["snow"]) else []
    return [{"check": each, **when} for each in dict.fromkeys(checks)]


def _briefing(said: str, vocabulary: Vocabulary, read: Read) -> tuple[Sentence, list[Arguments]]:
    found: dict[str, re.Match[str]] = {}
    for name, pattern in vocabulary.briefing_words.items():
        if match := pattern.search(said):
            found[name], said = match, pattern.sub(" ", said)
    sentence = read(said, vocabulary.language.code)
    part = next((each for each in _USUAL_HOUR if each in found), None)
    hour, minute = _USUAL_HOUR[part or "morning"], 0
    if clock := found.get("clock"):
        hour, minute, half = int(clock["hour"]), int(clock["minute"] or 0), (clock["half"] or "").lower()
        hour = (
            hour % 12 + 12 * (half == "p")
            if half and hour <= 12
            else hour + 12 * (part == "evening" and hour < 12)
        )
    days = [day for name in found for day in name.split("_") if len(day) == 3]
    # A time that is left over, such as "tomorrow", is nothing that a standing briefing could keep to.
    is_whole = not sentence.has("time", "number")
    return sentence, [{"kind": "briefing", "at": f"{hour:02}:{minute:02}", "days": days or None}] * is_whole
