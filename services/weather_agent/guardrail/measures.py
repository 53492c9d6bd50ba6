"""Works out which measure a relation is about, and reads that measure's values from the results."""

from collections.abc import Iterator

from weather_agent.guardrail.clauses import Clause
from weather_agent.guardrail.evidence import Evidence, Known
from weather_agent.guardrail.figure_matching import metric
from weather_agent.guardrail.figures import CM, Figure
from weather_agent.guardrail.scope import Scope

# The word kinds that name each measure. An earlier one wins, so "chance of rain" is the chance.
_NAMED = {
    "chance": ("chance", "likely"),
    "humidity": ("humidity",),
    "uv": ("uv",),
    "air_quality": ("air_quality",),
    "pressure": ("pressure",),
    "cover": ("cover",),
    "sea": ("sea",),
    "soil": ("soil",),
    "length": ("visibility", "waves", "tide", "freezing_level", "snow_line"),
    "speed": ("wind", "gusts"),
    "depth": ("rain", "wet", "snow"),
    "temperature": ("temperature", "high", "low", "frost", "heat"),
}
_SKIES = {"clear": 0, "mostly_clear": 25, "partly_cloudy": 50}
# In metric units. Values that are no further apart count as alike, as do those within a fifth of each other.
_ALIKE, _ALIKE_SHARE = {"temperature": 2.5, "speed": 5, "depth": 1, "pressure": 2, "chance": 10}, 0.2


def measure_of(figure: Figure) -> str:
    if figure.measure in _NAMED:
        return figure.measure
    return "chance" if figure.quantity == "percent" else figure.quantity


def measure_meant(clause: Clause, evidence: Evidence) -> str:
    """The measure that the clause names, or else the nearest one before it, or else the question's."""
    for each in (clause, *reversed(clause.earlier), *evidence.question):
        if named := next((name for name, kinds in _NAMED.items() if each.says(*kinds)), ""):
            return named
        if figures := [figure for figure in each.figures if figure.quantity != "days"]:
            return measure_of(figures[0])
    return next(map(measure_of, clause.sentence_figures), "")


def aspects(scope: Scope, measure: str, evidence: Evidence) -> dict[str, float]:
    """The values by which a place or a day can be ranked, such as its high and its low."""
    if measure == "cover" and (skies := list(_skies(scope, evidence))):
        return {"": sum(skies) / len(skies)}
    known = _known(scope, measure, evidence.typed) or _known(scope, measure, evidence.known)
    if not (values := [metric(each.figure) for each in known]):
        # The tools give no chance of rain for a day that they call dry.
        return {"": 0} if measure == "chance" and evidence.observed([scope]) else {}
    if measure == "temperature":
        return {"high": max(values), "low": min(values)}
    if measure not in ("depth", "speed"):
        return {"": max(values)}
    grouped: dict[str, list[float]] = {}
    for each, value in zip(known, values, strict=True):
        name = "snow" if each.figure.scales[0] == CM else each.figure.measure
        grouped.setdefault(name if name in ("snow", "gusts") else "", []).append(value)
    is_summed = measure == "depth" and known[0].is_typed
    return {name: sum(each) if is_summed else max(each) for name, each in grouped.items()}


def in_order(scope: Scope, measure: str, evidence: Evidence) -> list[float]:
    """The measure's values as the results list them. Other days count only if the scope has just one."""
    found = {
        (said.sentence, each.span): (metric(each), scope.meets(said.scope))
        for said in evidence.said
        if Scope(scope.places).meets(said.scope)
        for each in said.figures
        if measure_of(each) == measure and not each.bound
    }.values()
    own = [value for value, is_in_scope in found if is_in_scope]
    return own if own[1:] else [value for value, _ in found]


def are_alike(values: list[float], measure: str) -> bool:
    share = 0 if measure in ("temperature", "pressure") else _ALIKE_SHARE * max(values)
    return max(values) - min(values) <= max(_ALIKE.get(measure, 0), share)


def places_in(evidence: Evidence) -> frozenset[str]:
    return frozenset(place for each in evidence.coverage for place in each.places)


def _known(scope: Scope, measure: str, known: list[Known]) -> list[Known]:
    """Leaves out the figures of several places, and of more days than the scope has."""
    return [
        each
        for each in known
        if measure_of(each.figure) == measure and each.figure.measure != "feels_like"
        if len(each.scope.places) == 1 and scope.meets(each.scope)
        if not scope.days or (each.scope.days and each.scope.days <= scope.days)
    ]


def _skies(scope: Scope, evidence: Evidence) -> Iterator[float]:
    for each in evidence.observed([scope]):
        if condition := each.fields.get("condition"):
            yield _SKIES.get(condition, 100)
