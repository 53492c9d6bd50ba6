"""Open-Meteo's replies, read into our own types."""

from collections.abc import Iterator
from datetime import UTC, date, datetime
from typing import Any

from pydantic import BaseModel

from weather_common.units import (
    FAHRENHEIT,
    FEET,
    FEET_OF_DISTANCE,
    INCHES,
    INCHES_OF_SNOW,
    KNOTS,
    METRES_A_SECOND,
    METRES_OF_DISTANCE,
    MPH,
)
from weather_tools.weather.readings import WET, Condition, Forecast, Outlook, Reading

HOURLY = {
    "weather_code": "condition",
    "temperature_2m": "temperature_c",
    "apparent_temperature": "feels_like_c",
    "relative_humidity_2m": "humidity_percent",
    "precipitation": "precipitation_mm",
    "precipitation_probability": "precipitation_chance_percent",
    "snowfall": "snowfall_cm",
    "wind_speed_10m": "wind_kmh",
    "wind_gusts_10m": "gusts_kmh",
    "wind_direction_10m": "wind_from_degrees",
    "cloud_cover": "cloud_percent",
    "uv_index": "uv_index",
    "visibility": "visibility_km",
    "pressure_msl": "pressure_hpa",
}
DAILY = {
    "weather_code": "condition",
    "temperature_2m_min": "low_c",
    "temperature_2m_max": "high_c",
    "precipitation_sum": "precipitation_mm",
    "precipitation_probability_max": "precipitation_chance_percent",
    "snowfall_sum": "snowfall_cm",
    "wind_speed_10m_max": "wind_kmh",
    "wind_gusts_10m_max": "gusts_kmh",
    "uv_index_max": "uv_index",
}
# Open-Meteo labels these with the end of their hour, and a Reading with the start.
_OF_THE_HOUR_BEFORE = ("precipitation_mm", "precipitation_chance_percent", "snowfall_cm", "gusts_kmh")

_WMO_CODES = {
    Condition.CLEAR: (0,),
    Condition.MOSTLY_CLEAR: (1,),
    Condition.PARTLY_CLOUDY: (2,),
    Condition.OVERCAST: (3,),
    Condition.FOG: (45, 48),
    Condition.DRIZZLE: (51, 53, 55),
    Condition.FREEZING_RAIN: (56, 57, 66, 67),
    Condition.RAIN: (61, 63),
    Condition.HEAVY_RAIN: (65, 82),
    Condition.SHOWERS: (80, 81),
    Condition.SNOW: (71, 73, 77, 85),
    Condition.HEAVY_SNOW: (75, 86),
    Condition.THUNDERSTORM: (95, 96, 99),
}
_CONDITIONS = {code: condition for condition, codes in _WMO_CODES.items() for code in codes}
# Metric is what is asked for, but each reply states its units, and a gateway may ask for others.
_UNITS = {"°F": FAHRENHEIT, "mp/h": MPH, "mph": MPH, "m/s": METRES_A_SECOND, "kn": KNOTS}
_UNITS_BY_FIELD = {
    ("precipitation_mm", "inch"): INCHES,
    ("snowfall_cm", "inch"): INCHES_OF_SNOW,
    ("wave_height_m", "ft"): FEET,
    ("swell_height_m", "ft"): FEET,
    ("visibility_km", "ft"): FEET_OF_DISTANCE,
    ("visibility_km", "m"): METRES_OF_DISTANCE,
    ("visibility_km", ""): METRES_OF_DISTANCE,
}


class Reply(BaseModel):
    """The shape that all of Open-Meteo's weather APIs share."""

    utc_offset_seconds: int
    current: dict[str, Any] = {}
    current_units: dict[str, str] = {}
    hourly: dict[str, list[Any]] = {}
    hourly_units: dict[str, str] = {}
    daily: dict[str, list[Any]] = {}
    daily_units: dict[str, str] = {}

    def timestamp(self, label: str) -> float:
        """Every label uses the offset in force at the time of asking, even past a clock change."""
        return datetime.fromisoformat(label).replace(tzinfo=UTC).timestamp() - self.utc_offset_seconds


def parse_forecast(body: bytes) -> Forecast:
    reply = Reply.model_validate_json(body)
    if not (reply.current or reply.hourly or reply.daily):
        raise ValueError("no weather in the reply")
    return Forecast(_current(reply), _hours(reply), dict(_days(reply)))


def _current(reply: Reply) -> Reading | None:
    if not reply.current:
        return None
    columns = converted({name: [value] for name, value in reply.current.items()}, reply.current_units, HOURLY)
    return Reading(reply.timestamp(reply.current["time"]), **{name: row[0] for name, row in columns.items()})


def _hours(reply: Reply) -> list[Reading]:
    times = [reply.timestamp(label) for label in reply.hourly.get("time", [])]
    columns = converted(reply.hourly, reply.hourly_units, HOURLY)
    for name in columns.keys() & _OF_THE_HOUR_BEFORE:
        columns[name] = [*columns[name][1:], None]
    if codes := columns.get("condition"):
        # A wet code is worked out from the amount beside it, so it moves with that amount.
        pairs = zip(codes, [*codes[1:], None], strict=True)
        columns["condition"] = [after if WET & {own, after} else own for own, after in pairs]
    unknown = [None] * len(times)
    rows = zip(times, *(columns.get(name, unknown) for name in Reading._fields[1:]), strict=True)
    return [Reading(*row) for row in rows]


def _days(reply: Reply) -> Iterator[tuple[date, Outlook]]:
    columns = converted(reply.daily, reply.daily_units, DAILY)
    for position, label in enumerate(reply.daily.get("time", [])):
        day = Outlook(**{name: column[position] for name, column in columns.items()})
        yield date.fromisoformat(label), day._replace(conditions=frozenset(filter(None, [day.condition])))


def converted(
    section: dict[str, list[Any]], units: dict[str, str], names: dict[str, str]
) -> dict[str, list[Any]]:
    return {
        field: _column(section[name], field, units.get(name, ""))
        for name, field in names.items()
        if name in section
    }


def _column(values: list[Any], field: str, symbol: str) -> list[Any]:
    if field == "condition":
        return [_CONDITIONS.get(code) for code in values]
    if unit := _UNITS_BY_FIELD.get((field, symbol)) or _UNITS.get(symbol):
        return [None if value is None else round(unit.to_metric(value), 2) for value in values]
    return [None if value is None else float(value) for value in values]
