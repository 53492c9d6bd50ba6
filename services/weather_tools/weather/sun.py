"""Sunrise and sunset, worked out rather than fetched."""

from collections.abc import Callable
from datetime import UTC, date, datetime
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from astral import Observer, sun

from weather_wire.questions import Place

# The sun's upper edge, lifted by the air.
_HORIZON_DEGREES = -0.833


class SunDay(NamedTuple):
    """Near the poles a day can lack either or both."""

    sunrise: datetime | None
    sunset: datetime | None
    is_up_at_noon: bool


def sun_on(place: Place, day: date) -> SunDay:
    observer, zone = Observer(place.latitude, place.longitude), ZoneInfo(place.timezone)

    def time_of(event: Callable[..., datetime]) -> datetime | None:
        try:
            return event(observer, day, zone)
        except ValueError:
            return None

    noon = sun.noon(observer, day, zone).timestamp()
    return SunDay(time_of(sun.sunrise), time_of(sun.sunset), is_daylight(place, noon))


def is_daylight(place: Place, timestamp: float) -> bool:
    return _is_sun_up(place.latitude, place.longitude, timestamp)


@lru_cache(maxsize=8192)
def _is_sun_up(latitude: float, longitude: float, timestamp: float) -> bool:
    observer, moment = Observer(latitude, longitude), datetime.fromtimestamp(timestamp, UTC)
    return sun.elevation(observer, moment, with_refraction=False) > _HORIZON_DEGREES
