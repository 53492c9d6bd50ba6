"""Checks whether a figure that is not in the results is a difference, total or average of ones that are."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations, groupby

from weather_agent.guardrail.clauses import Clause
from weather_agent.guardrail.evidence import Evidence, Known
from weather_agent.guardrail.figure_matching import (
    is_among,
    is_same_measure,
    likely_scales,
    metric,
    tolerance,
)
from weather_agent.guardrail.figures import AMOUNTS, Figure, Scale
from weather_agent.guardrail.scope import Scope

_MOST_COMBINED = 120


def is_derived(figure: Figure, clause: Clause, known: Sequence[Known], evidence: Evidence) -> bool:
    """Derivations need a cue in the wording, since a week's differences would match almost any number."""
    of_any = figure._replace(measure="") if figure.measure in ("feels_like", "gusts") else figure
    told = [each for each in known if not each.is_typed and is_same_measure(of_any, each)][:_MOST_COMBINED]
    near = clause.sentence[max(clause.start, figure.span[0] - 28) : figure.span[1] + 14]
    values: list[float] = []
    if clause.words.has("difference", near) and not figure.bound:
        limits = [each for each in evidence.limits if each.quantity == figure.quantity]
        pairs = combinations([each.figure for each in _compared(told, clause)], 2)
        freezing = [0.0] if figure.quantity == "temperature" and "freez" in clause.text else []
        values += [abs(metric(each.figure) - at) for each in told for at in [*map(metric, limits), *freezing]]
        is_range = clause.says("swing")
        values += [abs(metric(a) - metric(b)) for a, b in pairs if is_range or _is_low(a) == _is_low(b)]
    is_of_several = len(clause.scope.days) != 1 or clause.words.has("total", clause.sentence)
    if figure.quantity == "depth" and (
        is_of_several or len(evidence.observations) > len(evidence.setting.dates)
    ):
        values += _sums([each for each in told if any(s.meets(each.scope) for s in clause.scopes)], clause)
    if figure.quantity in AMOUNTS and clause.says("daily"):
        daily = [metric(e.figure) for e in told if len(e.scope.days) == 1 and clause.scope.meets(e.scope)]
        values += (
            [sum(daily) / max(len(daily), len(clause.scope.days or evidence.setting.dates))] if daily else []
        )
    if clause.says("average") and told:
        groups = [
            [metric(e.figure) for e in told if end in (None, e.figure.end)] for end in (None, "low", "high")
        ]
        means = [Figure("", sum(each) / len(each), 1, (Scale(figure.quantity),)) for each in groups if each]
        if is_among(figure._replace(is_rough=True), means):
            return True
    return any(
        abs(abs(figure.value) - value / scale.unit.size) <= tolerance(figure, scale) + _slack(scale, told)
        for scale in likely_scales(figure, [each.figure for each in told])
        for value in values
    )


def _compared(told: Sequence[Known], clause: Clause) -> Sequence[Known]:
    """In "Sunday is 3 degrees warmer than Friday", the other days' figures play no part."""
    days = clause.own.days | clause.before.days
    return (
        [each for each in told if Scope(days=days).meets(each.scope)]
        if clause.says("than") and len(days) > 1
        else told
    )


def _is_low(figure: Figure) -> bool:
    return figure.quantity == "temperature" and (figure.measure or figure.end) == "low"


def _slack(scale: Scale, told: Sequence[Known]) -> float:
    return 0 if any(scale in each.figure.scales for each in told) else 0.5 * (scale.quantity != "depth")


def _sums(known: Sequence[Known], clause: Clause) -> Iterator[float]:
    """Yields totals by place and unit and, if a total is stated, sums of pairs and of consecutive days."""
    is_announced = clause.words.has("total", clause.sentence)

    def kind(each: Known) -> tuple[list[str], str]:
        return sorted(each.scope.places), each.figure.scales[0].unit.symbol

    daily = [each for each in known if len(each.scope.days) == 1]
    yield sum(metric(each.figure) for each in daily)
    for _, group in groupby(sorted(daily, key=kind), kind):
        amounts = [metric(each.figure) for each in group]
        yield sum(amounts)
        for start in range(len(amounts) if is_announced else 0):
            yield from list(accumulate(amounts[start:]))[1:]
    if is_announced:
        yield from (metric(a.figure) + metric(b.figure) for a, b in combinations(known, 2))
