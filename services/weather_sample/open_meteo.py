"""Open-Meteo's shapes, with its habits: one UTC offset for a whole reply, and amounts for the hour before."""

from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from typing import Any

from weather_sample.climate import Hour
from weather_sample.scene import Scene

_HOURLY = {
    "temperature_2m": ("temperature_c", "°C"),
    "apparent_temperature": ("feels_like_c", "°C"),
    "relative_humidity_2m": ("humidity_percent", "%"),
    "cloud_cover": ("cloud_percent", "%"),
    "precipitation": ("precipitation_mm", "mm"),
    "precipitation_probability": ("precipitation_chance_percent", "%"),
    "snowfall": ("snowfall_cm", "cm"),
    "wind_speed_10m": ("wind_kmh", "km/h"),
    "wind_gusts_10m": ("gusts_kmh", "km/h"),
    "wind_direction_10m": ("wind_from_degrees", "°"),
    "uv_index": ("uv_index", ""),
    "visibility": ("visibility_m", "m"),
    "pressure_msl": ("pressure_hpa", "hPa"),
    "weather_code": ("wmo_code", "wmo code"),
}
_OF_THE_HOUR_BEFORE = (
    "precipitation",
    "precipitation_probability",
    "snowfall",
    "wind_gusts_10m",
    "weather_code",
)
_OVER_A_DAY: dict[str, Callable[[list[float]], float]] = {
    "max": max,
    "min": min,
    "sum": lambda values: round(sum(values), 2),
    "mean": lambda values: round(sum(values) / len(values), 1),
}


def forecast(scene: Scene) -> object:
    positions = zip(scene.query["latitude"].split(","), scene.query["longitude"].split(","), strict=True)
    replies = [_one_place(scene, float(latitude), float(longitude)) for latitude, longitude in positions]
    return replies if len(replies) > 1 else replies[0]


def search(scene: Scene) -> object:
    results = []
    for town, _ in scene.gazetteer.towns_named(scene.query["name"])[: int(scene.query.get("count", 10))]:
        areas = {"country": town.country_code, "admin1": town.region_code}
        named = {key: region.name for key, code in areas.items() if (region := scene.gazetteer.region(code))}
        own = {key: value for key, value in town._asdict().items() if key not in ("region_code", "fame")}
        results.append({**own, **named, "feature_code": "PPL"})
    return {"results": results, "generationtime_ms": 0.1} if results else {"generationtime_ms": 0.1}


def _one_place(scene: Scene, latitude: float, longitude: float) -> dict[str, Any]:
    if abs(latitude) > 90:
        raise ValueError(f"Latitude must be in range of -90 to 90°. Given: {latitude}.")
    now = (
        scene.local_now(latitude, longitude)
        if scene.query.get("timezone")
        else datetime.fromtimestamp(scene.now, UTC)
    )
    offset = (now.utcoffset() or timedelta()).total_seconds()
    days = _days(scene, now.date())
    midnight = datetime.combine(days[0], datetime.min.time(), UTC).timestamp() - offset
    hours = [scene.weather(latitude, longitude, midnight + 3600 * step) for step in range(-1, 24 * len(days))]
    reply: dict[str, Any] = {
        "latitude": latitude,
        "longitude": longitude,
        "utc_offset_seconds": int(offset),
        "timezone": str(now.tzinfo),
    }
    if names := _asked(scene, "current"):
        present = scene.weather(latitude, longitude, scene.now)
        figures = {name: getattr(present, _HOURLY[name][0]) for name in names}
        reply["current"] = {
            "time": f"{now:%Y-%m-%dT%H}:{now.minute // 15 * 15:02}",
            "interval": 900,
            **figures,
        }
    if names := _asked(scene, "hourly"):
        labels = [f"{day}T{hour:02}:00" for day in days for hour in range(24)]
        reply["hourly"] = {"time": labels, **{name: _column(hours, name) for name in names}}
    if names := _asked(scene, "daily"):
        reply["daily"] = {"time": list(map(str, days)), **{name: _daily(hours, name) for name in names}}
    for section in reply.keys() & {"current", "hourly", "daily"}:
        reply[f"{section}_units"] = {name: _HOURLY[_base(name)][1] for name in _asked(scene, section)}
    return reply


def _days(scene: Scene, today: date) -> list[date]:
    if "start_date" in scene.query:
        first, last = (date.fromisoformat(scene.query[key]) for key in ("start_date", "end_date"))
    else:
        first = today - timedelta(days=int(scene.query.get("past_days", 0)))
        last = today + timedelta(days=int(scene.query.get("forecast_days", 7)) - 1)
    if last < first:
        raise ValueError("End-date must be larger or equals than start-date")
    return [first + timedelta(days=offset) for offset in range((last - first).days + 1)]


def _asked(scene: Scene, section: str) -> list[str]:
    return [name for name in scene.query.get(section, "").split(",") if name]


def _base(name: str) -> str:
    return name if name in _HOURLY else name.rpartition("_")[0]


def _column(hours: list[Hour], name: str) -> list[float]:
    return [
        getattr(hour, _HOURLY[name][0]) for hour in (hours[:-1] if name in _OF_THE_HOUR_BEFORE else hours[1:])
    ]


def _daily(hours: list[Hour], name: str) -> list[float]:
    column, combine = _column(hours, _base(name)), _OVER_A_DAY.get(name.rpartition("_")[2], max)
    return [combine(column[start : start + 24]) for start in range(0, len(column), 24)]
