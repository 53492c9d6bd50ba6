"""Checks a place's watches with plain code. Any part of it may be repeated, or run twice at once."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial

from weather_agent.loop.tool_apps import ToolApps
from weather_agent.metrics import watch_checks
from weather_agent.store.watch_records import WatchRecord, place_key
from weather_agent.store.watches import Seen, Watches
from weather_agent.watches.courier import Courier
from weather_agent.watches.news import ended_unchecked, take_in
from weather_agent.watches.schedule import Schedule
from weather_agent.watches.workflows import Post
from weather_common.settings import Settings
from weather_wire.findings import Finding, Findings
from weather_wire.tools import Call, ToolRequest
from weather_wire.watches import Notice

log = logging.getLogger(__name__)

WATCHES_AT_ONCE = 200
# After an outage every place is due at once, and questions must still get through.
PLACES_AT_ONCE = 3
MISSED_SECONDS = 3_600


@dataclass(frozen=True)
class Checks:
    watches: Watches
    apps: ToolApps
    courier: Courier
    settings: Settings
    clock: Callable[[], float]
    _slots: asyncio.Semaphore = field(default_factory=partial(asyncio.Semaphore, PLACES_AT_ONCE))

    async def schedule(self) -> Schedule:
        is_default = "watch_seconds" not in self.settings.model_fields_set
        return Schedule.of(self.settings.watch_seconds, is_default, await self.watches.places())

    async def check_place(self, post: Post) -> float | None:
        """The seconds until it is next needed, or None once the place has no watches."""
        async with self._slots:
            place = await self.watches.place(post.place)
            if not place or place.run != post.run:
                return None
            schedule, times = await self.schedule(), []
            for start in range(0, len(place.watches), WATCHES_AT_ONCE):
                times += await self.check(place.watches[start : start + WATCHES_AT_ONCE], schedule)
        # Never longer than the interval, in case the `go` for a new briefing is lost.
        return max(0, min([schedule.seconds, *(each - self.clock() for each in times)]))

    async def check(self, keys: Sequence[str], schedule: Schedule) -> list[float]:
        """Does whatever is due for these watches of one place, and returns when each needs more."""
        if self.settings.is_for_the_occasion:
            return []
        now, found = self.clock(), await self.watches.read(keys)

        def is_due(watch: WatchRecord) -> bool:
            return not _has_ended(watch, now) and (schedule.due_at(watch) or now + 1) <= now

        def update(finding: Finding, watch: WatchRecord) -> list[Notice]:
            return take_in(watch, finding, now) if is_due(watch) else []

        def was_missed(watch: WatchRecord) -> bool:
            return (
                _has_ended(watch, now)
                and (schedule.due_at(watch) or now) < (watch.ends_at or 0) - MISSED_SECONDS
            )

        def own_up(watch: WatchRecord) -> list[Notice]:
            return ended_unchecked(watch, now) if was_missed(watch) else []

        due = [each for each in found if is_due(each.record)]
        findings = await self._findings(due, schedule, now) if due else []
        changes = [(seen, partial(update, finding)) for seen, finding in zip(due, findings, strict=True)]
        missed = [(seen, own_up) for seen in found if was_missed(seen.record)]
        checked = await self.watches.change_each([*changes, *missed])
        for has_data, count in Counter(each.has_data for each in findings).items():
            watch_checks.add(count, {"has_data": has_data})

        times: list[float] = []
        for watch in (
            {each.record.key: each.record for each in found} | {each.key: each for each in checked}
        ).values():
            if watch.unsent:
                await self.courier.dispatch(watch)
            if _has_ended(watch, now):
                await self.watches.remove(watch.user, watch.id)
            else:
                times += filter(None, [schedule.due_at(watch), watch.ends_at])
        return times

    async def _findings(self, due: list[Seen], schedule: Schedule, now: float) -> list[Finding]:
        keys = [each.record.brief.model_dump_json() for each in due]
        briefs = dict(zip(keys, (each.record.brief for each in due), strict=True))
        where = place_key(due[0].record.brief.place)
        call = Call(user="", key=where, asked_at=datetime.fromtimestamp(now, UTC))
        result = await self.apps.run(
            "check_watches", ToolRequest(arguments={"briefs": [*briefs.values()]}, call=call)
        )
        if result.error:
            log.warning("Could not check %s: %s", where, result.text)
            return [Finding(text=result.text, has_data=False)] * len(due)
        reply = Findings.model_validate(result.data)
        if where in schedule.places and reply.allowance_used > schedule.places[where].allowance_used:
            await self.watches.note_allowance(where, reply.allowance_used)
        by_brief = dict(zip(briefs, reply.findings, strict=True))
        return [by_brief[key] for key in keys]


def _has_ended(watch: WatchRecord, now: float) -> bool:
    return watch.ends_at is not None and watch.ends_at <= now
