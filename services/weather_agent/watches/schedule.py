"""When each watch is next due."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import get_args
from zoneinfo import ZoneInfo

from weather_agent.store.watch_records import WatchedPlace, WatchRecord, place_key
from weather_wire.findings import Brief
from weather_wire.watches import Weekday

DAY = 86_400
# The rest of a free service's allowance is left for questions and briefings.
WATCHES_SHARE = 0.7
BRIEFING_RETRY_SECONDS = 300


@dataclass(frozen=True)
class Schedule:
    seconds: float
    stretch: int
    places: Mapping[str, WatchedPlace]

    @classmethod
    def of(cls, seconds: float, may_stretch: bool, places: Mapping[str, WatchedPlace]) -> "Schedule":
        used_a_day = sum(each.allowance_used for each in places.values()) * DAY / seconds
        return cls(seconds, max(1, math.ceil(used_a_day / WATCHES_SHARE)) if may_stretch else 1, places)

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
        is_rationed = (
            watch.brief.rule.kind != "alerts" and where in self.places and self.places[where].allowance_used
        )
        every = self.seconds * (self.stretch if is_rationed and not watch.misses else 1)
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
