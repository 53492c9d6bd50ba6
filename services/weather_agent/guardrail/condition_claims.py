"""Checks conditions described in words: wet or dry, snow, storm, fog, sky, frost, wind and warmth."""

from collections.abc import Iterator
from datetime import date

from weather_agent.guardrail.clauses import PRECIPITATION, Clause
from weather_agent.guardrail.conditions import CHANCE_WORTH_SAYING, LITTLE_MM, is_during, is_possible, truth
from weather_agent.guardrail.directions import directions_in
from weather_agent.guardrail.evidence import Evidence
from weather_agent.guardrail.observations import Observation
from weather_agent.guardrail.scope import Hours, Scope

# In degrees. Results use an eight-point compass, and a reply may use a sixteen-point one.
_HALF_A_POINT = 23
_LIKELY = 70
# These cannot be inferred from other figures, so a reply may claim them only if a result reports them.
_NEVER_IMPLIED = ("snow", "storm", "fog")


def false_conditions(clause: Clause, evidence: Evidence) -> Iterator[str]:
    if clause.says("warning") and clause.words.has("in_force", clause.sentence):
        return
    is_uphill = clause.conditions and clause.words.has("uphill", clause.sentence)
    for name, is_affirmed in [] if is_uphill else clause.conditions:
        scopes = _own_day(name, clause) or clause.scopes
        if not any(holds(name, is_affirmed, clause, each, evidence) for each in scopes):
            claim = name if is_affirmed else f"no {name}"
            yield f'the results do not bear out "{claim}" for that place and time'
        elif is_affirmed and not _is_only_then(name, clause, evidence):
            yield f'the results have "{name}" on another day too'
    for name, is_affirmed in clause.elsewhere:
        if not _holds_on_other_days(name, is_affirmed, clause, evidence):
            yield f'the results do not bear out "{name}" for every other day'
    for written, degrees in directions_in(clause):
        fitting = [each for each in evidence.directions if any(s.meets(each[0]) for s in clause.scopes)]
        # The prevailing wind of several days is not each day's.
        daily = [at for scope, at in fitting if len(scope.days) == 1 == len(clause.scope.days)]
        known = daily or [at for _, at in fitting]
        if not any(abs((degrees - at + 180) % 360 - 180) < _HALF_A_POINT for at in known):
            yield f'no result gives the wind direction "{written}"'


def _own_day(name: str, clause: Clause) -> list[Scope]:
    """In "Saturday's rain may wash off Wednesday's spray", the rain is only Saturday's."""
    days = [each for each in clause.mentions if each.days]
    if len(days) < 2:
        return []
    words, sentence = clause.words, clause.sentence
    return [
        clause.scope._replace(days=each.days)
        for each in days
        if words.pattern(rf"'s <{name}>").match(sentence, each.end)
        or (
            words.pattern(rf"<{name}> <of> $").search(sentence[: each.start])
            and not words.pattern(r",| <up_to> ").match(sentence, each.end)
        )
    ]


def holds(name: str, is_affirmed: bool, clause: Clause, scope: Scope, evidence: Evidence) -> bool:
    """Where a clause lists places or days, it must hold for each of them."""
    if name == "dry":
        name, is_affirmed = "wet", not is_affirmed
    places = [frozenset({each}) for each in scope.places] if scope.places == clause.own.places else []
    is_listed = scope.days == clause.own.days and not clause.says("partly") and not clause.says("either")
    times = list(_listed_times(clause, scope)) if is_listed else []
    return all(
        _holds_in(name, is_affirmed, clause, Scope(place, *time), evidence)
        for place in places or [scope.places]
        for time in times or [(scope.days, scope.hours)]
    )


def _listed_times(clause: Clause, scope: Scope) -> Iterator[tuple[frozenset[date], Hours]]:
    """In "tonight and Saturday" and "Friday morning and Sunday evening", each day has its own hours."""
    parts = {each.start - 1: each.hours for each in clause.mentions if each.part and not each.days}
    days = [(each.days, each.hours or parts.get(each.end)) for each in clause.mentions if each.days]
    is_shared = sum(bool(hours) for _, hours in days) != len(clause.own.hours) or not clause.own.hours
    is_shared |= any(each.clock for each in clause.mentions)
    for each, hours in days:
        yield each, scope.hours if is_shared else (hours,) if hours else ()


def _is_only_then(name: str, clause: Clause, evidence: Evidence) -> bool:
    """ "Only Tuesday has rain" says that the other days have none."""
    if not clause.own.days or clause.own.hours or not clause.says("only"):
        return True
    return _holds_on_other_days(name, False, clause, evidence)


def _holds_on_other_days(name: str, is_affirmed: bool, clause: Clause, evidence: Evidence) -> bool:
    """Beyond a week, the results may not give every day, and so cannot refute the claim."""
    others = evidence.setting.dates - clause.own.days
    bare = Clause("", clause.words, [], [], "")
    return len(others) > 7 or all(
        holds(name, is_affirmed, bare, Scope(clause.scope.places, frozenset({each})), evidence)
        for each in others
    )


def _holds_in(name: str, is_affirmed: bool, clause: Clause, scope: Scope, evidence: Evidence) -> bool:
    if not evidence.covers(scope):
        if is_affirmed:
            return evidence.mentions(name, True, scope)
        return any(each.conditions for each in evidence.said if scope.meets(each.scope))
    if is_affirmed:
        # A change "around noon" may fall on either side of it.
        scope = scope._replace(hours=tuple((a - 1, b + 1) if b - a == 1 else (a, b) for a, b in scope.hours))
    found = [each for each in evidence.observed([scope]) if is_during(scope, each)]
    if is_affirmed and name == "rain" and _is_only_snow(found, clause) and not _has_rain_too(scope, evidence):
        return clause.says("possible") and not clause.figures
    if clause.says("possible"):
        if (is_fair := _is_fair_chance(name, is_affirmed, found, clause)) is not None:
            return is_fair
    elif name == "frost" and not clause.says("ground") and _was_ruled_out(name, scope, evidence):
        return not is_affirmed
    if not found:
        is_told = evidence.mentions(name, is_affirmed, scope)
        if is_affirmed and scope.days and evidence.observations and evidence.has_every_day:
            return is_told
        return is_told or _holds_unobserved(name, is_affirmed, clause, scope, evidence)
    return (_is_present if is_affirmed else _is_absent)(name, found, clause, scope, evidence)


def _is_fair_chance(name: str, is_affirmed: bool, found: list[Observation], clause: Clause) -> bool | None:
    """Whether a hedged claim is reasonable. None means that it must be checked as a definite claim."""
    chances = [each.fields.get("precipitation_chance_percent") or 0 for each in found]
    if name in PRECIPITATION and chances and not clause.has_hours and not clause.figures:
        if clause.says("no_chance") and min(chances) >= CHANCE_WORTH_SAYING:
            return False
        if clause.says("slight_chance") and min(chances) >= _LIKELY and not clause.says("partly"):
            return False
    is_slight = name not in _NEVER_IMPLIED and (not found or clause.figures or clause.says("slight"))
    return (is_affirmed and (bool(is_slight) or any(is_possible(name, each) for each in found))) or None


def _is_present(
    name: str, found: list[Observation], clause: Clause, scope: Scope, evidence: Evidence
) -> bool:
    truths = [truth(name, True, each, clause, scope) for each in found]
    is_of_each = clause.says("each") or (len(clause.own.days) > 1 and "all §" in clause.text)
    if 1 < len(found) <= 7 and is_of_each and not clause.says("denial") and not clause.says("mostly"):
        return all(each is not False for each in truths)
    return (
        any(each is not False for each in truths)
        or (name in ("calm", "still") and _is_of_part(clause, scope, found))
        or (not scope.days and name not in _NEVER_IMPLIED and _has_gaps(found, evidence))
        or (name not in PRECIPITATION and evidence.mentions(name, True, scope))
    )


def _is_absent(name: str, found: list[Observation], clause: Clause, scope: Scope, evidence: Evidence) -> bool:
    truths = [truth(name, False, each, clause, scope) for each in found]
    if (
        name == "rain"
        and truths == [None]
        and found[0].wet_hours
        and not (scope.hours or clause.says("partly"))
    ):
        return clause.says("heavy") or not evidence.says("mixed") or not evidence.mentions(name, True, scope)
    if not any(truths) or (name == "frost" and _is_of_part(clause, scope, found)):
        return True
    if clause.says("mostly") and len(found) > 2:
        return sum(map(bool, truths)) <= len(found) / 2
    is_open = clause.says("wider") and not clause.says("always")
    is_vague = len(scope.days) != 1 and (clause.says("partly") or clause.says("mostly") or is_open)
    is_vague |= len(scope.days) > 1 and len(evidence.setting.dates) > 7
    is_vague |= not (scope.places or clause.says("always")) and len({each.scope.places for each in found}) > 1
    return is_vague and not all(truths)


def _was_ruled_out(name: str, scope: Scope, evidence: Evidence) -> bool:
    """Whether a tool tested for this condition on those days, and did not find it."""
    tested = [each for each in evidence.outcomes if each.condition == name and scope.meets(each.scope)]
    days = {day for each in tested for day in each.scope.days_touched()}
    is_covered = (scope.days or evidence.setting.dates) <= days
    return bool(tested) and is_covered and not any(each.holds for each in tested)


def _is_only_snow(found: list[Observation], clause: Clause) -> bool:
    """Where rain falls as well, a result says "snow and rain"."""
    kinds = {each.fields.get("condition") for each in found if each.wet_hours}
    if not kinds or not kinds <= {"snow", "heavy_snow"}:
        return False
    is_denied_later = clause.words.has("denial_after", clause.sentence[clause.start :])
    return not (clause.says("snow") or clause.says("either") or is_denied_later)


def _has_rain_too(scope: Scope, evidence: Evidence) -> bool:
    is_mixed = len(evidence.observations) == 1 and evidence.says("mixed")
    return is_mixed or evidence.mentions("rain", True, scope)


def _holds_unobserved(name: str, is_affirmed: bool, clause: Clause, scope: Scope, evidence: Evidence) -> bool:
    """Checks a condition against results that have a total or a test's outcome, but no per-period data."""
    tested = [each.holds for each in evidence.outcomes if each.condition == name and scope.meets(each.scope)]
    if tested and not scope.hours:
        return is_affirmed in tested
    if name == "wet" and clause.own.days and evidence.observations and not evidence.observed([scope]):
        # The days before the next rain are dry, but those before the next dry spell need not be.
        return not is_affirmed and any(each.wet_hours for each in evidence.observations)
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
    return not evidence.setting.dates <= {day for each in found for day in each.scope.days_touched()}


def _is_of_part(clause: Clause, scope: Scope, found: list[Observation]) -> bool:
    """Whether the claim is about part of a day while the data covers whole days, and so cannot refute it."""
    is_whole_days = any(end - start > 12 for each in found for start, end in each.scope.hours)
    return is_whole_days and (clause.says("partly") or any(end <= 24 for _, end in scope.hours))
