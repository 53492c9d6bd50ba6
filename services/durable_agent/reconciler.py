"""Restarts the workflow of any job that Dapr has stopped running. The stored records are authoritative.

Dapr can lose a timer or a step, and the workflow then shows as running forever. So every replica scans the
open work every few seconds. A job has stalled when its record says that it is due, and no replica has run a
step of it for several passes. Counting passes instead of seconds ignores time when the machine was asleep or
Dapr was down, and does not need synchronised clocks.

Restarting a healthy job by mistake is safe, since every step may run twice anyway.
"""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any, Generic, TypeVar

from pydantic import BaseModel

from durable_agent.dapr.activity_log import ActivityLog
from durable_agent.dapr.workflows import Workflows
from durable_agent.errors import Outage
from durable_agent.process.metrics import Metrics
from durable_agent.store.open_work import Job, OpenWork
from durable_agent.store.sharded_index import SHARDS
from durable_agent.store.stall_counts import StallCount

log = logging.getLogger(__name__)

Input = TypeVar("Input", bound=BaseModel)

PASS_SECONDS = 5
# Forty seconds, which is longer than a workflow waits before it retries a step.
PASSES_UNTIL_STALLED = 9
# Most jobs finish within this many passes, and so never need a heartbeat write.
PASSES_UNTIL_RENEWED = 3
# A healthy job is seldom idle for this many passes, so a healthy stack stores no counts.
PASSES_UNTIL_STORED = 2
JOBS_AT_ONCE = 40
RESTARTS_AT_ONCE = 8
DEFER_BEYOND_SECONDS = 1_800
# At this many shards per pass, all deferred jobs are checked in about five minutes.
RECALLS_A_PASS = 4
RECALL_AHEAD_SECONDS = 900


@dataclass(frozen=True)
class JobKind(Generic[Input]):
    input: type[Input]
    due_times: Callable[[Sequence[Input]], Awaitable[Sequence[float | None]]]
    """Returns when each job next needs a step, or None if it is finished.

    A job is not checked again before that time. A time in the past must stay the same for as long as the job
    makes no progress.
    """
    queued_behind: Callable[[Input], Awaitable[Sequence[Job]]] | None = None
    """Returns the jobs that are not due until this one ends.

    They are restarted with it. Whatever stalled it may have stalled them too, and finding that out for one
    after another would multiply the delay.
    """


@dataclass
class _Observation:
    version: str
    due_at: float
    passes_due: int = 0
    has_run_here: bool = False


class Reconciler:
    def __init__(
        self,
        open_work: OpenWork,
        workflows: Workflows,
        activities: ActivityLog,
        kinds: Mapping[str, JobKind[Any]],
        metrics: Metrics,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._open_work = open_work
        self._workflows = workflows
        self._activities = activities
        self._kinds = kinds
        self._metrics = metrics
        self._clock = clock
        self._observed: dict[str, _Observation] = {}
        self._has_loaded_counts = False
        self._shards_to_recall = cycle(range(SHARDS))
        self._recalled_at = 0.0
        self._restart_slots = asyncio.Semaphore(RESTARTS_AT_ONCE)
        self.restarts: dict[str, asyncio.Task[None]] = {}

    async def run(self, can_run_workflows: Callable[[], Awaitable[bool]]) -> None:
        await asyncio.sleep(PASS_SECONDS)
        while True:
            # The interval includes the pass itself, so that a busy stack takes no longer to find a stall.
            one_pass = _logging_failure(self._pass_when_ready(can_run_workflows))
            await asyncio.gather(one_pass, asyncio.sleep(PASS_SECONDS))

    async def _pass_when_ready(self, can_run_workflows: Callable[[], Awaitable[bool]]) -> None:
        is_ready = await can_run_workflows()
        await self.make_pass(is_ready)
        if is_ready and not await self._open_work.is_complete():
            await self.adopt_unlisted()

    async def make_pass(self, is_dapr_ready: bool = True) -> None:
        if not self._has_loaded_counts:
            await _logging_failure(self._load_counts())
        await _logging_failure(self._open_work.remove_finished())
        await _logging_failure(self._recall_deferred())
        active, jobs = self._activities.take(), await self._open_work.jobs()
        self._observed = {job.instance: seen for job in jobs if (seen := self._observation_of(job))}
        counts = Counter(job.workflow for job in jobs)
        for name, kind in self._kinds.items():
            self._metrics.open_jobs.set(counts[name], {"workflow": name})
            unsure = [job for job in jobs if job.workflow == name and self._may_be_due(job)]
            for start in range(0, len(unsure), JOBS_AT_ONCE):
                await _logging_failure(self._observe(kind, unsure[start : start + JOBS_AT_ONCE]))
        if is_dapr_ready:
            due = [job for job in jobs if job.instance in self._observed and self._may_be_due(job)]
            await asyncio.gather(*(self._follow_up(job, job.instance in active) for job in due))
        await _logging_failure(self._save_counts())
        await self._defer_far_off(jobs)

    async def adopt_unlisted(self) -> None:
        """Indexes unfinished workflows from release 0.1.0, which has no index, by listing them from Dapr."""
        async for name, instance, argument in self._workflows.unfinished():
            if kind := self._kinds.get(name):
                await self._open_work.add(Job.of(name, instance, kind.input.model_validate_json(argument)))
        await self._open_work.mark_complete()

    async def _load_counts(self) -> None:
        for instance, count in (await self._open_work.stall_counts.load()).items():
            self._observed[instance] = _Observation(count.version, count.due_at, count.passes)
        self._has_loaded_counts = True

    async def _save_counts(self) -> None:
        counts = {
            instance: StallCount(version=seen.version, due_at=seen.due_at, passes=seen.passes_due)
            for instance, seen in self._observed.items()
            if seen.passes_due >= PASSES_UNTIL_STORED and not seen.has_run_here
        }
        await self._open_work.stall_counts.save(counts)

    async def _recall_deferred(self) -> None:
        """Reactivates deferred jobs that are nearly due, covering extra shards for any missed passes."""
        now = self._clock()
        passes = max(1, int((now - self._recalled_at) / PASS_SECONDS))
        shards = islice(self._shards_to_recall, min(SHARDS, passes * RECALLS_A_PASS))
        await asyncio.gather(*(self._open_work.recall(each, now + RECALL_AHEAD_SECONDS) for each in shards))
        self._recalled_at = now

    async def _defer_far_off(self, jobs: Sequence[Job]) -> None:
        due_times = ((job, seen.due_at) for job in jobs if (seen := self._observed.get(job.instance)))
        far_off = self._clock() + DEFER_BEYOND_SECONDS
        await self._open_work.defer((job, due_at) for job, due_at in due_times if due_at > far_off)

    def _observation_of(self, job: Job) -> _Observation | None:
        seen = self._observed.get(job.instance)
        return seen if seen and seen.version == job.version else None

    def _may_be_due(self, job: Job) -> bool:
        seen = self._observed.get(job.instance)
        return not seen or seen.due_at <= self._clock()

    async def _observe(self, kind: JobKind[Any], jobs: Sequence[Job]) -> None:
        due_times = await kind.due_times([kind.input.model_validate(job.input) for job in jobs])
        finished = []
        for job, due_at in zip(jobs, due_times, strict=True):
            seen = self._observed.pop(job.instance, None)
            if due_at is None:
                finished.append(job)
            else:
                is_unchanged = seen and seen.due_at == due_at
                self._observed[job.instance] = (is_unchanged and seen) or _Observation(job.version, due_at)
        await asyncio.gather(*map(self._open_work.remove, finished))

    async def _follow_up(self, job: Job, is_active_here: bool) -> None:
        seen = self._observed[job.instance]
        seen.passes_due += 1
        seen.has_run_here |= is_active_here
        if seen.has_run_here:
            if seen.passes_due >= PASSES_UNTIL_RENEWED:
                await self._open_work.renew(job)  # This resets the stall count on every replica.
        elif seen.passes_due >= PASSES_UNTIL_STALLED and job.instance not in self.restarts:
            # In the background, so that a slow restart does not hold up the renewal of healthy jobs.
            restart = _logging_failure(self._restart(job, seen))
            task = self.restarts[job.instance] = asyncio.create_task(restart)
            task.add_done_callback(lambda _: self.restarts.pop(job.instance))

    async def _restart(self, job: Job, seen: _Observation) -> None:
        async with self._restart_slots:
            if version := await self._open_work.renew(job):  # Only one replica wins this.
                # The count stands until the restart succeeds, so that the next pass retries one that fails.
                seen.version = version
                log.warning("The workflow %s has stalled, and is started again.", job.instance)
                behind = await self._queued_behind(job)
                await self._replace_workflow(job)
                seen.passes_due = 0
                for each in behind:
                    await self._replace_workflow(each)

    async def _queued_behind(self, job: Job) -> Sequence[Job]:
        kind = self._kinds[job.workflow]
        return await kind.queued_behind(kind.input.model_validate(job.input)) if kind.queued_behind else []

    async def _replace_workflow(self, job: Job) -> None:
        await self._workflows.restart(job.workflow, job.instance, job.input)
        self._metrics.workflow_restarts.add(1, {"workflow": job.workflow})


async def _logging_failure(work: Awaitable[None]) -> None:
    """The next pass tries again, and one bad record must not end the recovery of all others."""
    try:
        await work
    except Outage as outage:
        log.info("Recovery waits for the stack: %s", outage)
    except Exception:
        log.exception("Open work could not be reconciled")
