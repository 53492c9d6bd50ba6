"""Questions that the index can answer."""

import math
import sqlite3
import threading
from pathlib import Path
from typing import Any, NamedTuple

from weather_gazetteer.folding import fold

WELL_KNOWN = 15_000
"""The population from which a town is also indexed under its names in other languages."""


class Town(NamedTuple):
    id: int
    name: str
    country_code: str
    region_code: str
    latitude: float
    longitude: float
    timezone: str
    population: int
    fame: int


class Match(NamedTuple):
    town: Town
    is_own_name: bool
    """False for a translation, a former name or a nickname."""


class Region(NamedTuple):
    """A country, such as FR, or a first-level part of one, such as US.TX."""

    code: str
    name: str
    population: int
    seat: int
    """The town that stands for it: a country's capital, a region's largest."""

    @property
    def is_country(self) -> bool:
        return "." not in self.code

    def holds(self, town: Town) -> bool:
        return self.code in (town.country_code, town.region_code)


class Gazetteer:
    def __init__(self, path: Path) -> None:
        self._db = sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True, check_same_thread=False)
        self._one_at_a_time = threading.Lock()

    def towns_named(self, name: str) -> list[Match]:
        rows = self._select(
            "towns.*, is_own FROM town_names JOIN towns ON id = town WHERE town_names.name = ?"
            " ORDER BY fame DESC",
            fold(name),
        )
        return [Match(Town(*row[:-1]), bool(row[-1])) for row in rows]

    def regions_named(self, name: str, *, or_coded: bool = False) -> list[Region]:
        rows = self._select(
            "regions.* FROM region_names JOIN regions ON code = region"
            " WHERE region_names.name = ? AND is_code <= ? ORDER BY population DESC",
            fold(name),
            or_coded,
        )
        return [Region(*row) for row in rows]

    def region(self, code: str) -> Region | None:
        return next((Region(*row) for row in self._select("* FROM regions WHERE code = ?", code)), None)

    def seat_of(self, region: Region) -> Town:
        return Town(*self._select("* FROM towns WHERE id = ?", region.seat)[0])

    def nearest_town(self, latitude: float, longitude: float, within_degrees: float) -> Town | None:
        narrowing = math.cos(math.radians(latitude)) ** 2
        rows = self._select(
            "*, (latitude - ?1) * (latitude - ?1) + (longitude - ?2) * (longitude - ?2) * ?3 AS distance"
            " FROM towns WHERE latitude BETWEEN ?1 - ?4 AND ?1 + ?4 AND distance <= ?4 * ?4"
            " ORDER BY distance LIMIT 1",
            *(latitude, longitude, narrowing, within_degrees),
        )
        return Town(*rows[0][:-1]) if rows else None

    def close(self) -> None:
        self._db.close()

    def _select(self, query: str, *parameters: object) -> list[Any]:
        with self._one_at_a_time:
            return self._db.execute(f"SELECT {query}", parameters).fetchall()
