"""Sentences that set or change a watch: "Warn me of frost at home", "Brief me at 7", "Pause watch 2"."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, get_args

from weather_agent.reader.limits import MEASURE_OF_CHECK, Limit
from weather_agent.reader.sentence import Sentence, as_one_time
from weather_agent.reader.topics import hazard_of, length_of_window, limit_of
from weather_agent.reader.vocabulary import Vocabulary
from weather_agent.store.records import ToolCall
from weather_common.when import NOW, parse_when
from weather_common.when.words import plain
from weather_wire.watches import Rule, Weekday

Read = Callable[[str, str], Sentence]
Arguments = dict[str, Any]

_CHECK_OF = {"umbrella": "rain", "warmer": "warm", "colder": "cold"}
_CHECK_OF_MEASURE = {"rain": "rain", "snow": "snow", "gusts": "windy", "wind": "windy"}
_WEEK = get_args(Weekday)
_USUAL_HOUR = {"morning": 7, "evening": 18}


class Order(NamedTuple):
    language: str
    calls: list[ToolCall]
    """None at all if it surely asks for a watch, but not for one that could be read."""
    is_also_a_question: bool = False


def find_order(text: str, vocabularies: Sequence[Vocabulary], read: Read) -> Order | None:
    for vocabulary in vocabularies:
        code = vocabulary.language.code
        clause = vocabulary.courtesies.sub("", " ".join(text.split()).strip(" .!?¿¡"))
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
                rest, rules = _briefing(said, vocabulary)
                about = read(rest, code)
                # A time that is left over, such as "this evening", is nothing that a briefing could keep to.
                return (
                    None
                    if about.has("time")
                    else Order(code, _calls(about, rules * (not about.has("number"))))
                )
            for wording, plainly in vocabulary.rewordings:
                said = wording.sub(plainly, said)
            sentence = read(said, code)
            calls = [] if vocabulary.unwatchable.search(said) else _calls(sentence, _rules(sentence))
            return Order(code, calls) if kind == "watch" else _watch_or_question(sentence, calls, kind)
    return None


def _watch_or_question(sentence: Sentence, calls: list[ToolCall], kind: str) -> Order | None:
    """ "Tell me if it will rain today" can be either, and gets both. With no period, the tense decides."""
    when, code = _when(sentence), sentence.vocabulary.language.code
    if not calls or sentence.has("past", "advice") or "umbrella" in sentence.values("checks"):
        return None
    is_asking = sentence.has("future", "time") or (kind == "tell_if" and sentence.has("present"))
    if not when:
        # Few ask "if it will freeze" about this very day, as they do about rain.
        is_a_worry = (
            kind == "tell_if"
            and sentence.has("future")
            and (sentence.limits or {"freezing", "frost"} & {*sentence.values("checks", "weak_checks")})
        )
        return (
            None
            if is_asking and kind != "let_know" and not is_a_worry
            else Order(code, calls, is_also_a_question=is_asking)
        )
    is_plainly_a_watch = (
        re.search(r"next \d", plain(when)) or not sentence.has("future", "present") or kind == "tell_when"
    )
    return Order(code, calls, is_also_a_question=not is_plainly_a_watch)


def _calls(sentence: Sentence, rules: list[Arguments]) -> list[ToolCall]:
    """None unless every word is known. The one that is not could be the last of "when the fog lifts"."""
    after_limits = (each for limit in sentence.limits for each in sentence.tokens[limit.position + 1 :][:1])
    if (
        sentence.words(None)
        or any(each.role == "place" for each in after_limits)  # "7 Beaufort"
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
    return [{"measure": each.measure, each.side: each.value} for each in sentence.limits]


def _briefing(said: str, vocabulary: Vocabulary) -> tuple[str, list[Arguments]]:
    """The words that are left, and a rule for each time of day."""
    found: dict[str, list[re.Match[str]]] = {}
    for name, pattern in vocabulary.briefing_words.items():
        if matches := list(pattern.finditer(said)):
            found[name], said = matches, pattern.sub(" ", said)
    parts = [each for each in _USUAL_HOUR if each in found]
    times = [_clock(each, parts == ["evening"]) for each in found.get("clock", [])]
    times = times or [f"{_USUAL_HOUR[each]:02}:00" for each in parts or ["morning"]]
    days = [day for name in found for day in name.split("_") if day in _WEEK]
    return said, [] if "unreadable" in found else [
        {"kind": "briefing", "at": each, "days": days or None} for each in times
    ]


def _clock(said: re.Match[str], is_evening: bool) -> str:
    hour, half = int(said["hour"]), (said["half"] or "").lower()
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half == "p")
    elif is_evening and hour <= 12:
        hour = (hour + 12) % 24
    return f"{hour:02}:{said['minute'] or '00'}"
