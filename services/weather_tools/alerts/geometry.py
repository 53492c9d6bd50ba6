"""Whether a warning's outline reaches a place. Distances are in degrees, exact enough for margins."""

from typing import Any, NamedTuple

import shapely
from shapely.geometry import shape

from weather_gazetteer import Gazetteer
from weather_wire.questions import Place

Outline = shapely.Geometry


def from_geojson(geometry: dict[str, Any]) -> Outline:
    """Raises ValueError for what is no outline."""
    try:
        return shapely.make_valid(shape(geometry))
    except (shapely.errors.ShapelyError, LookupError, TypeError, AttributeError) as error:
        raise ValueError(f"not an outline: {error}") from None


def from_cap(polygon: str) -> Outline:
    """CAP writes latitude first."""
    degrees = [float(each) for each in polygon.replace(",", " ").split()]
    return shapely.make_valid(shapely.polygons(shapely.linearrings(degrees[1::2], degrees[::2])))


class Footprint(NamedTuple):
    points: Outline

    def touches(self, outline: Outline, margin: float = 0) -> bool:
        return bool(shapely.dwithin(outline, self.points, margin))


class Footprints:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer

    def of(self, place: Place) -> Footprint:
        """No outlines of regions are at hand, so a region is its towns."""
        towns = self._gazetteer.positions_in(place.area.code) if place.area else []
        return Footprint(shapely.MultiPoint([(place.longitude, place.latitude), *towns]))
