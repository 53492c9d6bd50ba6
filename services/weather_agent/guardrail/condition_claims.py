"""Whether what a clause says in words is so: wet or dry, snow, storm, fog, sky, frost, wind and warmth.

Words are vague, so each condition has a wide middle in which a reply may say either thing.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from weather_agent.guardrail.clauses import Clause, Scope
from weather_agent.guardrail.directions import directions_in
from weather_agent.guardrail.evidence import Evidence
from weather_agent.guardrail.observations import Observation

TRACE_MM, LITTLE_MM, HEAVY_MM = 0.3, 2.5, 10
COMPASS_POINT = 45
_SNOWY = ("snow", "heavy_snow", "sleet")
_PRECIPITATION = ("rain", "wet", "snow")
# These are never implied, so a result must have them for a reply to say them.
_NEVER_IMPLIED = ("snow", "storm", "fog")

Fields = Mapping[str, Any]


def _graded(fields: Fields, names: str, no_below: float, yes_above: float) -> bool | None:
    value = next((fields[each] for each in names.split() if fields.get(each) is not None), None)
    return None if value is None or no_below <= value <= yes_above else value > yes_above


def _opposite(truth: bool | None) -> bool | None:
    return None if truth is None else not truth


def _is_sunny(fields: Fields) -> bool | None:
    if fields.get("condition") in ("clear", "mostly_clear", "partly_cloudy", None):
        return None if fields.get("condition") in ("partly_cloudy", None) else True
    return False


_TESTS: dict[str, Callable[[Fields], bool | None]] = {
    "snow": lambda fields: bool(fields.get("snowfall_cm")) or fields.get("condition") in _SNOWY,
    "storm": lambda fields: fields.get("condition") == "thunderstorm" or bool(fields.get("hail")),
    "fog": lambda fields: fields.get("condition") == "fog" or _graded(fields, "visibility_km", 1, 1) is False,
    "sunny": _is_sunny,
    "cloudy": lambda fields: _opposite(_is_sunny(fields)),
    "frost": lambda fields: _opposite(_graded(fields, "low_c temperature_c", -0.5, 3)),
    "windy": lambda fields: _graded(fields, "gusts_kmh", 32, 62),
    "gale": lambda fields: _graded(fields, "gusts_kmh", 55, 90),
    "calm": lambda fields: _opposite(_graded(fields, "wind_kmh", 10, 28)),
    "warm": lambda fields: _graded(fields, "high_c temperature_c", 7, 27),
    "thaw": lambda fields: _graded(fields, "high_c temperature_c", 0, 1),
    "cold": lambda fields: _opposite(_graded(fields, "low_c temperature_c", -5, 16)),
}


def false_conditions(clause: Clause, evidence: Evidence) -> Iterator[str]:
    if clause.is_supposed or (clause.says("warning") and clause.words.has("in_force", clause.sentence)):
        return
    for name, is_affirmed in [] if clause.words.has("uphill", clause.sentence) else clause.conditions:
        if not any(holds(name, is_affirmed, clause, each, evidence) for each in clause.scopes):
            claim = name if is_affirmed else f"no {name}"
            yield f'the results do not bear out "{claim}" for that place and time'
    for written, degrees in directions_in(clause):
        known = (at for scope, at in evidence.directions if any(each.meets(scope) for each in clause.scopes))
        if not any(abs((degrees - at + 180) % 360 - 180) < COMPASS_POINT + 1 for at in known):
            yield f'no result gives the wind direction "{written}"'
    is_onset = any(name in _PRECIPITATION and is_so for name, is_so in clause.conditions)
    if is_onset or clause.says("timed"):
        yield from _false_times(clause, evidence)


def holds(name: str, is_affirmed: bool, clause: Clause, scope: Scope, evidence: Evidence) -> bool:
    """Where a clause lists places or days, it must hold for each of them."""
    if name == "dry":
        name, is_affirmed = "wet", not is_affirmed
    places = [frozenset({each}) for each in scope.places] if scope.places == clause.own.places else []
    is_listed = scope.days == clause.own.days and not clause.says("partly") and not clause.says("either")
    # In "tonight and Saturday", the hours of the night are not Saturday's.
    hours = (
        () if all(each.days for each in clause.mentions if each.hours) and clause.own.hours else scope.hours
    )
    listed = [(each.days, (each.hours,) if each.hours and not hours else hours) for each in clause.mentions]
    times = [each for each in listed if each[0] and is_listed]
    return all(
        _holds_in(name, is_affirmed, clause, Scope(place, *time), evidence)
        for place in places or [scope.places]
        for time in times or [(scope.days, scope.hours)]
    )


def _holds_in(name: str, is_affirmed: bool, clause: Clause, scope: Scope, evidence: Evidence) -> bool:
    said = [each for each in evidence.said if scope.meets(each.scope)]
    is_mentioned = any((name, is_affirmed) in each.conditions for each in said)
    if not evidence.covers(scope):
        return any(each.conditions for each in said) if not is_affirmed else is_mentioned
    if is_affirmed:
        # A change "around noon" may fall on either side of it.
        scope = scope._replace(hours=tuple((a - 1, b + 1) if b - a == 1 else (a, b) for a, b in scope.hours))
    found = [each for each in evidence.observations if scope.meets(each.scope) and _is_during(scope, each)]
    if is_affirmed and clause.says("possible"):
        is_cold = name == "snow" and any(_TESTS["frost"](each.fields) is not False for each in found)
        if name not in _NEVER_IMPLIED or is_cold:
            return True
    if not found:
        return _holds_unobserved(name, is_affirmed, clause, scope, evidence) or is_mentioned
    truths = [_truth(name, is_affirmed, each, clause, scope) for each in found]
    if is_affirmed:
        is_told = is_mentioned and name not in _PRECIPITATION
        is_of_part = name in ("sunny", "cloudy", "calm") and _is_of_part(clause, scope, found)
        is_unlisted = not scope.days and name not in _NEVER_IMPLIED and _has_gaps(found, evidence)
        return is_told or is_of_part or is_unlisted or any(each is not False for each in truths)
    if name == "frost" and _is_of_part(clause, scope, found):
        return True
    if clause.says("mostly") and len(found) > 2:
        return sum(map(bool, truths)) <= len(found) / 2
    is_open = clause.says("wider") and not clause.says("always")
    is_vague = len(scope.days) != 1 and (clause.says("partly") or clause.says("mostly") or is_open)
    is_vague |= len(scope.days) > 1 and len(evidence.setting.dates) > 7
    if not (scope.places or clause.says("always")) and len({each.scope.places for each in found}) > 1:
        return not all(truths)
    return not all(truths) if is_vague else not any(truths)


def _holds_unobserved(name: str, is_affirmed: bool, clause: Clause, scope: Scope, evidence: Evidence) -> bool:
    """For results that give a total or the outcome of a test, and not the weather of each period."""
    tested = [each.holds for each in evidence.outcomes if each.condition == name and scope.meets(each.scope)]
    if tested and not scope.hours:
        return is_affirmed in tested
    known = [each.figure for each in evidence.known if scope.meets(each.scope)]
    metric = [(each.quantity, each.scales[0].unit.to_metric(each.value)) for each in known]
    if (
        name == "wet"
        and not is_affirmed
        and not (scope.hours or clause.says("partly") or clause.says("mostly"))
    ):
        is_part_of_total = scope.days and any(
            len(each.scope.days) > len(scope.days) for each in evidence.known
        )
        return bool(is_part_of_total) or all(mm <= LITTLE_MM for kind, mm in metric if kind == "depth")
    if name == "snow" and is_affirmed:
        return min((value for kind, value in metric if kind == "temperature"), default=0) < 2
    return not (is_affirmed and name in _NEVER_IMPLIED)


def _has_gaps(found: list[Observation], evidence: Evidence) -> bool:
    return not evidence.setting.dates <= {day for each in found for day in each.scope.days}


def _is_of_part(clause: Clause, scope: Scope, found: list[Observation]) -> bool:
    """A day's figures say little about one part of it."""
    is_whole_days = any(end - start > 12 for each in found for start, end in each.scope.hours)
    return is_whole_days and (clause.says("partly") or any(end <= 24 for _, end in scope.hours))


def _hours(scope: Scope, observation: Observation) -> set[int]:
    """The scope's hours, counted from the start of the observation's day."""
    if not (scope.hours and observation.scope.hours):
        return set(range(48))
    shift = 24 if scope.days and scope.days.isdisjoint(observation.scope.days) else 0
    hours = {hour - shift for start, end in scope.hours for hour in range(int(start), int(end + 0.99))}
    return hours if scope.days else hours | {hour - 24 for hour in hours}


def _is_during(scope: Scope, observation: Observation) -> bool:
    own = {hour for start, end in observation.scope.hours for hour in range(int(start), int(end))}
    return not own or not own.isdisjoint(_hours(scope, observation))


def _truth(name: str, is_affirmed: bool, found: Observation, clause: Clause, scope: Scope) -> bool | None:
    if name not in _PRECIPITATION:
        return _TESTS[name](found.fields)
    if name == "snow" and not _TESTS["snow"](found.fields):
        return False
    if found.fields.get("precipitation_mm") is None:
        return None
    hours = _hours(scope, found)
    amount = sum(mm for hour, mm in found.wet_hours.items() if hour in hours)
    if is_affirmed:
        # "Overnight" can be either end of a day, and hours named earlier in the sentence may be another's.
        is_loose = not clause.own.hours or any(end > 24 for _, end in scope.hours)
        return _is_wet_enough(found, clause, sum(found.wet_hours.values()) if is_loose else amount)
    if name == "rain" and found.fields.get("condition") in _SNOWY:
        return None
    if clause.says("heavy"):
        return found.fields.get("condition") in ("heavy_rain", "heavy_snow") or None
    is_excepted = clause.words.has("excepting", clause.sentence)
    if not clause.own.hours and (clause.says("partly") or is_excepted):
        return len(found.wet_hours) >= 22 or None
    return amount > (LITTLE_MM if clause.says("mostly") and len(found.wet_hours) > 4 else TRACE_MM) and (
        len(found.wet_hours) > 4 or not clause.says("mostly")
    )


def _is_wet_enough(found: Observation, clause: Clause, amount: float) -> bool | None:
    if clause.says("heavy"):
        return amount > LITTLE_MM or "heavy" in (found.fields.get("condition") or "")
    if clause.says("light") and not clause.says("partly") and amount > HEAVY_MM:
        return False
    if amount or clause.figures:
        return True
    return (
        None
        if not found.wet_hours and (found.fields.get("precipitation_chance_percent") or 0) >= 50
        else False
    )


def _false_times(clause: Clause, evidence: Evidence) -> Iterator[str]:
    """The time at which rain starts or stops, or the sun sets, must be one that a result gives."""
    known = [at for scope, at in evidence.times if any(each.meets(scope) for each in clause.scopes)]
    allowed = 0.25 if clause.says("timed") else 1 if clause.says("about") else 0.5
    for mention in clause.mentions:
        is_edge = clause.says("timed") or (mention.hours and mention.hours[1] - mention.hours[0] != 1)
        for at in mention.clock if is_edge and evidence.has_weather else ():
            if at % 24 and not any(abs(at - each) % 12 <= allowed for each in known):
                yield f"no result gives the time {int(at):02}:{round(at % 1 * 60):02} for that"
