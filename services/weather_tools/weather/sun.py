"""Sunrise and sunset, worked out rather than fetched."""

from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

import ephem

from weather_tools.weather.sky import HORIZON, Event, observer_at, time_of
from weather_wire.questions import Place

_HALF_A_DAY = timedelta(hours=12, minutes=1)


class SunDay(NamedTuple):
    """Near the poles a day can lack either or both."""

    sunrise: datetime | None
    sunset: datetime | None
    is_up_at_noon: bool


@lru_cache(maxsize=2048)
def sun_on(place: Place, day: date) -> SunDay:
    """The rise before that day's noon and the set after it, even if that comes after midnight."""
    zone = ZoneInfo(place.timezone)
    at_midnight = observer_at(place.latitude, place.longitude, datetime.combine(day, time(), zone))
    noon = time_of("next_transit", ephem.Sun(), at_midnight, UTC)
    assert noon, "the sun crosses the meridian every day"

    def around_noon(event: Event) -> datetime | None:
        moment = time_of(event, ephem.Sun(), observer_at(place.latitude, place.longitude, noon), zone)
        return moment if moment and abs(moment - noon) < _HALF_A_DAY else None

    return SunDay(
        around_noon("previous_rising"), around_noon("next_setting"), is_daylight(place, noon.timestamp())
    )


def is_daylight(place: Place, timestamp: float) -> bool:
    return _is_sun_up(place.latitude, place.longitude, timestamp)


@lru_cache(maxsize=8192)
def _is_sun_up(latitude: float, longitude: float, timestamp: float) -> bool:
    sun = ephem.Sun(observer_at(latitude, longitude, datetime.fromtimestamp(timestamp, UTC)))
    return bool(sun.alt + sun.radius > HORIZON)
