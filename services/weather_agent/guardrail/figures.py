"""Finds the figures in a text, with their units, and leaves out dates, times and counts of days."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from weather_agent.guardrail.words import worded
from weather_common import units
from weather_common.languages import languages


class Scale(NamedTuple):
    quantity: str
    size: float = 1
    """One of its units, in the quantity's first unit."""
    zero: float = 0


CELSIUS = Scale("temperature")
FAHRENHEIT = Scale("temperature", units.FAHRENHEIT.size, units.FAHRENHEIT.zero)
_IMPERIAL = units.UNITS["imperial"]
# The first that matches. A unit that can be several things has them all.
_UNITS: dict[str, tuple[Scale, ...]] = {
    "(?:°|<degrees>)? ?(?:c|<celsius>)": (CELSIUS,),
    "(?:°|<degrees>)? ?(?:f|<fahrenheit>)": (FAHRENHEIT,),
    "°|<degrees>": (CELSIUS, FAHRENHEIT),
    "km/?h|kph|<kmh>": (Scale("speed"),),
    "mph|<mph>": (Scale("speed", units.MPH.size),),
    "m/s": (Scale("speed", units.METRES_A_SECOND.size),),
    "kn|kt|<knots>": (Scale("speed", units.KNOTS.size),),
    "%|<percent>": (Scale("percent"),),
    "mm|<mm>": (Scale("length"),),
    "cm|<cm>": (Scale("length", 10),),
    "inhg": (Scale("pressure", _IMPERIAL["pressure"].size),),
    "hpa|mbar|mb|<hpa>": (Scale("pressure"),),
    "<inches>": (Scale("length", units.INCHES.size),),
    "km|<km>": (Scale("length", 1e6),),
    "mi|<miles>": (Scale("length", 1e6 * _IMPERIAL["distance"].size),),
    "m|<metres>": (Scale("length", 1_000),),
    "ft|<feet>": (Scale("length", 1_000 * units.FEET.size),),
}
_UNIT = "|".join(f"(?P<unit{number}>{pattern})" for number, pattern in enumerate(_UNITS))
_ANY_UNIT = f"(?:{'|'.join(_UNITS)})(?![a-z])"
_NUMBER = r"(?:(?<![a-z\d%°)])-)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:[.,]\d+)?)"
_FIGURE = (
    rf"(?=[-\d])(?<![a-z\d.])(?:(?P<first>{_NUMBER})(?: ?[-/] ?|<up_to>))?"
    rf"(?P<number>{_NUMBER})(?:(?P<decade>'?s)\b| ?-?(?:{_UNIT})(?![a-z]))?"
)


class Figure(NamedTuple):
    written: str
    value: float
    step: float
    """The precision that it is written to."""
    scales: tuple[Scale, ...]
    """Empty if it has no unit."""
    around: str
    """The words before and after it."""
    span: tuple[int, int]
    """Where it stands in the text's `plain` form. The two ends of a range share theirs."""


@cache
def _not_weather() -> re.Pattern[str]:
    names = (name.lower() for each in languages() for name in each.entry("time.months"))
    months = f"(?:{'|'.join(f'{name[:3]}[a-zé]*' for name in names)}|<months>)"
    day = r"\d\d?(?:<ordinals>|\.)?"
    days = rf"{day}(?:(?: ?- ?|<up_to>){day})?"
    patterns = (
        r"\d{4}-\d\d-\d\d|\b\d\d?[./]\d\d?[./]\d{2,4}|\b\d{5}\b(?! ?[a-z]{1,2}\b)",
        r"\b(?:19[4-9]|20\d)\d\b(?! ?(?:hpa|mb|m\b))",
        r"\b\d\d?(?:[:h]\d\d)?(?:(?: ?- ?|<up_to>)\d\d?(?::\d\d)?)? ?(?:[ap]\.?m\b|<o_clock>)",
        r"\b\d\d?(?::\d\d|h(?:\d\d)?)\b|\b\d\d?\.\d\d <o_clock>",
        # "9/1" is a date, where "9/1 °C" and "85/70" are a high and a low.
        rf"(?<!-)\b(?:(?:0?\d|1[012])/[0-3]?\d|[0-3]?\d/(?:0?\d|1[012]))\b(?! ?{_ANY_UNIT})",
        rf"\b{days} (?:<of> )?{months}\b",
        rf"\b{months}\.? {days}\b(?![.,]\d| ?{_ANY_UNIT})",
        r"\b\d\d?<ordinals>\b|\d+ ?<date_marks>",
        rf"\b\d+(?:(?:-|<up_to>| <of> )\d+)?[ -](?:(?!{_ANY_UNIT})\w+ )?<counted>\b",
        r"pm ?(?:2[.,]5|10)|spf ?\d+|^[ #]*\d+[.)] ",
    )
    # Trying each of them at every letter would take most of a check's time.
    could_start = r"(?=\d|\b\w+\.? ?\d|^[ #])"
    return worded(f"{could_start}(?:{'|'.join(patterns)})", re.MULTILINE)


def plain(text: str) -> str:
    """In lower case, with no Markdown and with one way of writing a minus."""
    lowered = unicodedata.normalize("NFKC", text.replace("º", "°")).lower()
    unmarked = re.sub(r"[*_`]", "", lowered).translate(str.maketrans("−–—‑", "----"))
    return worded(r"<minus>(?=\d)").sub("-", unmarked)


def figures_in(text: str) -> Iterator[Figure]:
    masked = _not_weather().sub(lambda match: "~" * len(match[0]), plain(text))
    for match in worded(_FIGURE).finditer(masked):
        scales = next((each for number, each in enumerate(_UNITS.values()) if match[f"unit{number}"]), ())
        start, end = span = match.span()
        around = f"{masked[max(0, start - 30) : start]}§{masked[end : end + 30]}"
        for written in filter(None, (match["first"], match["number"])):
            digits = re.sub(r",(?=\d{3}\b)", "", written).replace(",", ".")
            digits = f"-{digits.lstrip('-')}" if worded(" <below_zero>").match(masked, end) else digits
            step = 10.0 ** -len(digits.partition(".")[2])
            if match["decade"]:  # "in the 70s" is 75, give or take 5
                yield Figure(match[0], float(digits) + 4.5, 10, (CELSIUS, FAHRENHEIT), around, span)
            else:
                yield Figure(match[0], float(digits), step, scales, around, span)
