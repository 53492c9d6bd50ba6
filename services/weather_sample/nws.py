"""The US National Weather Service's shapes. A grid cell is named after its own position."""

from weather_sample.scene import NotFound, Scene, iso

API = "https://api.weather.gov"
_LAYERS = {
    "temperature": ("temperature_c", "degC", 1),
    "apparentTemperature": ("feels_like_c", "degC", 1),
    "relativeHumidity": ("humidity_percent", "percent", 1),
    "skyCover": ("cloud_percent", "percent", 1),
    "windSpeed": ("wind_kmh", "km_h-1", 1),
    "windGust": ("gusts_kmh", "km_h-1", 1),
    "windDirection": ("wind_from_degrees", "degree_(angle)", 1),
    "visibility": ("visibility_m", "m", 1),
    "probabilityOfPrecipitation": ("precipitation_chance_percent", "percent", 1),
    "quantitativePrecipitation": ("precipitation_mm", "mm", 1),
    "snowfallAmount": ("snowfall_cm", "mm", 10),
}
_KINDS = {51: "drizzle", 61: "rain", 63: "rain", 73: "snow", 95: "thunderstorms"}


def points(scene: Scene, latitude: str, longitude: str) -> object:
    town = scene.gazetteer.nearest_town(float(latitude), float(longitude), 2)
    if not town or town.country_code not in ("US", "PR", "VI", "GU", "MP"):
        raise NotFound
    x, y = round((float(longitude) + 180) * 10_000), round((float(latitude) + 90) * 10_000)
    cell = f"{API}/gridpoints/SMP/{x},{y}"
    state = town.region_code.split(".")[1] if town.country_code == "US" else town.country_code
    zone = {"forecastZone": f"{API}/zones/forecast/{state}Z000"}
    return {"properties": {"forecastGridData": cell, "observationStations": f"{cell}/stations", **zone}}


def grid(scene: Scene, x: str, y: str) -> object:
    first = scene.now // 3600 * 3600 - 6 * 3600
    hours = {
        f"{iso(at)}/PT1H": scene.weather(*_position(x, y), at)
        for at in (first + 3600 * step for step in range(7 * 24))
    }
    layers = {
        name: {
            "uom": f"wmoUnit:{unit}",
            "values": [
                {"validTime": span, "value": getattr(hour, field) * scale} for span, hour in hours.items()
            ],
        }
        for name, (field, unit, scale) in _LAYERS.items()
    }
    kinds = [
        {
            "validTime": span,
            "value": [{"coverage": "likely", "weather": _KINDS.get(hour.wmo_code), "intensity": None}],
        }
        for span, hour in hours.items()
    ]
    return {"properties": {**layers, "weather": {"values": kinds}}}


def stations(_: Scene, x: str, y: str) -> object:
    distance = {"unitCode": "wmoUnit:m", "value": 1_000}
    return {"features": [{"properties": {"stationIdentifier": f"S{x}_{y}", "distance": distance}}]}


def observation(scene: Scene, x: str, y: str) -> object:
    hour = scene.weather(*_position(x, y), scene.now)
    names = {
        **_LAYERS,
        "windChill": _LAYERS["apparentTemperature"],
        "seaLevelPressure": ("pressure_hpa", "Pa", 100),
    }
    figures = {
        name: {"unitCode": f"wmoUnit:{unit}", "value": getattr(hour, field) * scale, "qualityControl": "V"}
        for name, (field, unit, scale) in names.items()
    }
    return {
        "properties": {
            "timestamp": iso(scene.now // 300 * 300),
            "textDescription": hour.words.title(),
            **figures,
        }
    }


def _position(x: str, y: str) -> tuple[float, float]:
    return int(y) / 10_000 - 90, int(x) / 10_000 - 180
