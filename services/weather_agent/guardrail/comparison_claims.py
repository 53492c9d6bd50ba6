"""Confirms that a place, a day or an hour has more, less or as much of something as its rivals."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from weather_agent.guardrail.clauses import Clause
from weather_agent.guardrail.conditions import is_during
from weather_agent.guardrail.evidence import Evidence
from weather_agent.guardrail.figure_matching import is_among, metric
from weather_agent.guardrail.measures import are_alike, aspects, measure_meant, measure_of
from weather_agent.guardrail.normals import lead_over_normal
from weather_agent.guardrail.observations import Observation
from weather_agent.guardrail.rivals import contests
from weather_agent.guardrail.scope import Scope
from weather_agent.guardrail.trend_claims import stops_in_time

# For each word, its measure and whether it means more of it. With no measure, the sentence supplies one.
_COMPARISONS = {
    "warmer": ("temperature", 1),
    "colder": ("temperature", -1),
    "wetter": ("depth", 1),
    "drier": ("depth", -1),
    "windier": ("speed", 1),
    "calmer": ("speed", -1),
    "cloudier": ("cover", 1),
    "sunnier": ("cover", -1),
    "muggier": ("humidity", 1),
    "greater": ("", 1),
    "lesser": ("", -1),
}
COMPARING_WORDS = (*_COMPARISONS, *(f"most_{each}" for each in _COMPARISONS))
# In metric units. A superlative may trail by the first, and "much" must lead by the second.
_TIE, _FAR = 0.6, {"speed": 4}

Aspects = dict[str, float]


class _Claim(NamedTuple):
    measure: str
    sign: int
    is_most: bool


def confirms_comparison(word: re.Match[str], clause: Clause, evidence: Evidence) -> bool:
    kind = str(word.lastgroup)
    measure, sign = _COMPARISONS[kind.removeprefix("most_")]
    claim = _Claim(measure or measure_meant(clause, evidence), sign, kind.startswith("most_"))
    is_denied = clause.words.has("negation", clause.text[: word.start()])
    if is_denied and clause.words.pattern(r" <than> (?:<about> )?-?\d").match(clause.text, word.end()):
        return True  # "No warmer than 8 °C" gives a figure's role.
    for test in (_against_normal, _against_feeling, _among_hours, _among_rivals):
        if (verdict := test(claim, clause, evidence)) is not None:
            return verdict != is_denied
    if _is_stated(kind, clause, evidence):
        return not is_denied
    return (_gives_the_extreme if claim.is_most else _gives_both_sides)(claim, clause, evidence)


def confirms_likeness(word: re.Match[str], clause: Clause, evidence: Evidence) -> bool:
    measure, is_denied = (
        measure_meant(clause, evidence),
        clause.words.has("negation", clause.text[: word.start()]),
    )
    if (
        clause.words.has("the_norm", clause.sentence)
        and (lead := lead_over_normal(measure, clause, evidence)) is not None
    ):
        return are_alike([0, abs(lead)], measure) != is_denied
    for subject, rivals in contests(clause, evidence, is_mutual=True):
        for name in [measure] if measure else ["speed", "temperature"]:
            own, *others = ([*aspects(each, name, evidence).values()][:1] for each in (subject, *rivals))
            if own and any(are_alike(own + each, name) != is_denied for each in others if each):
                return True
    values = [
        metric(each) for each in clause.sentence_figures if measure_of(each) == measure and not each.end
    ]
    return not clause.mentions and len(values) == 2 and are_alike(values, measure) != is_denied


def _against_normal(claim: _Claim, clause: Clause, evidence: Evidence) -> bool | None:
    if not clause.words.pattern("<than> (?:the |is |it )*<the_norm>").search(clause.text):
        return None
    lead = lead_over_normal(claim.measure, clause, evidence)
    return None if lead is None else claim.sign * lead > 0


def _against_feeling(claim: _Claim, clause: Clause, evidence: Evidence) -> bool | None:
    """ "It feels colder" compares the feels-like temperature with the air's."""
    if claim.measure != "temperature" or clause.mentions or not clause.says("feeling"):
        return None
    known = [
        each.figure
        for each in evidence.typed
        if each.figure.quantity == "temperature" and clause.scope.meets(each.scope)
    ]
    felt = [claim.sign * each.value for each in known if each.measure == "feels_like"]
    air = [claim.sign * each.value for each in known if each.measure != "feels_like"]
    return max(felt) > max(air) if felt and air else None


def _among_rivals(claim: _Claim, clause: Clause, evidence: Evidence) -> bool | None:
    """A comparative must beat one rival and a superlative all of them, on any fair reading."""
    verdicts, least = [], _FAR.get(claim.measure, _TIE) if clause.says("far") else 0
    for subject, rivals in contests(clause, evidence, is_top=claim.is_most):
        own = _meant(aspects(subject, claim.measure, evidence), claim, clause, evidence)
        others = [each for rival in rivals if (each := aspects(rival, claim.measure, evidence))]
        if own and others and claim.is_most:
            verdicts.append(_is_top(own, others, claim.sign, clause))
        elif own and others:
            verdicts.append(any(_leads(own, each, claim.sign, least) for each in others))
    return any(verdicts) if verdicts else None


def _meant(own: Aspects, claim: _Claim, clause: Clause, evidence: Evidence) -> Aspects:
    """The warmer day has the higher high, and the colder one may have the lower of either."""
    is_of_nights = {each.scope.is_night() for each in evidence.observations} == {True}
    if "high" in own and (is_of_nights or clause.says("low", "nights") or clause.own.is_night()):
        return {"low": own["low"]}
    if "high" in own and claim.sign > 0 and (claim.is_most or not clause.says("milder")):
        return {"high": own["high"]}
    if "high" in own and claim.sign < 0 and clause.says("not_as"):
        return {"high": own["high"]}  # A lower low does not make a day "not as hot".
    return {name: value for name, value in own.items() if name != "snow" or value}


def _is_top(own: Aspects, others: list[Aspects], sign: int, clause: Clause) -> bool:
    ahead = (
        sum(sign * (each.get(name, 0) - value) > _TIE for each in others)
        for name, value in own.items()
        if name == "snow" or all(name in each for each in others)
    )
    return int(clause.says("second")) in ahead


def _leads(own: Aspects, rival: Aspects, sign: int, least: float) -> bool:
    """Whether `own` leads on one value. If it trails on the first, it must lead clearly on the other."""
    leads = [sign * (value - rival[name]) for name, value in own.items() if name in rival]
    return bool(leads) and max(leads) > max(least, _TIE if leads[0] < -2 * _TIE else 0)


def _among_hours(claim: _Claim, clause: Clause, evidence: Evidence) -> bool | None:
    """The first time of day that is named is compared with the second, or else with the rest of its day."""
    if not clause.own.hours:
        return None
    measure, sign, is_most = claim
    first, *others = [each.hours for each in clause.mentions if each.hours]
    rest = Scope(hours=tuple(others) if clause.says("than") else ())
    if evidence.is_by_part_of_day:
        found = evidence.observed([clause.scope])
        own = [each for each in found if is_during(Scope(hours=(first,)), each)]
        rivals = [each for each in found if each not in own and is_during(rest, each)]
        a, b = (list(_readings(side, measure)) for side in (own, rivals))
    elif len(clause.scope.days or evidence.setting.dates) == 1 and not clause.own.is_night():
        found = evidence.observed([clause.scope])
        hourly = evidence.temperatures([clause.scope]) if measure == "temperature" else []
        if measure == "depth":
            hourly = [(hour, each.wet_hours.get(hour, 0)) for each in found for hour in range(24)]
        a = [value for hour, value in hourly if first[0] <= hour <= first[1]]
        b = [value for hour, value in hourly if any(s <= hour < e for s, e in rest.hours or [(0, 24)])]
        if len(evidence.setting.dates) > 1 and not others:
            return None  # It may be compared with the same hours of other days.
    else:
        return None
    if not (a and b):
        return None
    rival = max(sign * each for each in b) if is_most or others else min(sign * each for each in b)
    return max(sign * each for each in a) >= rival - _TIE


def _readings(found: list[Observation], measure: str) -> Iterator[float]:
    figures = (figure for each in found for figure in each.figures() if measure_of(figure) == measure)
    return (each.value for each in figures if each.measure not in ("feels_like", "snow"))


def _is_stated(kind: str, clause: Clause, evidence: Evidence) -> bool:
    """Whether a result makes the same comparison in its own words."""
    return any(
        said.says(kind) and clause.scope.meets(Scope.of(said.mentions[:1])) and said.mentions
        for said in evidence.said
    )


def _gives_both_sides(claim: _Claim, clause: Clause, evidence: Evidence) -> bool:
    """With no rival to look up, a comparative stands on a margin or a pair of figures, which are checked."""
    if clause.says("the_norm", "sea", "air"):
        return False
    if any(clause.words.pattern(" <change>").match(clause.sentence, each.span[1]) for each in clause.figures):
        return True
    if claim.measure == "depth" and claim.sign < 0 and clause.says("afterwards"):
        return stops_in_time(clause, evidence)
    later = (each for each in clause.sentence_figures if each.span[0] > clause.start)
    values = [metric(each) for each in later if measure_of(each) == claim.measure and not each.end]
    return len(values) == 2 and claim.sign * (values[0] - values[1]) > 0


def _gives_the_extreme(claim: _Claim, clause: Clause, evidence: Evidence) -> bool:
    """With no rival to look up, a superlative stands if the sentence gives the most extreme figure."""
    measure, sign, _ = claim
    if clause.says("second"):
        return False
    if clause.own.hours and clause.says("peak"):
        return True  # The time of a peak has its own check.
    known = [
        each.figure
        for each in evidence.known
        if measure_of(each.figure) == measure and Scope(clause.scope.places).meets(each.scope)
    ]
    for figure in clause.sentence_figures:
        alike = [each for each in known if not figure.measure or each.measure in ("", figure.measure)]
        if not clause.says("feeling"):
            alike = [each for each in alike if each.measure != "feels_like" or figure.measure]
        if alike and is_among(figure, [max(alike, key=lambda each: sign * metric(each))]):
            return True
    return False
