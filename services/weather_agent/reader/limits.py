"""Figures that a question sets as limits: "above 30 degrees", "wind under 20 km/h", "between 10 and 20"."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile, islice, takewhile
from typing import Literal, NamedTuple

from weather_agent.reader.tokens import Token
from weather_common.units import UNITS, Quantity, system_of, written_unit
from weather_wire.profiles import Units

MEASURE_OF_CHECK = {
    **{"windy": "wind", "humid": "humidity", "cloudy": "cloud", "fog": "visibility", "sunscreen": "uv"},
    **{"rain": "rain", "umbrella": "rain", "snow": "snow"},
    **dict.fromkeys(("hot", "warm", "cold", "freezing", "frost"), "temperature"),
}
_QUANTITY_OF: dict[str, Quantity] = {
    "temperature": "temperature",
    "wind": "speed",
    "gusts": "speed",
    "rain": "rain",
    "snow": "snow",
}
_ENDS_A_LIMIT = ("place_joins", "comma", "stop", "plain", "indirect", "when")
_MEANS_MORE = ("warmer", "wetter", "windier")


Side = Literal["above", "below"]


class Limit(NamedTuple):
    side: Side
    value: float
    measure: str
    position: int
    units: Units | None
    """Those that `value` is in, if the figure came with a unit."""

    def value_in(self, units: Units | None) -> float:
        if not (units and self.units) or units == self.units:
            return self.value
        own, other = (UNITS[each][_QUANTITY_OF[self.measure]] for each in (self.units, units))
        return round(other.from_metric(own.to_metric(self.value)), 2)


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
            yield _limit(side, sign * float(token.value), tokens, position, last)


def _limit(side: Side, value: float, tokens: Sequence[Token], position: int, last: int) -> Limit:
    after = dropwhile(lambda each: each.role == "measures", tokens[last + 1 : last + 3])  # "5 degrees F"
    symbol = next((each.value for each in islice(after, 1) if each.role == "units"), None)
    measure = _measure(tokens, last, symbol)
    if not (symbol and measure in _QUANTITY_OF and (unit := written_unit(symbol, _QUANTITY_OF[measure]))):
        return Limit(side, value, measure, position, None)
    units = system_of(symbol) or "metric"
    usual = UNITS[units][_QUANTITY_OF[measure]]
    return Limit(side, round(usual.from_metric(unit.to_metric(value)), 2), measure, position, units)


def _side(before: list[Token], after: Sequence[Token]) -> Side | None:
    roles = [each.role for each in before]
    if roles[-1:] == ["limits"]:
        return "above" if before[-1].value == "above" else "below"
    if roles[-2:] == ["comparatives", "than"]:
        return "above" if before[-2].value in _MEANS_MORE else "below"
    if roles[-1:] == ["place_leads"] and [each.role for each in after] == ["place_joins", "number"]:
        return "above"
    return "below" if roles[-3:] == ["place_leads", "number", "place_joins"] else None


def _measure(tokens: Sequence[Token], position: int, symbol: str | None) -> str:
    """The nearest word for something that is measured in that unit, or else the first thing that is."""
    fitting = [measure for measure, quantity in _QUANTITY_OF.items() if written_unit(symbol, quantity)]
    if symbol == "cm":
        fitting.reverse()
    # What follows the figure and its unit comes first, as in "2 inches of snow".
    own = takewhile(lambda each: each.role not in _ENDS_A_LIMIT, tokens[position + 1 : position + 4])
    named = (
        each.value if each.role in ("measures", "weak_measures") else MEASURE_OF_CHECK.get(each.value or "")
        for each in (*own, *reversed(tokens[:position]), *tokens[position:])
    )
    found = (each for each in named if each and (each in fitting or not fitting))
    return next(found, next(iter(fitting), "temperature"))
