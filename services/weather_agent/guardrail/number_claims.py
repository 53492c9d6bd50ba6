"""Checks the numbers that no other check covers, such as wave periods, counts and concentrations."""

from collections.abc import Iterator

from weather_agent.guardrail.clauses import Clause
from weather_agent.guardrail.evidence import Evidence

_UNITS = ("seconds", "micrograms", "grains", "degree_days", "runs", "other_units", "minutes")
_COUNTED = ("warning", "high_tide", "low_tide")


def false_numbers(clause: Clause, evidence: Evidence) -> Iterator[str]:
    if not clause.numbers or clause.is_advice or not evidence.has_weather:
        return
    for value, tail in clause.numbers:
        unit = _unit(tail, clause)
        is_placed = "§" in clause.sentence or bool(clause.scope.places)
        if (unit or is_placed) and not _is_supported(value, unit, clause, evidence):
            yield f"no result gives {value:g}"


def _unit(tail: str, clause: Clause) -> str:
    match = clause.words.named(*_UNITS, *_COUNTED).match(tail.lstrip(" -"))
    return str(match.lastgroup) if match else ""


def _is_supported(value: float, unit: str, clause: Clause, evidence: Evidence) -> bool:
    said = [each for each in evidence.said if any(scope.meets(each.scope) for scope in clause.scopes)]
    if unit == "warning":
        counts = [len(each.get("alerts", [])) for each in evidence.reports]
        return value in (*counts, sum(counts))
    if unit in _COUNTED:
        return value == sum(each.says(unit) and each.has_hours for each in said)
    if unit == "minutes" and (
        not clause.says("light_of_day") or clause.has_hours or clause.says("difference")
    ):
        return True  # These are the user's plans, or the gap between two times.
    numbers = [(number, _unit(tail, each)) for each in said for number, tail in each.numbers]
    given = [number for number, name in numbers if not unit or name == unit]
    given += [number for each in evidence.messages for number, _ in each.numbers]
    if not unit:
        given += [each.figure.value for each in evidence.known] + [each.value for each in evidence.limits]
        given += [len(evidence.places), len(evidence.setting.dates)]
        # A date or an hour can be written as a bare number, as in "on 5, 6 and 7 January" and "from 7".
        as_a_time = rf"\b<clock_lead> {value:g}\b|\b{value:g}(?:, \d+)*(?:,| <up_to>) §"
        if 0 <= value <= 31 and clause.words.pattern(as_a_time).search(clause.sentence):
            return True
        if not clause.words.has("common", clause.text):
            given += [day.day for day in evidence.setting.dates]
            given += [int(each.earliest) for each in evidence.times(clause.scopes)]
        if clause.words.pattern(r"\d (?:out )?of ").search(clause.text):
            return True  # `false_durations` checks forms such as "9 of 31".
    margin = 0.1 * abs(value) if clause.says("about") else 0
    return any(abs(value - each) <= max(margin, 0.5 if value.is_integer() else 0.05) for each in given)
