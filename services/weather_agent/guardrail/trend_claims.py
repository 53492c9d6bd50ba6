"""Confirms that what is said to rise, fall or ease does so."""

import re
from collections.abc import Iterator
from datetime import timedelta
from itertools import combinations, pairwise

from weather_agent.guardrail.clauses import Clause
from weather_agent.guardrail.conditions import is_during
from weather_agent.guardrail.evidence import Evidence
from weather_agent.guardrail.measures import in_order, measure_meant, measure_of, places_in
from weather_agent.guardrail.observations import Observation

# A trend may be meant of either of a quantity's fields.
_FIELDS = {
    "speed": ("wind_kmh", "gusts_kmh"),
    "temperature": ("high_c", "low_c", "temperature_c"),
    "depth": ("precipitation_mm",),
    "chance": ("precipitation_chance_percent",),
}
# For each word kind, the direction of change and the quantity that it implies, if any.
_CHANGES = {
    "rising": (1, ""),
    "falling": (-1, ""),
    "freshening": (1, "speed"),
    "slackening": (-1, "speed"),
    "warming": (1, "temperature"),
    "cooling": (-1, "temperature"),
}
CHANGING_WORDS = tuple(_CHANGES)
_TIE = 0.3
# In "falls to -8 °C" and "drops below freezing", the verb only introduces a figure, which is checked itself.
_LEADS_TO_FIGURE = (
    r"(?: (?:\w+ )?§+)*(?: \w+)? (?:to|<over>|<under>|as \w+ as|by|a|hasta|à)(?: \w+){0,2} (?:-?\d|<zero>)"
)


def confirms_change(word: re.Match[str], clause: Clause, evidence: Evidence) -> bool:
    kind = str(word.lastgroup)
    sign, implied = _CHANGES[kind]
    measure = measure_meant(clause, evidence)
    if implied == "temperature" and measure not in ("sea", "soil"):
        measure = implied
    elif (
        implied and measure == "temperature" and clause.words.any_of("cold", "bitter").search(clause.sentence)
    ):
        sign = -sign  # The cold eases as the temperature rises.
    # Rain falls and the sun rises without any measure changing, and tides have their own check.
    is_event = clause.says("sun", "moon") or (
        clause.says("it") and clause.says("rises") and clause.own.hours and not clause.figures
    )
    if not implied and (is_event or (measure == "depth" and sign < 0)):
        return True
    if clause.says("denial", "possible", "than", "usually") or clause.words.has("tidal", clause.sentence):
        return True
    if measure == "depth" and sign < 0 and clause.own.hours:
        return clause.says("stopping")  # The time at which it stops has its own check.
    if measure in _FIELDS:
        runs = [each for found in _periods(clause, measure, evidence) for each in _values(found, measure)]
    else:
        runs = [each for each in [in_order(clause.scope, measure, evidence)] if len(each) > 1]
    if measure == "temperature" and (hourly := _hourly_temperatures(clause, evidence)):
        runs = [hourly]
    if runs:
        return any(_moves(each, sign, clause) for each in runs)
    if clause.words.pattern(_LEADS_TO_FIGURE).match(clause.sentence, clause.start + word.end()):
        return True
    return _is_shown(sign, measure, clause, evidence)


def stops_in_time(clause: Clause, evidence: Evidence) -> bool:
    """Whether the rain or snow stops before the end of its period."""
    wet = (each for each in evidence.observed([clause.scope]) if each.wet_hours and each.scope.hours)
    return any(max(each.wet_hours) + 1 < each.scope.hours[0][1] for each in wet)


def _is_shown(sign: int, measure: str, clause: Clause, evidence: Evidence) -> bool:
    """Whether a change with no run of periods to test is shown by its figures or by the results' hours."""
    values = [
        each.value for each in clause.sentence_figures if measure_of(each) == measure and not each.bound
    ]
    if clause.figures and len(values) > 1:
        return any(sign * (later - earlier) > 0 for earlier, later in pairwise(values))
    if measure == "depth":
        return sign < 0 and stops_in_time(clause, evidence)
    if measure == "temperature":
        hourly = [celsius for _, celsius in evidence.temperatures([clause.scope])]
        return len(hourly) > 1 and _moves(hourly, sign, clause)
    # The wind builds up to the time of its peak, which has its own check.
    return sign > 0 and bool(clause.own.hours) and clause.says("peak")


def _periods(clause: Clause, quantity: str, evidence: Evidence) -> Iterator[list[Observation]]:
    """For each place, the periods over which the change is said to happen, in order."""
    scope = clause.scope
    for place in scope.places or places_in(evidence):
        found = [each for each in evidence.observations if place in each.scope.places]
        found.sort(key=lambda each: (min(each.scope.days), each.scope.hours))
        if evidence.is_by_part_of_day:
            yield _hours_meant(clause, [each for each in found if scope.meets(each.scope)])
        elif clause.says("onwards") or not (clause.scope.days or clause.own.hours or clause.figures):
            yield found
        elif clause.own.days and not clause.own.hours and not _is_within_a_day(clause, quantity):
            days = clause.own.days | {min(clause.own.days) - timedelta(1)}
            yield [each for each in found if each.scope.days <= days]


def _hourly_temperatures(clause: Clause, evidence: Evidence) -> list[float]:
    """For a change during one part of one day."""
    if len(clause.own.hours) != 1 or any(each.clock or each.role for each in clause.mentions):
        return []
    (start, end), known = clause.own.hours[0], evidence.temperatures([clause.scope])
    is_one_day = len(dict(known)) == len(known) and end <= 24
    return [celsius for hour, celsius in known if start <= hour <= end and is_one_day]


def _hours_meant(clause: Clause, found: list[Observation]) -> list[Observation]:
    """Returns the periods in the clause's hours, plus the one before, where the change may start."""
    if not clause.own.hours or any(each.clock or each.role for each in clause.mentions):
        return found
    during = [at for at, each in enumerate(found) if is_during(clause.own, each)]
    return found[max(0, during[0] - 1) : during[-1] + 1] if len(during) > 1 else []


def _is_within_a_day(clause: Clause, quantity: str) -> bool:
    """Whether the change happens within one day, such as the normal rise to the high and fall to the low."""
    is_of_ends = quantity == "temperature" and bool(clause.figures) and not clause.says("high", "low")
    rest = clause.words.any_of(*_CHANGES).sub("", clause.text)
    is_timed = clause.words.has("partly", rest) or clause.words.has("trend", rest)
    return len(clause.own.days) == 1 and (is_of_ends or is_timed)


def _values(found: list[Observation], quantity: str) -> Iterator[list[float]]:
    for field in _FIELDS[quantity]:
        if len(values := [each.fields[field] for each in found if each.fields.get(field) is not None]) > 1:
            yield values


def _moves(values: list[float], sign: int, clause: Clause) -> bool:
    if clause.says("unbroken") and not clause.says("since", "after"):
        return all(sign * (later - earlier) > -1 for earlier, later in pairwise(values))
    pairs = [(values[0], values[-1])] if clause.says("onwards") else combinations(values, 2)
    return any(sign * (later - earlier) > _TIE for earlier, later in pairs)
