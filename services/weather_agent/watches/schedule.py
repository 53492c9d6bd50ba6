"""When each watch is next due."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from functools import cached_property
from typing import get_args
from zoneinfo import ZoneInfo

from weather_agent.watches.allowance import stretches
from weather_agent.watches.records import WatchedPlace, WatchRecord, place_key, user_tag
from weather_wire.findings import Brief
from weather_wire.query import Weekday

BRIEFING_RETRY_SECONDS = 300


@dataclass(frozen=True)
class Schedule:
    seconds: float
    may_stretch: bool
    places: Mapping[str, WatchedPlace]

    @cached_property
    def _stretches(self) -> dict[str, int]:
        return stretches(self.places, self.seconds) if self.may_stretch else {}

    def stretch_for(self, user: str) -> int:
        """The most intervals that any of the user's forecasts waits between two checks."""
        tag = user_tag(user)
        own = (n for where, n in self._stretches.items() if tag in self.places[where].watchers.forecast_users)
        return max(own, default=1)

    def due_at(self, watch: WatchRecord) -> float | None:
        if watch.is_paused:
            return None
        if watch.brief.rule.kind == "briefing":
            retry = (watch.checked_at or 0) + min(self.seconds, BRIEFING_RETRY_SECONDS) if watch.misses else 0
            return max(
                retry,
                next(t for t in _briefings(watch.brief, watch.briefed_until) if t > watch.briefed_until),
            )
        if watch.checked_at is None:
            return watch.created_at
        # All of a place's watches fall due together, so they share one fetch, and places fall due apart.
        where = place_key(watch.brief.place)
        # Warnings come from other services, and cannot wait.
        is_rationed = watch.brief.rule.kind != "alerts" and not watch.misses
        every = self.seconds * (self._stretches.get(where, 1) if is_rationed else 1)
        offset = int(where[-8:], 16) % 1_000_000 * 0.0864
        return offset + (math.floor((watch.checked_at - offset) / every + 1e-6) + 1) * every


def latest_briefing(brief: Brief, now: float) -> float:
    return max(each for each in _briefings(brief, now) if each <= now)


def _briefings(brief: Brief, around: float) -> Iterator[float]:
    """Its times a week either way, in order. One that a clock change skips comes an hour later."""
    zone = ZoneInfo(brief.place.timezone)
    hour, minute = map(int, (brief.rule.at or "").split(":"))
    today, week = datetime.fromtimestamp(around, zone).date(), get_args(Weekday)
    for day in (today + timedelta(days=offset) for offset in range(-8, 9)):
        if week[day.weekday()] in (brief.rule.days or week):
            yield datetime.combine(day, time(hour, minute), zone).timestamp()
