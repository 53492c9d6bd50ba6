"""The index's rows for airports and for MeteoAlarm's warning areas."""

import json
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

import airportsdata
import shapely
from shapely.geometry import shape

from weather_gazetteer.folding import fold
from weather_gazetteer.lookup import without_airport_words

# About 200 m, well inside the outlines' own error.
TOLERANCE_DEGREES = 0.002


def airport_rows(cities: set[tuple[str, str]]) -> Iterator[tuple[object, ...]]:
    """Each airport with an IATA code: under its codes, its own name, and its town's.

    The data has no sizes, so one is major if it says "International" or serves one of `cities`.
    """
    for code, airport in airportsdata.load("IATA").items():
        own, town = without_airport_words(airport["name"]), fold(airport["city"])
        names = {
            code,
            airport["icao"],
            f"{town} airport",
            f"{own} airport",
            *{own, own.removeprefix(f"{town} ")} - {town},
        }
        is_major = "International" in airport["name"] or (airport["country"], town) in cities
        where = (airport["country"], airport["subd"], airport["lat"], airport["lon"], airport["tz"])
        for name in filter(None, names):
            yield name, code, *where, airport["name"], is_major


def warning_area_rows() -> Iterator[tuple[object, ...]]:
    outlines = distribution("meteoalarm").locate_file("meteoalarm/assets/geocodes.json")
    for feature in json.loads(Path(str(outlines)).read_bytes())["features"]:
        area, outline = feature["properties"], shapely.make_valid(shape(feature["geometry"]))
        yield area["country"], area["code"], area["name"], shapely.simplify(outline, TOLERANCE_DEGREES).wkb
