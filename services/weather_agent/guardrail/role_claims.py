"""Checks that a figure from the results is used with the right meaning.

For example, one day's rain is not the weekend's total, and a gust is not the sustained wind.
"""

import re
from collections.abc import Iterator
from statistics import fmean

from weather_agent.guardrail.clauses import Clause
from weather_agent.guardrail.evidence import Evidence, Known
from weather_agent.guardrail.figure_matching import (
    is_among,
    is_same_measure,
    is_typed,
    metric,
)
from weather_agent.guardrail.figures import AMOUNTS, MM, Figure
from weather_agent.guardrail.scope import Scope
from weather_agent.guardrail.series import is_in_order

_NEAR_MEAN = 0.2
_CAPS = ("the_most", "the_least", "the_mean")
# These words also excuse a figure elsewhere, but here they only say what is counted.
_COUNTING = re.compile("days|both|hours")


def false_roles(clause: Clause, evidence: Evidence) -> Iterator[str]:
    if not clause.figures or not evidence.has_weather:
        return
    quantities = ("temperature", "speed", "depth", "percent", "hours" if clause.says("light_of_day") else "")
    for figure in clause.figures:
        if _is_other_cap(figure, clause, evidence):
            yield f"{figure.written} is not that part of its range"
        if figure.quantity not in quantities or is_in_order(figure, clause, evidence):
            continue
        if not evidence.observations and figure.quantity not in AMOUNTS:
            continue
        for role, is_false in _ROLES.items():
            if not figure.bound and is_false(figure, clause, evidence):
                yield f"{figure.written} is not {role}"


def _is_false_rate(figure: Figure, clause: Clause, evidence: Evidence) -> bool:
    """A total is not an amount for each hour."""
    tail = clause.sentence[figure.span[1] :]
    if figure.quantity != "depth" or not clause.words.pattern("(?: of \\w+)? ?<hourly>").match(tail):
        return False
    wet = (each.wet_hours.values() for each in evidence.observations if clause.scope.meets(each.scope))
    rates = [Figure("", rate, 0, (MM,)) for each in wet if each for rate in (*each, sum(each) / len(each))]
    return bool(rates) and not is_among(figure._replace(is_rough=True), rates)


def _is_false_total(figure: Figure, clause: Clause, evidence: Evidence) -> bool:
    """One day's amount is not that of several days, if the others have some too."""
    # The length of a day is given for a weekend without meaning the sum of both days.
    is_of_several = (
        len(clause.own.days) > 1 and len(clause.figures) == 1 and not clause.says("partly", "daylight")
    )
    is_total = is_of_several or (clause.says("total") and len(clause.scope.days) != 1)
    if figure.quantity not in AMOUNTS or not is_total or clause.says("peak", "each", "daily", "each_one"):
        return False
    if _has_one_day(clause):
        return False
    known = [each for each in _told(figure, clause.scope, evidence) if each.figure.scales == figure.scales]
    daily = [each.figure for each in known if len(each.scope.days) == 1]
    total = figure._replace(value=sum(each.value for each in daily))
    others = [total, *(each.figure for each in known if len(each.scope.days) != 1)]
    is_one_place = len({each.scope.places for each in known}) == 1
    return is_one_place and is_among(figure, daily) and not is_among(figure, others)


def _is_false_extreme(figure: Figure, clause: Clause, evidence: Evidence) -> bool:
    """The peak of several days is the greatest of their peaks."""
    if not clause.says("highest", "lowest"):
        return False
    lead = clause.sentence[clause.start : figure.span[0]]
    sign = 1 if clause.words.has("highest", lead) else -1 if clause.words.has("lowest", lead) else 0
    if not sign or figure.end or figure.quantity in AMOUNTS or clause.has_hours or _has_one_day(clause):
        return False
    if sign < 0 and (figure.measure == "high" or figure.quantity != "temperature"):
        return False
    known = [each for each in _told(figure, clause.scope, evidence) if len(each.scope.days) == 1]
    if len({each.scope.places for each in known}) != 1 or not (clause.own.days or clause.says("wider")):
        return False
    extreme = max((each.figure for each in known), key=lambda each: sign * metric(each))
    return sign * (metric(extreme) - metric(figure)) > 0 and not is_among(figure, [extreme])


def _is_false_average(figure: Figure, clause: Clause, evidence: Evidence) -> bool:
    """A day's high is not its average, and the strongest wind is not the average wind."""
    lead = clause.sentence[clause.start : figure.span[0]]
    if (
        not clause.says("average")
        or not clause.words.has("average", lead)
        or figure.end
        or evidence.says("average")
    ):
        return False
    ends = [figure.measure] if figure.measure else ["low", "high"]
    found = [each.fields.get(f"{end}_c") for each in evidence.observed([clause.scope]) for end in ends]
    if figure.quantity != "temperature" or not found or None in found or len(figure.scales) > 1:
        return False
    values = [float(each or 0) for each in found]
    return abs(metric(figure) - fmean(values)) > max(1.5, (max(values) - min(values)) / 4)


def _is_false_all_day(figure: Figure, clause: Clause, evidence: Evidence) -> bool:
    """One end of a day's range is not its temperature "all day"."""
    if not clause.says("all_day") or figure.quantity != "temperature" or figure.end or figure.measure:
        return False
    ranges = [
        (each.fields.get("low_c"), each.fields.get("high_c")) for each in evidence.observed([clause.scope])
    ]
    is_wide = any(low is not None and high is not None and high - low > 5 for low, high in ranges)
    return is_wide and not clause.conditions and not clause.says("reaching", "denial", "peak")


def _is_false_for_some(figure: Figure, clause: Clause, evidence: Evidence) -> bool:
    """A figure given for "both days" or for "Rome and Berlin" must be true of each."""
    days = {each.days for each in clause.mentions if len(each.days) == 1}
    is_of_each = len(days) > 1 or len(clause.own.places) > 1 or clause.says("each")
    if figure.quantity in AMOUNTS or not is_of_each or clause.words.has("respectively", clause.sentence):
        return False
    known = ([each.figure for each in _told(figure, scope, evidence)] for scope in _shares(clause, evidence))
    fits = [is_among(figure._replace(is_rough=True), each) for each in known if each]
    return any(fits) and not all(fits)


def _is_false_share(figure: Figure, clause: Clause, evidence: Evidence) -> bool:
    """An amount for several days may be their total, unless it is said to be each one's."""
    if figure.quantity not in AMOUNTS or not clause.says("daily", "each_one") or evidence.says("daily"):
        return False
    if len(scopes := _shares(clause, evidence)) < 2:
        return False
    told = [each for each in _told(figure, clause.scope, evidence) if each.figure.scales == figure.scales]
    if not (shares := [share for each in scopes if (share := _amount_in(each, told))]):
        return is_among(figure, [each.figure for each in told])
    if len({each.places for each in scopes}) > 1:
        # A dry place has no amount in the results, and its share is nothing.
        shares += [0 for each in scopes if evidence.observed([each]) and not _amount_in(each, told)]
    else:
        # "About 6 hours a day" may be an average, so it need only be near that of the days.
        shares = [fmean(shares)]
    rounding = figure.step * figure.scales[0].unit.size / 2
    return any(abs(metric(figure) - each) > each * _NEAR_MEAN + rounding for each in shares)


def _shares(clause: Clause, evidence: Evidence) -> list[Scope]:
    """The places or days that the clause's one figure is given for, unless its wording lets them differ."""
    # "19 mm a day over the next 5 days" is a rate, though "over the" elsewhere marks a total.
    kinds = () if clause.says("daily") else ("total", "difference")
    excusing = clause.words.any_of("average", "partly", "either", "limit", "at_most", *kinds)
    figures = [each for each in clause.figures if each.quantity != "days"]
    if len(figures) != 1 or clause.has_hours or excusing.search(_COUNTING.sub("", clause.text)):
        return []
    scope, dates = clause.scope, evidence.setting.dates
    is_of_all = clause.says("places") or (clause.says("each_one") and not clause.own.places)
    places = {each.label for each in evidence.places} if is_of_all else clause.own.places
    if len(places) > 1 and not clause.says("daily"):
        return [Scope(frozenset({each}), scope.days) for each in places]
    days = scope.days or (dates if " day" in clause.text or clause.says("daily") else ())
    return [Scope(scope.places, frozenset({each})) for each in days]


def _is_false_for_day(figure: Figure, clause: Clause, evidence: Evidence) -> bool:
    """The total of several days is not the amount of one of them."""
    if figure.quantity not in AMOUNTS or len(evidence.setting.dates) < 2 or not _has_one_day(clause):
        return False
    if (
        clause.alternative != clause.scope
        or clause.says("total")
        or not evidence.observed([clause.scope])
        or (len(evidence.observations) < 2 and len(evidence.setting.dates) < 3)
        or is_typed(figure, clause, evidence)
    ):
        return False
    known = [each for each in evidence.known if clause.scope.meets(each.scope)]
    of_day = [each.figure for each in known if len(each.scope.days) == 1]
    return is_among(figure, [each.figure for each in known]) and not is_among(figure, of_day)


def _is_only_felt(figure: Figure, clause: Clause, evidence: Evidence) -> bool:
    """Whether a feels-like temperature is presented as the actual temperature."""
    if figure.quantity != "temperature" or "(" not in evidence.text or not clause.words.knows("feeling"):
        return False
    if figure.measure == "feels_like" or clause.words.any_of("feeling", "difference").search(clause.sentence):
        return False
    if is_typed(figure, clause, evidence):
        return False
    known = [each.figure for each in evidence.known]
    others = [each for each in known if each.measure != "feels_like"]
    return is_among(figure, known) and not is_among(figure, [*others, *evidence.limits])


def _is_only_gust(figure: Figure, clause: Clause, evidence: Evidence) -> bool:
    """A result's text may give a gust without its name, so the typed data decides."""
    if figure.quantity != "speed" or not clause.says("sustained") or clause.says("gusts", "limit"):
        return False
    is_gust = is_typed(figure._replace(measure="gusts"), clause, evidence)
    return is_gust and not is_typed(figure._replace(measure="wind", is_rough=True), clause, evidence)


def _is_other_cap(figure: Figure, clause: Clause, evidence: Evidence) -> bool:
    """A figure that the results give as "down to" or "up to" is not the other end, nor the average."""
    if not (side := _cap_of(figure, clause)) or figure.quantity == "temperature":
        return False
    told = {
        _cap_of(each, said) for said in evidence.said for each in said.figures if is_among(figure, [each])
    }
    return bool(told) and told.isdisjoint((side, ""))


def _cap_of(figure: Figure, clause: Clause) -> str:
    if not clause.says(*_CAPS):
        return ""
    words, (start, end) = clause.words, figure.span
    for side in _CAPS:
        if words.pattern(rf"<{side}> (?:<about> )?$").search(clause.sentence, 0, start):
            return side
        if words.pattern(rf" (?=at )<{side}>").match(clause.sentence, end):
            return side
    return ""


def _amount_in(scope: Scope, told: list[Known]) -> float:
    """The sum of the scope's single days, or a greater total that lies within it."""
    known = [each for each in told if scope.meets(each.scope) and each.scope.days]
    known = [each for each in known if not scope.days or each.scope.days <= scope.days]
    daily = sum(metric(each.figure) for each in known if len(each.scope.days) == 1)
    return max([daily, *(metric(each.figure) for each in known)])


def _has_one_day(clause: Clause) -> bool:
    return any(len(each.days) == 1 for each in clause.mentions) and len(clause.own.days) == 1


def _told(figure: Figure, scope: Scope, evidence: Evidence) -> list[Known]:
    return [
        each
        for each in evidence.known
        if not each.is_typed and each.figure.quantity == figure.quantity
        if scope.meets(each.scope) and is_same_measure(figure, each)
    ]


_ROLES = {
    "an amount for each hour": _is_false_rate,
    "the total of those days": _is_false_total,
    "the extreme of those days": _is_false_extreme,
    "that day's amount": _is_false_for_day,
    "the temperature, but what it feels like": _is_only_felt,
    "the temperature all day": _is_false_all_day,
    "the steady wind, but a gust": _is_only_gust,
    "the average": _is_false_average,
    "the figure of each of them": _is_false_for_some,
    "the amount of each of them": _is_false_share,
}
