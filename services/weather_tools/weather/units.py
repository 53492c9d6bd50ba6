"""Conversions. Figures are metric everywhere, and are converted only on the way in and out."""

from typing import Literal, NamedTuple

from weather_wire.profiles import Units

Quantity = Literal[
    "temperature", "speed", "rain", "snow", "distance", "pressure", "height", "percent", "index"
]


class Unit(NamedTuple):
    symbol: str
    decimals: int = 0
    size: float = 1
    """One of these, in the metric unit."""
    zero: float = 0
    """What it reads where the metric unit reads 0."""

    def to_metric(self, value: float) -> float:
        return (value - self.zero) * self.size

    def from_metric(self, value: float) -> float:
        return value / self.size + self.zero


FAHRENHEIT = Unit("°F", 0, 5 / 9, 32)
MPH = Unit("mph", 0, 1.609344)
METRES_A_SECOND = Unit("m/s", 0, 3.6)
KNOTS = Unit("kn", 0, 1.852)

UNITS: dict[Units, dict[Quantity, Unit]] = {
    "metric": {
        "temperature": Unit("°C"),
        "speed": Unit("km/h"),
        "rain": Unit("mm", 1),
        "snow": Unit("cm", 1),
        "distance": Unit("km", 1),
        "pressure": Unit("hPa"),
        "height": Unit("m", 1),
        "percent": Unit("%"),
        "index": Unit(""),
    },
    "imperial": {
        "temperature": FAHRENHEIT,
        "speed": MPH,
        "rain": Unit("in", 2, 25.4),
        "snow": Unit("in", 1, 2.54),
        "distance": Unit("mi", 1, 1.609344),
        "pressure": Unit("inHg", 2, 33.86389),
        "height": Unit("ft", 1, 0.3048),
        "percent": Unit("%"),
        "index": Unit(""),
    },
}

_FAHRENHEIT_COUNTRIES = frozenset(
    {"US", "PR", "VI", "GU", "MP", "AS", "BS", "BZ", "KY", "PW", "FM", "MH", "LR"}
)


def customary_units(country_code: str | None) -> Units:
    return "imperial" if country_code in _FAHRENHEIT_COUNTRIES else "metric"
