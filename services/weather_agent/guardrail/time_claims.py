"""Whether a figure that is given for a time of day belongs to that time."""

from collections.abc import Iterator

from weather_agent.guardrail.clauses import Clause, Scope
from weather_agent.guardrail.evidence import Evidence
from weather_agent.guardrail.figures import Figure

# In degrees Celsius. A reply that says "in the afternoon" is reading a day's figures, not an hour's.
_AT_AN_HOUR, _IN_PART_OF_DAY = 1, 2


def false_hours(clause: Clause, evidence: Evidence) -> Iterator[str]:
    timed = [each for each in clause.mentions if each.clock] or [e for e in clause.mentions if e.hours]
    figures = [each for each in clause.figures if each.quantity == "temperature"]
    if clause.is_supposed or len(timed) != 1 or len(figures) != 1 or not (hours := timed[0].hours):
        return
    figure, is_of_air = figures[0], not any(map(clause.says, ("feels_like", "sea", "soil", "dew_point")))
    is_change = clause.words.has("change", clause.sentence[figure.span[1] :][:14])
    if figure.bound or is_change or not is_of_air or hours[1] > 24 or hours[1] - hours[0] > 6:
        return
    found = [value for scope in clause.scopes for value in _temperatures(scope, hours, evidence)]
    allowed = _AT_AN_HOUR if timed[0].clock else _IN_PART_OF_DAY
    if found and not any(_is_near(figure, each, allowed) for each in found):
        yield f"no result gives {figure.written} for that time of day"


def false_amounts(clause: Clause, evidence: Evidence) -> Iterator[str]:
    """An amount of rain or snow cannot fall in hours that are dry."""
    amounts = [each for each in clause.figures if each.quantity == "depth" and each.value and not each.bound]
    hours = clause.own.hours
    if clause.is_supposed or not amounts or len(hours) != 1 or hours[0][1] > 24 or clause.says("wider"):
        return
    found = (each for each in evidence.observations if any(s.meets(each.scope) for s in clause.scopes))
    wet = {hour % 24 for each in found for hour in each.wet_hours}
    margin = 1 if hours[0][1] - hours[0][0] == 1 else 0
    if wet and not any(hours[0][0] - margin < hour + 1 and hour < hours[0][1] + margin for hour in wet):
        yield f"no result gives {amounts[0].written} for that time of day"


def _temperatures(scope: Scope, hours: tuple[float, float], evidence: Evidence) -> list[float]:
    """An hour's margin on each side. The small hours may be those of the night that follows the day."""
    scope = scope._replace(hours=((24, 30),) if hours[0] < 7 else ())
    return [
        each.fields["temperature_c"]
        for each in evidence.hourly
        if scope.meets(each.scope) and hours[0] - 1 <= each.scope.hours[0][0] <= hours[1]
    ]


def _is_near(figure: Figure, celsius: float, allowed: float) -> bool:
    return any(abs(each.unit.to_metric(figure.value) - celsius) <= allowed for each in figure.scales)
