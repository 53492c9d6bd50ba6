"""The shapes of MET Norway's forecast and of wttr.in."""

from datetime import UTC, datetime, timedelta

from weather_sample.climate import Hour
from weather_sample.scene import Scene, iso

HOURLY_STEPS = 54
_SYMBOLS = {"clear": "clearsky_day", "mostly clear": "fair_day", "partly cloudy": "partlycloudy_day"}
_SYMBOLS |= {"overcast": "cloudy", "drizzle": "lightrain", "thunderstorm": "rainandthunder"}


def met_norway(scene: Scene) -> object:
    """Hourly at first, and then in steps of six hours."""
    position, first = (float(scene.query["lat"]), float(scene.query["lon"])), scene.now // 3600 * 3600
    series = []
    for step in (*range(HOURLY_STEPS), *range(HOURLY_STEPS, 9 * 24, 6)):
        hours = [scene.weather(*position, first + 3600 * (step + later)) for later in range(6)]
        instant = {
            "air_temperature": hours[0].temperature_c,
            "relative_humidity": hours[0].humidity_percent,
            "cloud_area_fraction": hours[0].cloud_percent,
            "wind_speed": round(hours[0].wind_kmh / 3.6, 1),
            "wind_from_direction": hours[0].wind_from_degrees,
        }
        spans = {
            "next_6_hours": _span(hours),
            **({"next_1_hours": _span(hours[:1])} if step < HOURLY_STEPS else {}),
        }
        series.append({"time": iso(first + 3600 * step), "data": {"instant": {"details": instant}, **spans}})
    return {"properties": {"timeseries": series}}


def _span(hours: list[Hour]) -> dict[str, object]:
    words = max(hours, key=lambda hour: hour.wmo_code).words
    amount = round(sum(hour.precipitation_mm for hour in hours), 1)
    return {
        "summary": {"symbol_code": _SYMBOLS.get(words, words)},
        "details": {"precipitation_amount": amount},
    }


def wttr(scene: Scene, latitude: str, longitude: str) -> object:
    position = float(latitude), float(longitude)
    midnight = scene.local_now(*position).replace(hour=0, minute=0, second=0, microsecond=0)
    days = []
    for day in (midnight + timedelta(days=offset) for offset in range(3)):
        hours = [scene.weather(*position, day.timestamp() + 3600 * hour) for hour in range(24)]
        steps = [
            {"time": str(100 * hour), **_in_strings(hours[hour : hour + 3], "tempC")}
            for hour in range(0, 24, 3)
        ]
        low, high = (f"{extreme(hour.temperature_c for hour in hours):.0f}" for extreme in (min, max))
        days.append({"date": f"{day:%Y-%m-%d}", "mintempC": low, "maxtempC": high, "hourly": steps})
    observed = {"observation_time": f"{datetime.fromtimestamp(scene.now, UTC):%I:%M %p}"}
    return {
        "current_condition": [observed | _in_strings([scene.weather(*position, scene.now)], "temp_C")],
        "weather": days,
    }


def _in_strings(hours: list[Hour], temperature_key: str) -> dict[str, object]:
    figures = {
        temperature_key: hours[0].temperature_c,
        "FeelsLikeC": hours[0].feels_like_c,
        "humidity": hours[0].humidity_percent,
        "windspeedKmph": hours[0].wind_kmh,
        "winddirDegree": hours[0].wind_from_degrees,
    }
    return {
        **{name: f"{value:.0f}" for name, value in figures.items()},
        "precipMM": f"{sum(hour.precipitation_mm for hour in hours):.1f}",
        "weatherDesc": [{"value": max(hours, key=lambda hour: hour.wmo_code).words.capitalize()}],
    }
