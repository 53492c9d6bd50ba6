"""Finds what a reply says of the weather that no other check could read.

The other checks look for the claims that they know. These work the other way round: a forecast with no figure
may use only words whose meaning is checked, and a subject that no result covers may not be raised at all.
"""

import re
from collections.abc import Iterator, Sequence

from weather_agent.guardrail.clauses import CONDITIONS, Clause
from weather_agent.guardrail.comparison_claims import COMPARING_WORDS
from weather_agent.guardrail.evidence import Evidence

# The checks of these leave so wide a middle that they are enough only in a reply that also has figures.
_VAGUE = ("windy", "calm", "warm", "cold", "heavy", "light", *COMPARING_WORDS)
_EXACT = (*(each for each in CONDITIONS if each not in _VAGUE), "warning", "denial", "yes", "no", "plain")
_BESIDE_FIGURES = (*_VAGUE, "everyday", "partly", "mostly", "possible", "wider", "hazard", "in_force")
# Each is a kind of words, with the typed field that also covers it, if there is one.
_SUBJECTS = {
    "normal": "normal",
    "record": "",
    "sea": "",
    "waves": "",
    "soil": "",
    "dew_point": "",
    "lying_snow": "",
    "pollen": "",
    "air_quality": "",
    "pressure": "pressure_hpa",
    "feels_like": "feels_like",
}
# "The soil will dry slowly" is advice, where "the soil is 4 °C" is a reading.
_ALSO_EVERYDAY = ("sea", "soil", "lying_snow", "feels_like")


def has_figure(clauses: Sequence[Clause]) -> bool:
    return any(clause.figures or any(each.clock for each in clause.mentions) for clause in clauses)


def unread_words(clauses: Sequence[Clause], evidence: Evidence, *, is_beside_figures: bool) -> list[str]:
    """The words of a sentence that could carry a claim which nothing has checked."""
    words, unread = clauses[0].words, []
    if has_figure(clauses) or words.has("disclaiming", clauses[0].sentence):
        return []
    if is_beside_figures and not words.knows("everyday"):
        return []
    given = {word for each in evidence.question for word in _words_of(each.text)}
    given |= {*_words_of(evidence.text)}
    for clause in clauses:
        if clause.is_supposed or (is_beside_figures and _has_checked_claim(clause)):
            continue
        if is_advice(clause) and (is_beside_figures or any(each.conditions for each in clauses)):
            break
        if clause.text.startswith("(") and is_beside_figures:
            continue
        text = clause.text
        if not is_beside_figures:
            unread += [each[0] for kind in _VAGUE for each in words.find_all(kind, text)]
        for kind in (*_EXACT, *(_BESIDE_FIGURES if is_beside_figures else ())):
            for match in words.find_all(kind, clause.text):
                text = f"{text[: match.start()]}{' ' * len(match[0])}{text[match.end() :]}"
        unread += [each for each in _words_of(text) if each not in given]
    return list(dict.fromkeys(unread))


def _has_checked_claim(clause: Clause) -> bool:
    is_worded = any(map(clause.says, (*COMPARING_WORDS, "warning", "uv", "air_quality", "timed")))
    return bool(clause.conditions) or is_worded


def is_advice(clause: Clause) -> bool:
    return clause.says("advice")


def uncovered_subjects(clause: Clause, evidence: Evidence) -> Iterator[str]:
    if clause.is_supposed or not evidence.has_weather or clause.words.has("disclaiming", clause.sentence):
        return
    if not clause.words.any_of(*_SUBJECTS).search(clause.text) or (not clause.figures and is_advice(clause)):
        return
    for kind, field in _SUBJECTS.items():
        if kind in _ALSO_EVERYDAY and not any(each.measure in (kind, "", "snow") for each in clause.figures):
            continue
        if (match := clause.words.find(kind, clause.text)) and not evidence.tells_of(kind, field):
            yield f'no result says anything of "{match[0]}"'


def _words_of(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]{2,}", text)
