"""Open-Meteo's shapes, with its habits: one UTC offset for a whole reply, and amounts for the hour before."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cache, partial
from typing import Any

from weather_gazetteer import fold
from weather_sample.climate import Hour
from weather_sample.scene import Scene

MADE_UP_POSITION = {"latitude": 39.1234, "longitude": -105.4321}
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
    return _for_each_place(scene, _weather)


def air_quality(scene: Scene) -> object:
    def figures(hour: Hour, latitude: float, longitude: float) -> dict[str, float | None]:
        # Still air keeps its dirt, and pollen is known only for Europe.
        particles = round(max(2, 30 - hour.wind_kmh), 1)
        pollen = (
            max(0, round(3 * (hour.temperature_c - 10))) if latitude > 35 and -25 < longitude < 45 else None
        )
        indexes = {
            "european_aqi": round(2 * particles),
            "us_aqi": round(3.5 * particles),
            "uv_index": hour.uv_index,
        }
        return {"pm2_5": particles, "pm10": 2 * particles, "ozone": 50, "grass_pollen": pollen, **indexes}

    return _for_each_place(scene, partial(_series, figures))


def marine(scene: Scene) -> object:
    def figures(hour: Hour, *_: float) -> dict[str, float | None]:
        waves = {
            "wave_height": round(hour.wind_kmh / 20, 2),
            "swell_wave_height": round(hour.wind_kmh / 30, 2),
        }
        return {
            **waves,
            "wave_period": 6,
            "sea_surface_temperature": max(1, round(hour.temperature_c / 2 + 8, 1)),
        }

    return _for_each_place(scene, partial(_series, figures))


def search(scene: Scene) -> object:
    results = []
    name = scene.query["name"]
    towns = [match.town for match in scene.gazetteer.towns_named(name)] or scene.gazetteer.towns_starting(
        name
    )
    for town in towns[: int(scene.query.get("count", 10))]:
        areas = {"country": town.country_code, "admin1": town.region_code}
        named = {key: region.name for key, code in areas.items() if (region := scene.gazetteer.region(code))}
        own = {key: value for key, value in town._asdict().items() if key not in ("region_code", "fame")}
        results.append({**own, **named, "feature_code": "PPL"})
    results = results or [
        _made_up(each) for each in scene.switches.places if fold(each.partition(",")[0]) == fold(name)
    ]
    return {"results": results, "generationtime_ms": 0.1} if results else {"generationtime_ms": 0.1}


def _made_up(place: str) -> dict[str, Any]:
    name, _, region = place.partition(",")
    return {"name": name, "admin1": region.strip() or None, **MADE_UP_POSITION, "feature_code": "PPL"}


@dataclass(frozen=True)
class _Frame:
    """One place's days, by the UTC offset that it has now."""

    latitude: float
    longitude: float
    now: datetime
    days: list[date]

    @property
    def offset(self) -> int:
        return int((self.now.utcoffset() or timedelta()).total_seconds())

    @property
    def labels(self) -> list[str]:
        return [f"{day}T{hour:02}:00" for day in self.days for hour in range(24)]

    def hours(self, scene: Scene) -> list[Hour]:
        """From the hour before the first label. Over years, every sixth is enough."""
        midnight = datetime.combine(self.days[0], time(), UTC).timestamp() - self.offset
        stride = 6 if len(self.days) > 400 else 1
        at = cache(lambda step: scene.weather(self.latitude, self.longitude, midnight + 3600 * step))
        return [at(step // stride * stride) for step in range(-1, 24 * len(self.days))]


def _for_each_place(scene: Scene, sections: Callable[[Scene, _Frame], dict[str, Any]]) -> object:
    replies = []
    for pair in zip(scene.query["latitude"].split(","), scene.query["longitude"].split(","), strict=True):
        latitude, longitude = map(float, pair)
        if abs(latitude) > 90:
            raise ValueError(f"Latitude must be in range of -90 to 90°. Given: {latitude}.")
        now = scene.local_now(latitude, longitude)
        now = now if scene.query.get("timezone") else now.astimezone(UTC)
        frame = _Frame(latitude, longitude, now, _days(scene, now.date()))
        head = {"latitude": latitude, "longitude": longitude, "utc_offset_seconds": frame.offset}
        replies.append({**head, "timezone": str(now.tzinfo), **sections(scene, frame)})
    return replies if len(replies) > 1 else replies[0]


def _series(
    figures: Callable[[Hour, float, float], dict[str, float | None]], scene: Scene, frame: _Frame
) -> dict[str, Any]:
    rows = [figures(hour, frame.latitude, frame.longitude) for hour in frame.hours(scene)[1:]]
    return {
        "hourly": {
            "time": frame.labels,
            **{name: [row.get(name) for row in rows] for name in _asked(scene, "hourly")},
        }
    }


def _weather(scene: Scene, frame: _Frame) -> dict[str, Any]:
    hours, now, days = frame.hours(scene), frame.now, frame.days
    reply: dict[str, Any] = {}
    if names := _asked(scene, "current"):
        present = scene.weather(frame.latitude, frame.longitude, scene.now)
        figures = {name: getattr(present, _HOURLY[name][0]) for name in names}
        reply["current"] = {
            "time": f"{now:%Y-%m-%dT%H}:{now.minute // 15 * 15:02}",
            "interval": 900,
            **figures,
        }
    if names := _asked(scene, "hourly"):
        reply["hourly"] = {"time": frame.labels, **{name: _column(hours, name) for name in names}}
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
