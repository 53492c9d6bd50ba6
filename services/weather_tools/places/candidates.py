"""The places that a name could mean."""

import math
from typing import NamedTuple

from durable_agent.wire import Source
from weather_gazetteer import SkiArea, Town
from weather_wire.questions import Area, Place

SAME_PLACE_KM = 10
KM_PER_DEGREE = 111.2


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
    """How likely it is to be the place meant, before context is taken into account."""
    area: Area | None = None
    """The country or region that was named, if this candidate is only the town that represents it."""
    is_other_name: bool = False
    source: Source | None = None
    county: str | None = None
    """The county that was named, when this is only the town that stands for it."""
    postcode: str | None = None
    is_landmark: bool = False
    is_a_guess: bool = False
    """Whether its name only resembles the one given, so that the user must confirm it."""
    summit_m: float | None = None

    @property
    def is_more_than_a_town(self) -> bool:
        return bool(self.area or self.county or self.postcode or self.is_landmark)


def kilometres(one: Candidate | Place | Town, other: Candidate | Place | Town | SkiArea) -> float:
    """Uses a flat-earth approximation, which is accurate enough over short distances."""
    east = (one.longitude - other.longitude + 180) % 360 - 180
    return KM_PER_DEGREE * math.hypot(
        one.latitude - other.latitude, east * math.cos(math.radians(one.latitude))
    )
