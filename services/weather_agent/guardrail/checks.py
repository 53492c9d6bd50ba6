"""Every check that a sentence's claims go through."""

from collections.abc import Iterator, Sequence

from weather_agent.guardrail.band_claims import false_bands
from weather_agent.guardrail.clauses import Clause
from weather_agent.guardrail.condition_claims import false_conditions
from weather_agent.guardrail.day_claims import false_days
from weather_agent.guardrail.duration_claims import false_durations
from weather_agent.guardrail.event_claims import false_events, false_shifts
from weather_agent.guardrail.evidence import Evidence
from weather_agent.guardrail.figure_claims import false_figures
from weather_agent.guardrail.go_or_no_go import false_decisions
from weather_agent.guardrail.normals import false_normals
from weather_agent.guardrail.number_claims import false_numbers
from weather_agent.guardrail.ratio_claims import false_conversions, false_ratios, false_relations
from weather_agent.guardrail.relations import unconfirmed_relations
from weather_agent.guardrail.role_claims import false_roles
from weather_agent.guardrail.subject_claims import false_subjects, false_summaries
from weather_agent.guardrail.tide_claims import false_tides
from weather_agent.guardrail.time_claims import false_amounts, false_temperature_times, false_times
from weather_agent.guardrail.unchecked_claims import uncovered_subjects
from weather_agent.guardrail.warning_claims import false_warnings


def faults_in(clauses: Sequence[Clause], evidence: Evidence) -> Iterator[str]:
    for clause in clauses:
        yield from false_figures(clause, evidence)
        if not clause.is_supposed:
            yield from _false_statements(clause, evidence)
    yield from false_conversions(clauses)


def _false_statements(clause: Clause, evidence: Evidence) -> Iterator[str]:
    for check in (false_conditions, unconfirmed_relations, false_normals, false_decisions, false_warnings):
        yield from check(clause, evidence)
    if clause.has_hours:
        for check in (false_amounts, false_times, false_temperature_times, false_events):
            yield from check(clause, evidence)
    for check in (
        false_durations,
        false_roles,
        false_days,
        false_ratios,
        false_relations,
        uncovered_subjects,
    ):
        yield from check(clause, evidence)
    for check in (false_subjects, false_summaries, false_bands, false_numbers, false_tides, false_shifts):
        yield from check(clause, evidence)
