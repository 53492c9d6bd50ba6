"""The one query: what a question, a model's tool call and a watch all say about the weather."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator

from weather_wire.limits import PLACES
from weather_wire.profiles import Name
from weather_wire.watches import Figure, Weekday

MeasureName = Literal[
    "temperature", "feels_like", "dew_point", "soil_temperature", "humidity",
    "rain", "rain_chance", "precipitation", "snow", "snow_depth", "freezing_level", "evapotranspiration",
    "wind", "gusts", "wind_direction", "pressure", "cloud", "sunshine", "visibility", "uv",
    "air_quality", "waves", "swell", "sea_temperature",
]  # fmt: skip
Extra = Literal["sun", "moon", "tides", "advice", "certainty"]
"""What can be shown, and is not a figure for each hour."""
CheckName = Literal[
    "rain", "heavy_rain", "umbrella", "wet", "dry", "snow", "storm", "hail", "fog", "ice", "sunny", "cloudy",
    "windy", "calm", "hot", "warm", "cold", "freezing", "frost", "humid", "dark", "coat", "sunscreen", "nice",
]  # fmt: skip
TemperatureUnit = Literal["C", "F"]
SpeedUnit = Literal["km/h", "mph", "m/s", "kn", "Bft"]
UnitName = Literal[TemperatureUnit, SpeedUnit, "mm", "cm", "in", "m", "ft", "km", "mi", "hPa", "inHg", "%"]
Compass = Literal["N", "NE", "E", "SE", "S", "SW", "W", "NW"]
HourRange = Annotated[str, Field(pattern=r"^([01]?\d|2[0-3]):[0-5]\d-([01]?\d|2[0-4]):[0-5]\d$")]
Ask = Literal[
    "tell", "whether", "next", "last", "which", "count",
    "total", "average", "highest", "lowest", "best", "degree_days", "compare",
]  # fmt: skip
Step = Literal["quarter_hour", "hour", "part", "day", "night", "month", "place"]


class UnitChoice(BaseModel, extra="forbid", frozen=True):
    """A unit for each quantity. One that is left out follows the preference, or else the country's custom."""

    temperature: TemperatureUnit | None = None
    wind: SpeedUnit | None = None
    rain: Literal["mm", "in"] | None = None
    clock: Literal[12, 24] | None = None


class Stop(BaseModel, extra="forbid", frozen=True):
    place: Name | None = None
    """None is the conversation's place, or else home."""
    when: Name | None = None
    """This stop's own period, in an itinerary."""
    elevation_m: Annotated[float | None, Field(ge=-500, le=9_000)] = None
    """Above sea level, for a mountain."""


class Condition(BaseModel, extra="forbid", frozen=True):
    """One test: a named check, limits on a measure, or the directions that the wind is from."""

    check: CheckName | None = None
    measure: MeasureName | None = None
    above: Figure = None
    below: Figure = None
    inclusive: bool = False
    """Whether the limits themselves pass, as in "at least 5 mm"."""
    unit: UnitName | None = None
    directions: tuple[Compass, ...] = ()
    negated: bool = False
    """As in "no frost", which must be so throughout."""
    throughout: bool | None = None
    """True for "stays under", and False for "goes under"."""
    hours: Annotated[int | None, Field(ge=1, le=384)] = None
    """It must hold for this many hours in a row, from the start of the window."""
    then: bool = False
    """Its hours start where those of the condition before it end."""

    @model_validator(mode="after")
    def _is_one_test(self) -> Self:
        has_limit = self.above is not None or self.below is not None
        if [bool(self.check), has_limit, bool(self.directions)].count(True) != 1:
            raise ValueError("give one of `check`, `above` or `below`, and `directions`")
        if has_limit and not self.measure:
            raise ValueError("a limit needs `measure`")
        return self


class Query(BaseModel, extra="forbid", frozen=True):
    stops: Annotated[tuple[Stop, ...], Field(max_length=PLACES)] = ()
    when: Name | None = None
    """The period of each stop that has none of its own, in English words or ISO dates."""
    weekdays: tuple[Weekday, ...] = ()
    times: tuple[HourRange, ...] = ()
    """Only these hours of each day, such as a commute's."""
    daylight: bool = False
    conditions: Annotated[tuple[Condition, ...], Field(max_length=10)] = ()
    """All of them must hold."""
    ask: Ask = "tell"
    by: Step | None = None
    """The rows that are shown, counted or chosen among."""
    measures: tuple[Literal[MeasureName, Extra], ...] = ()
    """What to show. The first is the one that is totalled, ranked or compared."""
    than: Name | None = None
    """For `compare`: another period, or "normal". Without it, the first stop is compared with the second."""
    direction: Literal["more", "less"] | None = None
    """For `compare`: what a yes means. "Is it colder?" is `less` of temperature."""
    base: Figure = None
    """For `degree_days`, in the temperature unit."""
    wind_height_m: Annotated[float | None, Field(gt=0, le=300)] = None
    """Above the ground, as for a crane."""
    units: UnitChoice = UnitChoice()
