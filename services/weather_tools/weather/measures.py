"""The things that can be asked about, and where each stands in a reading and in an outlook."""

from typing import Literal, NamedTuple

from weather_common.units import Quantity
from weather_wire.query import MeasureName


class Measure(NamedTuple):
    field: str
    quantity: Quantity
    over_time: Literal["most", "least", "mean", "total"]

    @property
    def reading_fields(self) -> tuple[str, ...]:
        """What a reading must have for it, besides the temperature that every usable one has."""
        return () if self.quantity == "temperature" else (self.field,)


# Temperature is the exception: an outlook has both its low and its high.
MEASURES: dict[MeasureName, Measure] = {
    "temperature": Measure("high_c", "temperature", "most"),
    "rain": Measure("precipitation_mm", "rain", "total"),
    "snow": Measure("snowfall_cm", "snow", "total"),
    "wind": Measure("wind_kmh", "speed", "most"),
    "gusts": Measure("gusts_kmh", "speed", "most"),
    "humidity": Measure("humidity_percent", "percent", "mean"),
    "uv": Measure("uv_index", "index", "most"),
    "cloud": Measure("cloud_percent", "percent", "mean"),
    "visibility": Measure("visibility_km", "distance", "least"),
    "pressure": Measure("pressure_hpa", "pressure", "mean"),
}
