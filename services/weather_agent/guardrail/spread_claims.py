"""Confirms how a measure is said to be spread over time: evenly, or mostly on one day."""

import re

from weather_agent.guardrail.clauses import Clause
from weather_agent.guardrail.evidence import Evidence
from weather_agent.guardrail.measures import are_alike, aspects, in_order, measure_meant
from weather_agent.guardrail.scope import Scope

_SHARES = {"most_of": 0.5, "all_of": 0.9}


def confirms_evenness(_: re.Match[str], clause: Clause, evidence: Evidence) -> bool:
    measure, scope = measure_meant(clause, evidence), clause.scope
    days = scope.days or evidence.setting.dates
    if len(days) > 1:
        found = [aspects(Scope(scope.places, frozenset({each})), measure, evidence) for each in days]
        values = [next(iter(each.values())) for each in found if each]
    elif measure == "temperature":
        hourly = evidence.temperatures([scope])
        values = [each for hour, each in hourly if any(a <= hour < b for a, b in scope.hours or [(0, 24)])]
    else:
        values = in_order(scope, measure, evidence)
    return len(values) > 1 and are_alike(values, measure)


def confirms_share(word: re.Match[str], clause: Clause, evidence: Evidence) -> bool:
    """The days or hours that the clause names, or that follow it, must hold that share of what falls."""
    named = [each for each in clause.sentence_mentions if each.start > clause.start + word.start()]
    own = clause.own if clause.own.days or clause.own.hours else Scope.of(named[:1])
    if not (own.days or own.hours):
        return False
    whole = Scope(clause.scope.places, frozenset() if own.days else clause.scope.days)
    amounts = [
        (each.scope, hour, mm) for each in evidence.observed([whole]) for hour, mm in each.wet_hours.items()
    ]
    part = sum(
        mm
        for scope, hour, mm in amounts
        if not own.days or not own.days.isdisjoint(scope.days)
        if not own.hours or any(a <= at < b for a, b in own.hours for at in (hour, hour + 24, hour - 24))
    )
    return part > 0 and part >= _SHARES[str(word.lastgroup)] * sum(mm for _, _, mm in amounts)
