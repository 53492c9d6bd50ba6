"""The places that a name could mean, and choosing among them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from weather_wire.questions import Area, Place, Source

# Below this lead, the likeliest namesake is not likely enough to answer for.
TOSS_UP = 4 / 3
MOST_CHOICES = 4
SAME_PLACE_KM = 10
NEARBY_KM = 300
# Enough to make London the one near Toronto, but not to make Paris the one near Dallas.
NEARBY_WEIGHT = 250
SAME_COUNTRY_WEIGHT = 10
# El Paso was once called Franklin, and must not win against a town that still is.
OTHER_NAME_WEIGHT = 0.015


class Candidate(NamedTuple):
    name: str
    region: str | None
    country: str | None
    country_code: str | None
    latitude: float
    longitude: float
    timezone: str | None
    population: int
    weight: float
    """How likely it is to be the one meant, with nothing else to go by."""
    area: Area | None = None
    """The country or region that was named, when this is only its chief town."""
    is_other_name: bool = False
    source: Source | None = None


def likeliest(candidates: Sequence[Candidate], surroundings: Sequence[Place]) -> list[Candidate]:
    """One candidate, or several when it is a toss-up."""
    weighed = sorted(((_weight(each, surroundings), each) for each in candidates), key=lambda pair: -pair[0])
    close: dict[object, Candidate] = {}
    for weight, candidate in weighed:
        is_listed_twice = any(kilometres(candidate, other) < SAME_PLACE_KM for other in close.values())
        if weight * TOSS_UP >= weighed[0][0] and not is_listed_twice:
            # Namesakes in one region would be offered in the same words, so the larger stands for both.
            close.setdefault((candidate.name, candidate.region, candidate.country), candidate)
    return list(close.values())[:MOST_CHOICES]


def _weight(candidate: Candidate, surroundings: Sequence[Place]) -> float:
    if candidate.is_other_name:
        return candidate.weight * OTHER_NAME_WEIGHT
    if any(kilometres(candidate, place) < NEARBY_KM for place in surroundings):
        return candidate.weight * NEARBY_WEIGHT
    if any(candidate.country_code == place.country_code for place in surroundings):
        return candidate.weight * SAME_COUNTRY_WEIGHT
    return candidate.weight


def kilometres(one: Candidate | Place, other: Candidate | Place) -> float:
    """As on a flat map, which is close enough for what is near."""
    east = (one.longitude - other.longitude + 180) % 360 - 180
    return 111.2 * math.hypot(one.latitude - other.latitude, east * math.cos(math.radians(one.latitude)))
