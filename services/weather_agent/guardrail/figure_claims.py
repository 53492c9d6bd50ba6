"""Whether a figure follows from the results: by rounding, converting, adding up, or as a true bound."""

from collections.abc import Iterator, Sequence

from weather_agent.guardrail.clauses import Clause
from weather_agent.guardrail.derived_figures import is_derived
from weather_agent.guardrail.evidence import Evidence
from weather_agent.guardrail.figure_matching import (
    is_among,
    is_typed,
    likely_scales,
    metric,
    within,
)
from weather_agent.guardrail.figures import Figure
from weather_agent.guardrail.mentions import later
from weather_agent.guardrail.scope import Scope
from weather_agent.guardrail.series import is_in_order
from weather_agent.guardrail.tested_limits import holds_by_test, side_of


def false_figures(clause: Clause, evidence: Evidence) -> Iterator[str]:
    for figure in [*clause.figures, *_limit_referred_to(clause, evidence)]:
        is_ordered = is_in_order(figure, clause, evidence)
        if is_ordered is False:
            yield "its figures are not in the order of its days or places"
        elif (
            is_ordered
            or not _is_weather(figure, clause, evidence)
            or holds_as_figure(figure, clause, evidence)
        ):
            continue
        elif figure.bound:
            yield f'the results do not bear out "{figure.bound} {figure.written}"'
        elif is_among(figure, [each.figure for each in evidence.known if not each.is_typed]):
            yield f"the results give {figure.written} for another day, place or measure"
        else:
            yield f"no result gives {figure.written}"


def _limit_referred_to(clause: Clause, evidence: Evidence) -> list[Figure]:
    """ "Gusts stay under your limit" is a claim about the one figure in the question."""
    if not clause.says("limit"):
        return []
    given = [figure for each in evidence.question for figure in each.figures]
    match = clause.words.pattern(r"(?:(?P<under><under>)|<over>) (?:your|the) <limit>").search(clause.text)
    if not match or len(given) != 1 or clause.is_supposed or not evidence.has_weather:
        return []
    at = clause.start + match.start()
    measure = "gusts" if clause.says("gusts") else ""
    return [given[0]._replace(bound="under" if match["under"] else "over", measure=measure, span=(at, at))]


def _is_weather(figure: Figure, clause: Clause, evidence: Evidence) -> bool:
    """A distance to drive, a monitor's size and a discount are not weather."""
    if figure.quantity == "length":
        is_size = clause.says("size") or (
            bool(clause.mentions) and clause.words.has("waves", clause.sentence)
        )
        return is_size and not clause.sentence[: figure.span[0]].endswith(("at ", "above "))
    if figure.quantity in ("hours", "days"):
        return False
    if figure.quantity == "percent":
        return bool(figure.measure or (evidence.has_weather and not clause.says("relative")))
    return True


def holds_as_figure(figure: Figure, clause: Clause, evidence: Evidence) -> bool:
    if not clause.words.has("none_found", clause.sentence) and _holds_by_typed_data(figure, clause, evidence):
        return True
    alike = [each for each in evidence.known if each.figure.quantity == figure.quantity]
    is_given = is_among(figure, evidence.limits)
    if is_given and _is_sought(figure, clause):
        return evidence.says("none_found")
    if figure.bound and not (clause.is_supposed and (is_given or figure.value == 0)):
        if is_given and (verdict := holds_by_test(figure, clause, evidence)) is not None:
            return verdict
        is_partial = _is_of_some_hours(clause, evidence)
        if any(
            _bound_holds(figure, clause, within(alike, each, figure), is_partial) for each in clause.scopes
        ):
            return True
        if alike and not figure.is_rough:
            return is_derived(figure, clause, alike, evidence)
    is_reached = clause.says("reaching") and not clause.says("denial", "limit", "possible")
    if (is_given and not (is_reached and alike and not clause.is_supposed)) or (
        figure.value == 0 and (clause.is_supposed or clause.says("frost"))
    ):
        return True
    scopes = _scopes_of(figure, clause)
    if _is_changed_from(figure, clause) or _is_a_lower_high(figure, clause, evidence):
        figure = figure._replace(measure="")
    return any(is_among(figure, within(alike, each, figure)) for each in scopes) or is_derived(
        figure, clause, alike, evidence
    )


def _scopes_of(figure: Figure, clause: Clause) -> list[Scope]:
    # In "-1 °C at 08:00 and 4 °C for the ride home", the hour is only the first figure's.
    scopes = [*clause.scopes, *([] if clause.has_hours else [clause.scope._replace(hours=())])]
    if any(each.clock == (0,) for each in clause.mentions):
        # The midnight that ends a day is the first hour of the next.
        scopes.append(Scope(clause.scope.places, later(clause.scope.days, 1), ((0, 0),)))
    if _is_changed_from(figure, clause):
        scopes.append(Scope(clause.scope.places))
    return scopes


def _is_sought(figure: Figure, clause: Clause) -> bool:
    """Whether the figure describes a spell that is said not to exist, as in "no window under 15 km/h"."""
    if not (match := clause.words.find("none_found", clause.sentence)):
        return False
    if match.start() > figure.span[0]:
        return bool(figure.bound) and not clause.mentions and clause.says("defining")
    return not clause.words.has("turning", clause.sentence[match.end() : figure.span[0]])


def _is_changed_from(figure: Figure, clause: Clause) -> bool:
    """Whether the figure is the start of a change, like 12 in "the high falls from 12 to 7 °C on Sunday"."""
    return clause.figures[:1] == [figure] and clause.says("changing_from")


def _is_a_lower_high(figure: Figure, clause: Clause, evidence: Evidence) -> bool:
    """Among several days, "temperatures fall to 24 °C on Thursday" may give that day's high."""
    is_of_day = bool(clause.own.days) and not clause.has_hours and len(evidence.setting.dates) > 2
    return is_of_day and figure.measure == "low" and clause.says("temperature") and not clause.says("low")


def _holds_by_typed_data(figure: Figure, clause: Clause, evidence: Evidence) -> bool:
    """A fast path that avoids parsing the results' text, whose air temperatures only round the typed data."""
    if not figure.bound:
        return is_typed(figure, clause, evidence)
    if (
        figure.quantity != "temperature"
        or len(figure.scales) > 1
        or figure.measure not in ("", "high", "low")
    ):
        return False
    typed = [each for each in evidence.typed if each.figure.quantity == "temperature"]
    known = within(typed, clause.scope, figure)
    return evidence.has_every_day and _bound_holds(figure, clause, known, _is_of_some_hours(clause, evidence))


def _is_of_some_hours(clause: Clause, evidence: Evidence) -> bool:
    """Whether the clause covers a shorter part of the day than the results' figures do."""
    if clause.says("mostly") or (clause.words.has("partly", clause.sentence) and not clause.says("each")):
        return True
    if not clause.scope.hours:
        return False
    start, end = clause.scope.hours[0]
    periods = [hours for each in evidence.observed([clause.scope]) for hours in each.scope.hours]
    return not periods or any(first < start - 2 or last > end + 2 for first, last in periods)


def _bound_holds(figure: Figure, clause: Clause, known: Sequence[Figure], is_partial: bool) -> bool:
    if not known:
        return False
    scale = likely_scales(figure, known)[0]
    values = [scale.unit.from_metric(metric(each)) for each in known if each.measure != "feels_like"]
    is_under, is_for_all = side_of(figure, clause)
    margin = figure.step / 2 if figure.quantity != "depth" else 0
    fits = [
        value <= figure.value + margin if is_under else value >= figure.value - margin for value in values
    ]
    return bool(fits) and (all(fits) if is_for_all and not is_partial else any(fits))
