"""Open-Meteo's place search."""

from typing import Any

from weather_gazetteer import fold
from weather_sample.scene import Scene

MADE_UP_POSITION = {"latitude": 39.1234, "longitude": -105.4321}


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
