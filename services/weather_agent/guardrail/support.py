"""Whether a figure follows from others, by rounding, converting, adding up or taking a difference."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations
from typing import NamedTuple

from weather_agent.guardrail.figures import Figure, Scale
from weather_agent.guardrail.words import worded

# How far "about" and "under" stretch: in degrees Celsius, and for other quantities as a share.
ABOUT_DEGREES, ABOUT_SHARE = 1, 0.1
BOUND_DEGREES, BOUND_SHARE = 3, 0.3


class _Known(NamedTuple):
    value: float
    """In its quantity's first unit."""
    error: float
    scale: Scale


def is_supported(figure: Figure, given: Sequence[Figure]) -> bool:
    if not figure.scales:
        return any(abs(figure.value - each.value) <= figure.step / 2 for each in given) or any(
            _follows(figure, scale, given) for scale in {scale for each in given for scale in each.scales}
        )
    # "20 degrees" is whichever the results are in, and may be neither where the asker wrote it.
    in_use = [scale for scale in figure.scales if any(scale in each.scales for each in given)]
    return any(_follows(figure, scale, given) for scale in in_use or figure.scales)


def is_date_or_time(figure: Figure, results: str) -> bool:
    """The 9 of "9 gennaio" and the 5 of "5 de la tarde", where the results have that day or that hour."""
    if figure.scales or _says(figure, "readings"):
        return False
    hours = [int(each) for each in re.findall(r"(\d\d):\d\d", results)]
    days = [int(each) for each in worded(r"\b<weekdays> (\d\d?)\b").findall(results.lower())]
    return figure.value in (*days, *hours, *(hour % 12 or 12 for hour in hours))


def is_worked_out(figure: Figure) -> bool:
    """Whether the words make it a difference, a total or a bound, and so not one line's own figure."""
    is_a_bound = _says(figure, "under", just_before=True) or _says(figure, "over", just_before=True)
    return is_a_bound or _says(figure, "differences") or _says(figure, "totals")


def _follows(figure: Figure, scale: Scale, given: Sequence[Figure]) -> bool:
    known = [
        _Known((each.value - own.zero) * own.size, each.step / 2 * own.size, own)
        for each in given
        for own in each.scales
        if own.quantity == scale.quantity
    ]
    if scale.quantity == "temperature" and _says(figure, "freezing"):
        known.append(_Known(0, 0, scale))
    if any(_is_close(figure, scale, (figure.value - scale.zero) * scale.size, each) for each in known):
        return True
    return any(
        _is_close(figure, scale, abs(figure.value) * scale.size, each) for each in _derived(figure, known)
    )


def _derived(figure: Figure, known: list[_Known]) -> Iterator[_Known]:
    """Only where the words say so: the differences of a week's temperatures would cover any figure."""
    if _says(figure, "differences"):
        yield from (
            _Known(abs(a.value - b.value), a.error + b.error, a.scale) for a, b in combinations(known, 2)
        )
    if _says(figure, "totals") and all(each.scale.quantity == "length" for each in known):
        for start in range(len(known)):
            yield from accumulate(
                known[start:], lambda a, b: _Known(a.value + b.value, a.error + b.error, a.scale)
            )


def _is_close(figure: Figure, scale: Scale, value: float, known: _Known) -> bool:
    # Converted, the rounding of the result counts too. In the same unit it is the figure that was shown.
    allowed = figure.step / 2 * scale.size + (known.error if known.scale != scale else 0) + 1e-9
    is_temperature = scale.quantity == "temperature"
    if _says(figure, "hedges", just_before=True):
        allowed = max(allowed, ABOUT_DEGREES if is_temperature else ABOUT_SHARE * abs(value))
    reach = BOUND_DEGREES if is_temperature else BOUND_SHARE * abs(value)
    is_bounded = (_says(figure, "under", just_before=True) and 0 <= value - known.value <= reach) or (
        _says(figure, "over", just_before=True) and 0 <= known.value - value <= reach
    )
    return abs(value - known.value) <= allowed or is_bounded


def _says(figure: Figure, kind: str, just_before: bool = False) -> bool:
    """`§` stands where the figure is, in the language files too."""
    return worded(rf"\b<{kind}> ?§" if just_before else f"<{kind}>").search(figure.around) is not None
