"""The places that a name could mean, and choosing among them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from weather_wire.questions import Place

# Below this lead, the likeliest namesake is not likely enough to answer for.
TOSS_UP = 1.35
MOST_CHOICES = 4
NEARBY_KM = 300
# Enough to make Cambridge the one near Boston, but not to make Paris the one near Dallas.
NEARBY_WEIGHT = 30
SAME_COUNTRY_WEIGHT = 3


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
    stands_for: str | None = None
    """The country or region that was named, when this is only its chief town."""


def likeliest(candidates: Sequence[Candidate], surroundings: Sequence[Place]) -> list[Candidate]:
    """One candidate, or several when it is a toss-up."""
    weighed = sorted(((_weight(each, surroundings), each) for each in candidates), key=lambda pair: -pair[0])
    close: dict[object, Candidate] = {}
    for weight, candidate in weighed:
        is_listed_twice = any(kilometres(candidate, other) < 25 for other in close.values())
        if weight * TOSS_UP >= weighed[0][0] and not is_listed_twice:
            # Namesakes in one region would be offered in the same words, so the larger stands for both.
            close.setdefault((candidate.region, candidate.country), candidate)
    return list(close.values())[:MOST_CHOICES]


def _weight(candidate: Candidate, surroundings: Sequence[Place]) -> float:
    if any(kilometres(candidate, place) < NEARBY_KM for place in surroundings):
        return candidate.weight * NEARBY_WEIGHT
    if any(candidate.country_code == place.country_code for place in surroundings):
        return candidate.weight * SAME_COUNTRY_WEIGHT
    return candidate.weight


def kilometres(one: Candidate | Place, other: Candidate | Place) -> float:
    """As on a flat map, which is close enough for what is near."""
    east = (one.longitude - other.longitude + 180) % 360 - 180
    return 111.2 * math.hypot(one.latitude - other.latitude, east * math.cos(math.radians(one.latitude)))
