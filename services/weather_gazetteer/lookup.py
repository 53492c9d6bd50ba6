"""Questions that the index can answer."""

import math
import sqlite3
import threading
from pathlib import Path
from typing import Any, NamedTuple

from weather_gazetteer.folding import fold

WELL_KNOWN = 15_000
"""The population from which a town is also indexed under its names in other languages."""
_AIRPORT_WORDS = ("airport", "international", "intl", "regional", "municipal", "aeropuerto")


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


class Airport(NamedTuple):
    code: str
    country_code: str
    region: str
    latitude: float
    longitude: float
    timezone: str
    name: str
    is_major: bool


class WarningArea(NamedTuple):
    code: str
    name: str
    outline: bytes
    """As well-known binary."""


def without_airport_words(name: str) -> str:
    return " ".join(word for word in fold(name).split() if word not in _AIRPORT_WORDS)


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

    def towns_of(self, region: Region) -> list[Town]:
        rows = self._select("* FROM towns WHERE region_code = ?1 OR region_code GLOB ?1 || '.*'", region.code)
        return [Town(*row) for row in rows]

    def towns_starting(self, name: str) -> list[Town]:
        """Those whose own name goes on from these whole words."""
        rows = self._select(
            "towns.* FROM town_names JOIN towns ON id = town"
            " WHERE is_own AND town_names.name BETWEEN ?1 || ' ' AND ?1 || '!' ORDER BY fame DESC",
            fold(name),
        )
        return [Town(*row) for row in rows]

    def positions_in(self, region_code: str) -> list[tuple[float, float]]:
        """The longitude and latitude of each of its towns."""
        return self._select("longitude, latitude FROM towns WHERE region_code = ?", region_code)

    def airports_named(self, name: str) -> list[Airport]:
        """By a code in capitals, by its own name, or as a town's airport."""
        own = without_airport_words(name)
        as_a_towns = f"{own} airport" if own != fold(name) else own
        rows = self._select("* FROM airports WHERE name IN (?, ?, ?)", name, own, as_a_towns)
        return list({row[1]: Airport(*row[1:]) for row in rows}.values())

    def names_like(self, name: str) -> list[str]:
        """The names of well-known towns and of regions that have its first letter and about its length."""
        folded = fold(name)
        rows = self._select(
            "name FROM (SELECT name FROM region_names UNION ALL SELECT town_names.name FROM town_names"
            " JOIN towns ON id = town WHERE is_own AND population >= ?3)"
            " WHERE name >= ?1 AND name < ?1 || char(1114111) AND abs(length(name) - ?2) <= 2",
            *(folded[:1], len(folded), WELL_KNOWN),
        )
        return [found for (found,) in rows]

    def warning_areas(self, country_code: str) -> list[WarningArea]:
        rows = self._select("code, name, outline FROM warning_areas WHERE country_code = ?", country_code)
        return [WarningArea(*row) for row in rows]

    def close(self) -> None:
        with self._one_at_a_time:
            self._db.close()

    def _select(self, query: str, *parameters: object) -> list[Any]:
        with self._one_at_a_time:
            return self._db.execute(f"SELECT {query}", parameters).fetchall()
