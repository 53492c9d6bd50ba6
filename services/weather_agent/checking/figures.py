"""Finds the figures in a text, with their units, and leaves out dates, times and counts of days."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from weather_common.languages import languages


class Scale(NamedTuple):
    quantity: str
    size: float = 1
    """One of its units, in the quantity's first unit."""
    zero: float = 0


CELSIUS, FAHRENHEIT = Scale("temperature"), Scale("temperature", 5 / 9, 32)
# The first that matches. A unit that can be several things has them all.
_UNITS: dict[str, tuple[Scale, ...]] = {
    r"(?:°|degrees?|grados?|degrés?|grad)? ?(?:c|celsius|centigrade|centígrados)": (CELSIUS,),
    r"(?:°|degrees?|grados?|degrés?|grad)? ?(?:f|fahrenheit)": (FAHRENHEIT,),
    r"°|degrees?|grados?|degrés?|grad[io]?|度": (CELSIUS, FAHRENHEIT),
    r"km/?h|kph|kilomet\w+ (?:per|an) hour": (Scale("speed"),),
    r"mph|miles (?:per|an) hour": (Scale("speed", 1.609344),),
    r"m/s": (Scale("speed", 3.6),),
    r"kn|kt|knots?": (Scale("speed", 1.852),),
    r"%|per ?cent|por ciento": (Scale("percent"),),
    r"mm|millimet\w+|milímetros": (Scale("length"),),
    r"cm|centimet\w+|centímetros": (Scale("length", 10),),
    r"inhg": (Scale("pressure", 33.86389),),
    r"hpa|mbar|mb|millibars?": (Scale("pressure"),),
    r"inch(?:es)?|pulgadas?|in(?= *(?:[.,;:)]|$|of\b|in all|altogether|against\b))": (Scale("length", 25.4),),
    r"km|kilomet\w+": (Scale("length", 1e6),),
    r"mi|miles?": (Scale("length", 1_609_344),),
    r"m|metres?|meters?|metros?": (Scale("length", 1_000),),
    r"ft|feet|foot": (Scale("length", 304.8),),
}
_UNIT = "|".join(f"(?P<unit{number}>{pattern})" for number, pattern in enumerate(_UNITS))
_ANY_UNIT = f"(?:{'|'.join(_UNITS)})(?![a-z])"
_MINUS = re.compile(r"(?:minus |negative |(?<!al )menos |moins |零下)(?=\d)")
_BELOW_ZERO = re.compile(r" (?:below zero|bajo cero)")
_NUMBER = r"(?:(?<![a-z\d%°)])-)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:[.,]\d+)?)"
_FIGURE = re.compile(
    rf"(?<![a-z\d.])(?:(?P<first>{_NUMBER})(?: ?[-/至] ?| (?:to|and|a|y|à|et|bis|und) ))?"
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


def in_any_language(kind: str) -> str:
    """A pattern for one kind of the language files' `reply_words`."""
    return "|".join(each.reply_words[kind].replace(", ", "|") for each in languages())


@cache
def _not_weather() -> re.Pattern[str]:
    months = "|".join(
        f"{name[:3]}[a-zé]*" for each in languages() for name in map(str.lower, each.entry("time.months"))
    )
    counted = in_any_language("counted")
    day = r"\d\d?(?:st|nd|rd|th|er|\.)?"
    days = rf"{day}(?: ?(?:-|to|and|y|al) ?{day})?"
    patterns = (
        r"\d{4}-\d\d-\d\d|\b\d\d?[./]\d\d?[./]\d{2,4}|\b\d{5}\b(?! ?[a-z]{1,2}\b)",
        r"\b(?:19[4-9]|20\d)\d\b(?! ?(?:hpa|mb|m\b))",
        r"\b\d\d?(?:[:h]\d\d)?(?:(?: ?- ?| to | and )\d\d?(?::\d\d)?)? ?(?:[ap]\.?m\b|o'clock|uhr)",
        r"\b\d\d?(?::\d\d|h(?:\d\d)?)\b|\b\d\d?\.\d\d uhr",
        # "9/1" is a date, where "9/1 °C" and "85/70" are a high and a low.
        rf"(?<!-)\b(?:(?:0?\d|1[012])/[0-3]?\d|[0-3]?\d/(?:0?\d|1[012]))\b(?! ?{_ANY_UNIT})",
        rf"\b{days} (?:of |de )?(?:{months}|févr\w+|avril|mai|juin|juil\w+|août|déc\w+|märz|okt\w+|dez\w+)\b",
        rf"\b(?:{months})\.? {days}\b(?! ?(?:°|%|[.,]\d|degree|mm|km|mph))",
        r"\b\d\d?(?:st|nd|rd|th)\b|\d+ ?[年月日時时号월일시]",
        rf"\b\d+(?:(?:-| to | of )\d+)?[ -](?:(?!{_ANY_UNIT})\w+ )?(?:{counted})\b",
        r"pm ?(?:2[.,]5|10)|spf ?\d+|^[ #]*\d+[.)] ",
    )
    return re.compile("|".join(patterns), re.MULTILINE)


def figures_in(text: str) -> Iterator[Figure]:
    plain = unicodedata.normalize("NFKC", text.replace("º", "°")).lower()
    plain = re.sub(r"[*_`]", "", plain).translate(str.maketrans("−–—‑", "----"))
    plain = _not_weather().sub(" ~ ", _MINUS.sub("-", plain))
    for match in _FIGURE.finditer(plain):
        scales = next((each for number, each in enumerate(_UNITS.values()) if match[f"unit{number}"]), ())
        around = (
            f"{plain[max(0, match.start() - 30) : match.start()]}§{plain[match.end() : match.end() + 30]}"
        )
        for written in filter(None, (match["first"], match["number"])):
            digits = re.sub(r",(?=\d{3}\b)", "", written).replace(",", ".")
            digits = f"-{digits.lstrip('-')}" if _BELOW_ZERO.match(plain, match.end()) else digits
            step = 10.0 ** -len(digits.partition(".")[2])
            if match["decade"]:  # "in the 70s" is 75, give or take 5
                yield Figure(match[0], float(digits) + 4.5, 10, (CELSIUS, FAHRENHEIT), around)
            else:
                yield Figure(match[0], float(digits), step, scales, around)
