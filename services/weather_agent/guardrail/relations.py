"""Lets a word that states a relation pass only if a check confirms it against the results.

A true figure can stand in a false relation, so doubt is a refusal here: if the check cannot work out what the
word refers to, or the results lack the data, the model is told how to say it plainly.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from weather_agent.guardrail.clauses import Clause
from weather_agent.guardrail.comparison_claims import COMPARING_WORDS, confirms_comparison, confirms_likeness
from weather_agent.guardrail.directions import directions_in
from weather_agent.guardrail.evidence import Evidence
from weather_agent.guardrail.normals import confirms_side_of_normal
from weather_agent.guardrail.spread_claims import confirms_evenness, confirms_share
from weather_agent.guardrail.times import wetness
from weather_agent.guardrail.trend_claims import CHANGING_WORDS, confirms_change

_CERTAIN_PERCENT = 95


class Relation(NamedTuple):
    is_confirmed: Callable[[re.Match[str], Clause, Evidence], bool]
    remedy: str


def _is_certain(_: re.Match[str], clause: Clause, evidence: Evidence) -> bool:
    chances = [
        each.fields.get("precipitation_chance_percent") or 0 for each in evidence.observed([clause.scope])
    ]
    is_hedge = clause.says("denial") and wetness(clause) is None
    return is_hedge or (bool(wetness(clause)) and max(chances, default=0) >= _CERTAIN_PERCENT)


def _has_direction(_: re.Match[str], clause: Clause, __: Evidence) -> bool:
    """The compass point has a check of its own."""
    return any(directions_in(clause))


def _is_quoted(word: re.Match[str], _: Clause, evidence: Evidence) -> bool:
    return word[0] in evidence.text


def _repeats_a_result(clause: Clause, evidence: Evidence) -> bool:
    return any(each.text == clause.text and each.own == clause.own for each in evidence.said)


_RELATIONS = {
    kind: Relation(check, remedy)
    for kinds, check, remedy in (
        (("unranked",), _is_quoted, "give each figure with its own day or place"),
        (("over_norm", "under_norm"), confirms_side_of_normal, "give the figure and the normal one"),
        (COMPARING_WORDS, confirms_comparison, "name both sides and give the figure of each"),
        (("alike",), confirms_likeness, "name both sides and give the figure of each"),
        (CHANGING_WORDS, confirms_change, "give the figures before and after, with their times"),
        (("even",), confirms_evenness, "give the range, or each day's figure"),
        (("most_of", "all_of"), confirms_share, "give the day that has the most, with its amount"),
        (("certain",), _is_certain, "give the chance"),
        (("named_wind",), _has_direction, "give the compass direction"),
    )
    for kind in kinds
}
RELATING_WORDS = tuple(_RELATIONS)


def unconfirmed_relations(clause: Clause, evidence: Evidence) -> Iterator[str]:
    kinds = [each for each in _RELATIONS if each in clause.kinds]
    if (
        not kinds
        or not evidence.has_weather
        or clause.words.any_of("disclaiming", "uphill").search(clause.sentence)
    ):
        return
    is_anchored = clause.figures or clause.own.days or clause.own.places
    position = 0
    # The earliest and then the longest match wins, so that "less wind" is not also read as "less".
    found = [match for kind in kinds for match in clause.words.named(kind).finditer(clause.text)]
    for word in sorted(found, key=lambda each: (each.start(), -each.end())):
        if word.start() < position:
            continue
        position, relation = word.end(), _RELATIONS[str(word.lastgroup)]
        if clause.is_advice and not (is_anchored and word.lastgroup in COMPARING_WORDS):
            continue
        if not relation.is_confirmed(word, clause, evidence) and not _repeats_a_result(clause, evidence):
            yield f'the results do not bear out "{word[0]}", so leave it out or {relation.remedy}'
