"""Figures that a question sets as limits: "above 30 degrees", "wind under 20 km/h", "between 10 and 20"."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from weather_agent.reader.tokens import Token

MEASURE_OF_CHECK = {
    **{"windy": "wind", "humid": "humidity", "cloudy": "cloud", "fog": "visibility", "sunscreen": "uv"},
    **{"rain": "rain", "umbrella": "rain", "snow": "snow"},
    **dict.fromkeys(("hot", "warm", "cold", "freezing", "frost"), "temperature"),
}
_IN_KMH = {"m/s": 3.6, **dict.fromkeys(("knots", "kt", "kts", "kn", "nudos"), 1.852)}
_MEASURE_OF_UNIT = {
    **dict.fromkeys(("km/h", "kmh", "kph", "mph", *_IN_KMH), "wind"),
    **dict.fromkeys(("c", "°c", "f", "°f", "°"), "temperature"),
    "cm": "snow",
    "mm": "rain",
}
_MEANS_MORE = ("warmer", "wetter", "windier")


class Limit(NamedTuple):
    side: Literal["above", "below"]
    value: float
    measure: str
    position: int


def find_limits(tokens: Sequence[Token]) -> Iterator[Limit]:
    said = [
        (position, token) for position, token in enumerate(tokens) if token.value or token.role != "limits"
    ]
    for index, (position, token) in enumerate(said):
        if token.role != "number" or not token.value:
            continue
        before = [
            each
            for _, each in said[max(0, index - 4) : index]
            if each.role not in ("weak_leads", "determiners")
        ]
        sign = -1 if before and before[-1].role == "minus" and before.pop() else 1
        if side := _side(before, tokens[position + 1 : position + 3]):
            # In "between 10 and 20 degrees", the unit stands after the second figure.
            last = position + 2 * (before[-1].role == "place_leads")
            size = next((_IN_KMH.get(each.key, 1) for each in tokens[last + 1 : last + 2]), 1)
            yield Limit(side, round(sign * size * float(token.value), 2), _measure(tokens, last), position)


def _side(before: list[Token], after: Sequence[Token]) -> Literal["above", "below"] | None:
    roles = [each.role for each in before]
    if roles[-1:] == ["limits"]:
        return "above" if before[-1].value == "above" else "below"
    if roles[-2:] == ["comparatives", "than"]:
        return "above" if before[-2].value in _MEANS_MORE else "below"
    if roles[-1:] == ["place_leads"] and [each.role for each in after] == ["place_joins", "number"]:
        return "above"
    return "below" if roles[-3:] == ["place_leads", "number", "place_joins"] else None


def _measure(tokens: Sequence[Token], position: int) -> str:
    """By the unit after the figure, or else the nearest word for something measured."""
    unit = next((_MEASURE_OF_UNIT.get(each.key) for each in tokens[position + 1 : position + 2]), None)
    nearest_first = [*tokens[position + 1 : position + 2], *reversed(tokens[:position]), *tokens[position:]]
    named = (
        each.value if each.role in ("measures", "weak_measures") else MEASURE_OF_CHECK.get(each.value or "")
        for each in nearest_first
    )
    nearest = next(filter(None, named), None)
    return (
        nearest if nearest and (not unit or (unit, nearest) == ("wind", "gusts")) else unit or "temperature"
    )
