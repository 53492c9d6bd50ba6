"""Tells a period's own figures from the long-term averages that a result gives beside or instead of them."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from weather_agent.guardrail.clauses import Clause
from weather_agent.guardrail.evidence import Evidence
from weather_agent.guardrail.figure_matching import is_among, metric
from weather_agent.guardrail.figures import Figure
from weather_agent.guardrail.measures import measure_meant, measure_of
from weather_agent.guardrail.scope import Scope


def lead_over_normal(measure: str, clause: Clause, evidence: Evidence) -> float | None:
    """How far the period is above its normal, or None if no result gives both."""
    end = "low" if clause.says("low", "nights") else "high" if clause.says("high") else ""
    leads = [
        metric(own) - metric(normal)
        for own, normal in _pairs(clause, evidence)
        if measure_of(own) == measure and (not end or measure != "temperature" or own.measure == end)
    ]
    return sum(leads) / len(leads) if leads else None


def confirms_side_of_normal(word: re.Match[str], clause: Clause, evidence: Evidence) -> bool:
    lead = lead_over_normal(measure_meant(clause, evidence), clause, evidence)
    sign = 1 if word.lastgroup == "over_norm" else -1
    return lead is not None and (sign * lead > 0) != clause.says("denial")


def false_normals(clause: Clause, evidence: Evidence) -> Iterator[str]:
    words = clause.words
    is_foretold = clause.says("foretelling") and clause.has_claim and not clause.is_advice
    if (
        is_foretold
        and _has_only_averages(evidence)
        and not words.any_of("usually", "the_norm", "possible").search(clause.sentence)
    ):
        yield "the results are long-term averages and not a forecast, so say what is usual"
    for figure in clause.figures if clause.says("the_norm") else ():
        if words.pattern(r"(?!average)<the_norm> (?:of |is )?(?:<about> )?$").search(
            clause.sentence[: figure.span[0]]
        ):
            normals = [each for _, each in _pairs(clause, evidence) if each.quantity == figure.quantity]
            if normals and not is_among(figure, normals):
                yield f"{figure.written} is not the normal figure"


def _has_only_averages(evidence: Evidence) -> bool:
    return evidence.says("not_a_forecast") and len(evidence.results) == 1


def _pairs(clause: Clause, evidence: Evidence) -> Iterator[tuple[Figure, Figure]]:
    """A result's line of normals follows the line of the period's own figures."""
    lines = [list(each) for _, each in groupby(evidence.said, lambda each: each.sentence)]
    for own, normal in pairwise(lines):
        if normal[0].says("normal") and Scope(clause.scope.places).meets(own[0].scope):
            figures = {(each.quantity, each.measure): each for each in reversed(_main_figures(own))}
            for each in _main_figures(normal):
                if (key := (each.quantity, each.measure)) in figures:
                    yield figures[key], each


def _main_figures(line: list[Clause]) -> list[Figure]:
    return [figure for each in line if not each.text.startswith("(") for figure in each.figures]
