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
from weather_wire.findings import WatchSpec
from weather_wire.query import Weekday

BRIEFING_RETRY_SECONDS = 300
HOUR, DAY = 3_600, 86_400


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
            return watch.paused_until
        if watch.spec.rule.kind == "briefing":
            retry = (watch.checked_at or 0) + min(self.seconds, BRIEFING_RETRY_SECONDS) if watch.misses else 0
            return max(retry, next_time_to_tell(watch.spec, watch.briefed_until))
        if watch.checked_at is None:
            return watch.created_at
        regular = self._next_interval(watch, watch.checked_at)
        return (
            min(regular, next_time_to_tell(watch.spec, watch.checked_at)) if watch.spec.rule.at else regular
        )

    def _next_interval(self, watch: WatchRecord, checked_at: float) -> float:
        # All of a place's watches fall due together, so they share one fetch, and places fall due apart.
        where = place_key(watch.spec.place)
        # Warnings come from other services, and cannot wait.
        is_rationed = watch.spec.rule.kind != "alerts" and not watch.misses
        every = self.seconds * (self._stretches.get(where, 1) if is_rationed else 1)
        offset = int(where[-8:], 16) % 1_000_000 * 0.0864
        return offset + (math.floor((checked_at - offset) / every + 1e-6) + 1) * every


def horizon_of(watch: WatchRecord, now: float) -> float | None:
    """For a watch with a time to tell: an event that starts later than this waits for a later such time.

    Between two of those times it is still checked, so a frost that is first forecast at 22:00 is told then.
    """
    spec, rule = watch.spec, watch.spec.rule
    if rule.action and rule.ahead_hours and not rule.at:  # It acts shortly before, even in a long period.
        return now + rule.ahead_hours * HOUR
    if not rule.at or rule.kind == "briefing":
        return None
    if spec.periods:
        start = spec.periods[0].start.timestamp()
        release = max(last_time_to_tell(spec, start), next_time_to_tell(spec, watch.created_at))
        return release if now < release < (watch.ends_at or 0) else None
    last, coming = last_time_to_tell(spec, now), next_time_to_tell(spec, now)
    if rule.ahead_hours:
        return last + rule.ahead_hours * HOUR
    # "Every weekday at 7" is about that day, unless the rule names the days whose weather it is about.
    return coming if rule.weekdays or coming - last <= DAY + HOUR else last + DAY


def last_time_to_tell(spec: WatchSpec, now: float) -> float:
    return max(each for each in _times_to_tell(spec, now) if each <= now)


def next_time_to_tell(spec: WatchSpec, after: float) -> float:
    if spec.rule.kind == "briefing" and spec.periods:  # one that is set for later days waits for them
        after = max(after, spec.periods[0].start.timestamp() - 1)
    return next(each for each in _times_to_tell(spec, after) if each > after)


def _times_to_tell(spec: WatchSpec, around: float) -> Iterator[float]:
    """Its times a week either way, in order. One that a clock change skips comes an hour later."""
    zone = ZoneInfo(spec.place.timezone)
    hour, minute = map(int, (spec.rule.at or "").split(":"))
    today, week = datetime.fromtimestamp(around, zone).date(), get_args(Weekday)
    for day in (today + timedelta(days=offset) for offset in range(-8, 9)):
        if week[day.weekday()] in (spec.rule.days_to_tell or week):
            yield datetime.combine(day, time(hour, minute), zone).timestamp()
