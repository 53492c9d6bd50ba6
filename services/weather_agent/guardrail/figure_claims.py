"""Whether a figure follows from the results: by rounding, converting, adding up, or as a true bound."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations, groupby

from weather_agent.guardrail.clauses import Clause, Scope
from weather_agent.guardrail.evidence import Evidence, Known
from weather_agent.guardrail.figures import FORCE, MM, Figure, Scale

# How far "about" stretches: in degrees Celsius, and for other quantities as a share.
ABOUT_DEGREES, ABOUT_SHARE = 1, 0.1
_MOST_COMBINED = 120
_NOT_OF_AIR = ("sea", "soil", "dew_point")


def false_figures(clause: Clause, evidence: Evidence) -> Iterator[str]:
    for figure in clause.figures or _limit_referred_to(clause, evidence):
        if not _is_weather(figure, clause, evidence) or _holds(figure, clause, evidence):
            continue
        if figure.bound:
            yield f'the results do not bear out "{figure.bound} {figure.written}"'
        elif _is_among(figure, [each.figure for each in evidence.known if not each.is_typed]):
            yield f"the results give {figure.written} for another day, place or measure"
        else:
            yield f"no result gives {figure.written}"


def _limit_referred_to(clause: Clause, evidence: Evidence) -> list[Figure]:
    """ "Gusts stay under your limit" is a claim about the one figure in the question."""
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
        return clause.says("size") and not clause.sentence[: figure.span[0]].endswith(("at ", "above "))
    if figure.quantity in ("hours", "days"):
        is_of_condition = any(is_so for _, is_so in clause.conditions)
        is_a_span = clause.sentence[: figure.span[0]].endswith(
            ("next ", "last ", "past ", "first ", "in ", "within ")
        )
        return is_of_condition and not (clause.is_supposed or is_a_span)
    if figure.quantity == "percent":
        return bool(figure.measure or (evidence.has_weather and not clause.says("relative")))
    return True


def _holds(figure: Figure, clause: Clause, evidence: Evidence) -> bool:
    if figure.quantity in ("hours", "days"):
        return _is_duration(figure, clause, evidence)
    alike = [each for each in evidence.known if each.figure.quantity == figure.quantity]
    is_given = _is_among(figure, evidence.limits)
    if is_given and clause.words.has("none_found", clause.sentence[: figure.span[0]]):
        return evidence.says("none_found")
    if _is_false_rate(figure, clause, evidence):
        return False
    if figure.bound and not (clause.is_supposed and (is_given or figure.value == 0)):
        if any(_bound_holds(figure, clause, _within(alike, each, figure)) for each in clause.scopes):
            return True
        if alike and not figure.is_rough:
            return _is_derived(figure, clause, alike, evidence)
    is_reached = clause.says("reaching") and not any(map(clause.says, ("denial", "limit", "possible")))
    if (is_given and not (is_reached and alike and not clause.is_supposed)) or (
        figure.value == 0 and (clause.is_supposed or clause.says("frost"))
    ):
        return True
    scopes = (_within(alike, each, figure) for each in clause.scopes)
    return any(_is_among(figure, each) for each in scopes) or _is_derived(figure, clause, alike, evidence)


def _is_false_rate(figure: Figure, clause: Clause, evidence: Evidence) -> bool:
    """A total is not an amount for each hour."""
    tail = clause.sentence[figure.span[1] :]
    if figure.quantity != "depth" or not clause.words.pattern("(?: of \\w+)? ?<hourly>").match(tail):
        return False
    wet = (each.wet_hours.values() for each in evidence.observations if clause.scope.meets(each.scope))
    rates = [Figure("", rate, 0, (MM,)) for each in wet if each for rate in (*each, sum(each) / len(each))]
    return bool(rates) and not clause.is_supposed and not _is_among(figure._replace(is_rough=True), rates)


def _within(known: Sequence[Known], scope: Scope, figure: Figure) -> list[Figure]:
    fitting = [each for each in known if scope.meets(each.scope) and _is_same_measure(figure, each)]
    return [each.figure for each in [each for each in fitting if _overlaps(scope, each.scope)] or fitting]


def _overlaps(claim: Scope, fact: Scope) -> bool:
    if not (claim.hours and fact.hours) or any(end > 24 for _, end in (*claim.hours, *fact.hours)):
        return True
    return any(start <= last and first <= end for start, end in claim.hours for first, last in fact.hours)


def _is_same_measure(figure: Figure, known: Known) -> bool:
    other = known.figure
    if figure.quantity == "temperature":
        if other.measure == "feels_like" or figure.measure == "feels_like":
            return figure.measure == other.measure or (figure.measure != "feels_like" and not known.is_typed)
        if figure.measure in _NOT_OF_AIR:
            return figure.measure == other.measure or not (other.measure or known.is_typed)
        return {figure.measure, other.measure or other.end} != {"high", "low"}
    if figure.quantity == "depth" and not known.is_typed:
        # Snow is told in centimetres and rain in millimetres, so 2 cm of snow is not 20 mm of rain.
        return not (
            figure.measure == "rain" and other.scales[0].unit.symbol == "cm" != figure.scales[0].unit.symbol
        )
    if not figure.measure:
        return not known.is_typed or other.measure in ("wind", "gusts", "rain", "chance")
    return other.measure in ("", figure.measure)


def _metric(figure: Figure) -> float:
    return figure.scales[0].unit.to_metric(figure.value)


def _scales(figure: Figure, others: Sequence[Figure]) -> Sequence[Scale]:
    """ "20 degrees" is in whichever unit the results are told in."""
    told = {each.scales[0] for each in others if each.written}
    return [each for each in figure.scales if each in told] or figure.scales


def _is_among(figure: Figure, others: Sequence[Figure]) -> bool:
    others = [each for each in others if each.quantity == figure.quantity]
    return any(_is_close(figure, scale, each) for scale in _scales(figure, others) for each in others)


def _is_close(figure: Figure, scale: Scale, other: Figure) -> bool:
    if scale in other.scales:
        return abs(figure.value - other.value) <= _tolerance(figure, scale)
    # A figure that was rounded before it was converted stands for a range of values.
    unit, margin = other.scales[0].unit, 1 if other.scales[0] == FORCE else other.step / 2
    low = unit.to_metric(other.value - margin * (other.scales[0] != FORCE))
    high = unit.to_metric(other.value + margin)
    allowed = _tolerance(figure, scale)
    return scale.unit.from_metric(low) - allowed <= figure.value <= scale.unit.from_metric(high) + allowed


def _tolerance(figure: Figure, scale: Scale) -> float:
    rough = ABOUT_DEGREES / scale.unit.size if scale.quantity == "temperature" else ABOUT_SHARE * figure.value
    return max(figure.step / 2, rough if figure.is_rough else 0) + 1e-9


def _bound_holds(figure: Figure, clause: Clause, known: Sequence[Figure]) -> bool:
    if not known:
        return False
    scale = _scales(figure, known)[0]
    values = [scale.unit.from_metric(_metric(each)) for each in known if each.measure != "feels_like"]
    is_denied = clause.words.has("denial", clause.sentence[clause.start : figure.span[0]])
    is_under = (figure.bound == "under") != is_denied
    margin = figure.step / 2 if figure.quantity != "depth" else 0
    fits = [
        value <= figure.value + margin if is_under else value >= figure.value - margin for value in values
    ]
    is_for_all = (
        is_denied
        or clause.says("stays")
        or (is_under and bool(figure.measure) and figure.quantity == "speed")
    )
    is_partial = clause.scope.hours or clause.words.has("partly", clause.sentence) or clause.says("mostly")
    return bool(fits) and (all(fits) if is_for_all and not is_partial else any(fits))


def _is_derived(figure: Figure, clause: Clause, known: Sequence[Known], evidence: Evidence) -> bool:
    """Only where the words say so, since the differences of a week's figures would cover any number."""
    of_any = figure._replace(measure="") if figure.measure == "feels_like" else figure
    told = [each for each in known if not each.is_typed and _is_same_measure(of_any, each)][:_MOST_COMBINED]
    near = clause.sentence[max(clause.start, figure.span[0] - 28) : figure.span[1] + 14]
    values: list[float] = []
    if clause.words.has("difference", near) and not figure.bound:
        limits = [each for each in evidence.limits if each.quantity == figure.quantity]
        pairs = combinations([each.figure for each in told], 2)
        freezing = [0.0] if figure.quantity == "temperature" and "freez" in clause.text else []
        values += [
            abs(_metric(each.figure) - at) for each in told for at in [*map(_metric, limits), *freezing]
        ]
        is_range = clause.says("swing")
        values += [abs(_metric(a) - _metric(b)) for a, b in pairs if is_range or _is_low(a) == _is_low(b)]
    is_of_several = len(clause.scope.days) != 1 or clause.words.has("total", clause.sentence)
    if figure.quantity == "depth" and (
        is_of_several or len(evidence.observations) > len(evidence.setting.dates)
    ):
        values += _sums([each for each in told if any(s.meets(each.scope) for s in clause.scopes)], clause)
    if clause.says("average") and told:
        groups = [
            [_metric(e.figure) for e in told if end in (None, e.figure.end)] for end in (None, "low", "high")
        ]
        means = [Figure("", sum(each) / len(each), 1, (Scale(figure.quantity),)) for each in groups if each]
        if _is_among(figure._replace(is_rough=True), means):
            return True
    return any(
        abs(abs(figure.value) - value / scale.unit.size) <= _tolerance(figure, scale) + _slack(scale, told)
        for scale in _scales(figure, [each.figure for each in told])
        for value in values
    )


def _is_low(figure: Figure) -> bool:
    return figure.quantity == "temperature" and (figure.measure or figure.end) == "low"


def _slack(scale: Scale, told: Sequence[Known]) -> float:
    return 0 if any(scale in each.figure.scales for each in told) else 0.5 * (scale.quantity != "depth")


def _sums(known: Sequence[Known], clause: Clause) -> Iterator[float]:
    """The total of each place in each unit, and where a total is announced, that of any run of lines."""
    is_announced = clause.words.has("total", clause.sentence)

    def kind(each: Known) -> tuple[list[str], str]:
        return sorted(each.scope.places), each.figure.scales[0].unit.symbol

    daily = [each for each in known if len(each.scope.days) == 1]
    yield sum(_metric(each.figure) for each in daily)
    for _, group in groupby(sorted(daily, key=kind), kind):
        amounts = [_metric(each.figure) for each in group]
        yield sum(amounts)
        for start in range(len(amounts) if is_announced else 0):
            yield from list(accumulate(amounts[start:]))[1:]
    if is_announced:
        yield from (_metric(a.figure) + _metric(b.figure) for a, b in combinations(known, 2))


def _is_duration(figure: Figure, clause: Clause, evidence: Evidence) -> bool:
    """A count of days or hours is one that the results give, or one that can be counted from them."""
    part = re.search(r"(\d+) (?:out )?of (?:\w+ ){0,2}$", clause.sentence[: figure.span[0]])
    if part and (counts := re.findall(rf"(\d+) of {figure.value:g} ", evidence.text)):
        return any(int(part[1]) in (int(each), figure.value - int(each)) for each in counts)
    if figure.bound or _is_among(figure, [*evidence.limits, *(each.figure for each in evidence.known)]):
        return True
    if figure.quantity == "days":
        return figure.value <= len(evidence.setting.dates)
    times = {0, 24, *(at for scope, at in evidence.times if clause.scope.meets(scope))}
    lengths = [length for a, b in combinations(times, 2) for length in (abs(a - b), 24 - abs(a - b))]
    wet = sum(len(each.wet_hours) for each in evidence.observations if clause.scope.meets(each.scope))
    return any(abs(figure.value - each) <= 1 for each in [*lengths, wet, 24 * len(clause.scope.days)])
