"""Which of several places or days is the warmest, the driest, and so on."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from weather_wire.watches import MeasureName

PickName = Literal["warmest", "coldest", "driest", "wettest", "windiest", "calmest", "sunniest"]


class Pick(NamedTuple):
    measure: MeasureName
    field: str
    best: Callable[[list[float]], float]


PICKS: dict[PickName, Pick] = {
    "warmest": Pick("temperature", "high_c", max),
    "coldest": Pick("temperature", "low_c", min),
    "driest": Pick("rain", "precipitation_mm", min),
    "wettest": Pick("rain", "precipitation_mm", max),
    "windiest": Pick("wind", "wind_kmh", max),
    "calmest": Pick("wind", "wind_kmh", min),
    "sunniest": Pick("cloud", "cloud_percent", min),
}
