"""Works out whether one of MeteoAlarm's areas holds a place.

A feed gives an area as a polygon, as an EMMA id, or under some other code. The gazetteer has nearly all
EMMA outlines. Another code is matched by the area's name, and what is still missing is fetched, once, from
the FOSS Public Alert Server's copy of MeteoAlarm's outlines.
"""

import re

import shapely
from pydantic_core import from_json

from weather_gazetteer import Gazetteer, fold
from weather_tools.alerts.geometry import Footprint, Outline, from_geojson
from weather_tools.alerts.meteoalarm_feed import Area, Code
from weather_tools.fetching.endpoint import DAY, Endpoint, Fetcher
from weather_tools.fetching.errors import Service, SourceError
from weather_wire.questions import Place

_OUTLINES = (
    "https://raw.githubusercontent.com/KDE/foss-public-alert-server/d4fbb6a5cd86f9e366fa8ba4c95c111acfbcba62"
    "/foss_public_alert_server/alertHandler/data"
)
_KINDS_OF_CODE = ("EMMA_ID", "NUTS3", "NUTS2", "FIPS")
# The outlines are coarse, and miss some coastal towns by a little.
OUTLINE_MARGIN = 0.1
SEA_MARGIN = 0.03
# A coastal flood warning is drawn as a strip of sea, which a town centre is not in.
COASTAL_MARGIN = 0.1


def parse_outline(body: bytes) -> str | Outline:
    """An alias is a symbolic link, which GitHub serves as the path that it points to."""
    if alias := re.fullmatch(rb"\.\./EMMA_ID/(\w+)\.geojson\s*", body):
        return alias[1].decode()
    return from_geojson(from_json(body)["geometry"])


_OUTLINE = Endpoint(Service("GitHub", "https://github.com/"), parse_outline, 30 * DAY, is_immutable=True)


class AreaMatcher:
    """For one place."""

    def __init__(self, gazetteer: Gazetteer, place: Place, footprint: Footprint) -> None:
        self._footprint = footprint
        areas = gazetteer.warning_areas(place.country_code or "")
        self._known = {area.code for area in areas}
        self._by_name = {_plain(area.name): area.code for area in areas}
        outlines = {area.code: shapely.from_wkb(area.outline) for area in areas}
        self._holding = {
            code
            for code, outline in outlines.items()
            if footprint.touches(outline, SEA_MARGIN * _is_sea(code))
        }
        on_land = {
            code: shapely.distance(outline, footprint.points)
            for code, outline in outlines.items()
            if not _is_sea(code)
        }
        nearest = min(on_land, key=on_land.__getitem__, default=None)
        self._is_located = nearest is not None and on_land[nearest] <= OUTLINE_MARGIN
        if nearest and self._is_located:
            self._holding.add(nearest)

    def holds(self, fetcher: Fetcher, area: Area, is_coastal: bool) -> bool | None:
        """None if that cannot be told."""
        if area.polygon:
            return self._is_in_polygons(area, COASTAL_MARGIN * is_coastal)
        kinds = ([code for code in area.geocode if code.valueName == kind] for kind in _KINDS_OF_CODE)
        codes = next(filter(None, kinds), [])
        is_one_by_another_code = len(codes) <= 1 and not any(code.valueName == "EMMA_ID" for code in codes)
        if is_one_by_another_code and (named := self._by_name.get(_plain(area.areaDesc))):
            return self._is_in(named)
        answers = [self._is_in_coded(fetcher, code) for code in codes]
        return True if True in answers else None if None in answers or not answers else False

    def _is_in(self, emma_id: str) -> bool | None:
        return emma_id in self._holding or (False if self._is_located and emma_id in self._known else None)

    def _is_in_coded(self, fetcher: Fetcher, code: Code) -> bool | None:
        if code.valueName == "EMMA_ID" and code.value in self._known:
            return self._is_in(code.value)
        if not code.value.isalnum():
            return None
        try:
            found = fetcher.get(_OUTLINE, f"{_OUTLINES}/{code.valueName}/{code.value}.geojson").value
        except SourceError:
            return None
        return self._is_in(found) if isinstance(found, str) else self._footprint.touches(found)

    def _is_in_polygons(self, area: Area, margin: float) -> bool | None:
        try:
            return any(self._footprint.touches(each, margin) for each in area.outlines)
        except (ValueError, shapely.errors.ShapelyError):
            return None


def _is_sea(emma_id: str) -> bool:
    """Sea areas are numbered from 800."""
    return len(emma_id) == 5 and emma_id[2] == "8"


def _plain(name: str) -> str:
    return fold(name).removeprefix("county ")
