"""Where every way in sets, lists, pauses and cancels watches."""

import asyncio
import logging
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from durable_agent import wire
from durable_agent.extensions import GO, NotFound, OpenWork, Outage, Workflows, raise_for
from durable_agent.wire import PAGE_ITEMS, ToolRequest
from weather_agent.watches.checks import Checks
from weather_agent.watches.news import FAILING_AFTER
from weather_agent.watches.overdue import is_overdue
from weather_agent.watches.records import PlaceInput, WatchRecord, place_key, watch_key
from weather_agent.watches.schedule import Schedule
from weather_agent.watches.store import Watches
from weather_common.languages import Language, language
from weather_wire.findings import Brief
from weather_wire.rules import Rule
from weather_wire.watches import Notice, Watch, WatchList, WatchStatus

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class WatchService:
    watches: Watches
    checks: Checks
    open_work: OpenWork
    workflows: Workflows

    async def add(self, rule: Rule, call: wire.Call) -> tuple[Watch, bool]:
        """The watch, checked once, and whether it is new. Raises ToolError for a rule that cannot be."""
        request = ToolRequest(arguments=rule.model_dump(exclude_none=True), call=call)
        brief = Brief.model_validate(raise_for(await self.checks.apps.run("prepare_watch", request)).data)
        watch_id, is_new = await self.watches.add(call.user, brief, self.checks.clock(), call.key or None)
        if not is_new and (await self.get(call.user, watch_id)).status == "paused":
            return await self.set_paused(call.user, watch_id, False), False
        return await self._set_going(call.user, watch_id), is_new

    async def get(self, user: str, watch_id: str) -> Watch:
        return _shown(await self._record(user, watch_id), await self.checks.schedule(), self.checks)

    async def newest(self, user: str, before: int | None = None, words: Language | None = None) -> WatchList:
        ids = [each for each in reversed(await self.watches.ids_of(user)) if not before or int(each) < before]
        schedule, page = await self.checks.schedule(), ids[:PAGE_ITEMS]
        found = await self.watches.read([watch_key(user, each) for each in page])
        return WatchList(
            watches=[_shown(each.record, schedule, self.checks) for each in found],
            next=page[-1] if ids[PAGE_ITEMS:] else None,
            notes=await self._notes(user, schedule, words or language()),
        )

    async def notes(self, user: str, words: Language) -> list[str]:
        return await self._notes(user, await self.checks.schedule(), words)

    async def set_paused(self, user: str, watch_id: str, is_paused: bool) -> Watch:
        def change(watch: WatchRecord) -> list[Notice]:
            if watch.is_paused and not is_paused:  # it is checked at once, and owes no briefing for the pause
                watch.checked_at, watch.briefed_until = None, self.checks.clock()
            watch.is_paused = is_paused
            return []

        await self.watches.change(watch_key(user, watch_id), change)
        return await (self.get if is_paused else self._set_going)(user, watch_id)

    async def cancel(self, user: str, watch_id: str) -> Watch:
        watch = await self._record(user, watch_id)
        if watch.unsent:
            await self.checks.sender.dispatch(watch)
        await self.watches.remove(user, watch_id)
        return _shown(watch, await self.checks.schedule(), self.checks)

    async def wake_all(self) -> None:
        """For start-up, since the interval between checks may have been changed."""
        while not self.checks.settings.ephemeral:
            try:
                for where, place in (await self.watches.places()).items():
                    await self._ensure_watched(PlaceInput(place=where, run=place.run), wake=True)
                return
            except Outage as outage:
                log.info("Watches wait for the stack: %s", outage)
                await asyncio.sleep(1)

    async def _set_going(self, user: str, watch_id: str) -> Watch:
        watch, schedule = await self._record(user, watch_id), await self.checks.schedule()
        if not (place := schedule.places.get(where := place_key(watch.brief.place))):
            return await self.get(user, watch_id)
        await self.checks.check([watch.key], schedule)
        # Other watches fall due when the place's workflow is to wake anyway.
        await self._ensure_watched(
            PlaceInput(place=where, run=place.run), wake=watch.brief.rule.kind == "briefing"
        )
        return await self.get(user, watch_id)

    async def _ensure_watched(self, watched: PlaceInput, wake: bool) -> None:
        job = watched.job()
        await self.open_work.add(job)
        await self.workflows.ensure_started(job.workflow, job.instance, job.input)
        if wake:
            await self.workflows.wake(watched.instance, GO)

    async def _record(self, user: str, watch_id: str) -> WatchRecord:
        if not (found := await self.watches.read([watch_key(user, watch_id)])):
            raise NotFound(f"There is no watch with the id {watch_id}.")
        return found[0].record

    async def _notes(self, user: str, schedule: Schedule, words: Language) -> list[str]:
        notes = await self.checks.sender.channels.notes(user, words)
        if (stretch := schedule.stretch_for(user)) > 1:
            notes.append(words.say("watch.stretched", minutes=round(schedule.seconds * stretch / 60)))
        if self.checks.settings.ephemeral:
            notes.append(words.say("watch.not_running", option=" --sample" * self.checks.settings.sample))
        return notes


def _status(watch: WatchRecord, schedule: Schedule, checks: Checks) -> WatchStatus:
    now, where = checks.clock(), place_key(watch.brief.place)
    if watch.is_paused:
        return "paused"
    if is_overdue(watch, schedule, now):
        return "overdue"
    if watch.misses >= FAILING_AFTER:
        return "failing"
    return (
        "overdue" if watch.brief.rule.kind == "alerts" and checks.warnings.is_late(where, now) else "active"
    )


def _shown(watch: WatchRecord, schedule: Schedule, checks: Checks) -> Watch:
    def local(moment: float | None) -> datetime | None:
        zone = ZoneInfo(watch.brief.place.timezone)
        return None if moment is None else datetime.fromtimestamp(round(moment, 3), zone)

    return Watch(
        id=watch.id,
        user=watch.user,
        text=watch.brief.text,
        rule=watch.brief.rule,
        place=watch.brief.place,
        status=_status(watch, schedule, checks),
        created_at=local(watch.created_at),
        ends_at=local(watch.ends_at),
        last_check=local(watch.checked_at),
        last_result=watch.result,
        next_check=local(schedule.due_at(watch)),
    )
