"""The measures that an outlook has a field for, and how each is made from its hours."""

from typing import Literal, NamedTuple

from weather_units import Quantity
from weather_wire.query import MeasureName


class Measure(NamedTuple):
    field: str
    quantity: Quantity
    over_time: Literal["most", "least", "mean", "total"]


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
