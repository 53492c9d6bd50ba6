"""The index of open work, through which jobs are found again although Dapr's state cannot be listed.

A job is added in the transaction that stores its record, so no record is ever without an entry. Nothing is
written here when a job ends: the reconciler removes finished jobs later, many at a time. The entries are
spread over many keys, so that transactions in one group commit seldom need the same key.

A job that is not due for a long time is deferred to a second set of keys, which are read only a few at a
time. Otherwise thousands of waiting jobs would be read on every pass, and rewritten with every new question.
"""

import secrets
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, Self

from pydantic import BaseModel, Field

from durable_agent.dapr.state import State, Stored, Write, retry_on_conflict
from durable_agent.store.locks import KeyedLocks
from durable_agent.store.records import Record, digest

SHARDS = 256
_IS_COMPLETE_KEY = "open-work-complete"


def _new_version() -> str:
    return secrets.token_hex(4)


class Job(BaseModel):
    """All that is needed to start the workflow for one piece of work. It holds keys, never users' text."""

    workflow: str
    instance: str
    input: dict[str, Any]
    version: str = Field(default_factory=_new_version)
    """Changes whenever the job is added again, restarted or seen to be running."""

    @classmethod
    def of(cls, workflow: str, instance: str, argument: BaseModel) -> Self:
        return cls(workflow=workflow, instance=instance, input=argument.model_dump(mode="json"))


class _Shard(Record):
    jobs: list[Job] = []


class _DeferredJob(BaseModel):
    job: Job
    due_at: float


class _DeferredShard(Record):
    jobs: dict[str, _DeferredJob] = {}


class OpenWork:
    def __init__(self, state: State) -> None:
        self._state = state
        self._locks = KeyedLocks()

    @asynccontextmanager
    async def adding(self, job: Job) -> AsyncIterator[Write]:
        """Yields the write that adds the job, for the caller to make in its own transaction.

        Add a job again whenever it becomes due sooner than it was, so that its due time is read again.
        """
        async with self._locked_shard(job) as (stored, _, others):
            yield _write(stored, [*others, job])

    async def add(self, job: Job) -> None:
        """For a job whose record is already stored."""

        async def attempt() -> None:
            async with self.adding(job) as write:
                await self._state.write([write])

        await retry_on_conflict(attempt)

    async def jobs(self) -> list[Job]:
        shards = await self._state.read([_shard_key(number) for number in range(SHARDS)])
        return [job for each in shards if each.value for job in _Shard.model_validate(each.value).jobs]

    async def all_jobs(self) -> list[Job]:
        """With the deferred ones. Both sets are read at once, so a job that moves between them is seen."""
        found = await self._state.read([key(n) for n in range(SHARDS) for key in (_shard_key, _deferred_key)])
        active = [job for each in found[::2] for job in _Shard.model_validate(each.value or {}).jobs]
        shards = (_DeferredShard.model_validate(each.value or {}) for each in found[1::2])
        deferred = [each.job for shard in shards for each in shard.jobs.values()]
        return list({job.instance: job for job in (*deferred, *active)}.values())

    async def renew(self, job: Job) -> bool:
        """Gives the job a new version. Of all who saw the same version, only one gets True."""
        return await self._replace(job, [job.model_copy(update={"version": _new_version()})])

    async def remove(self, job: Job) -> None:
        """Does nothing if the job has been added again since it was read."""
        await self._replace(job, [])

    async def defer(self, due_times: Iterable[tuple[Job, float]]) -> None:
        """Takes jobs out of `jobs` until `recall` finds them due, or until they are added again."""
        by_shard: dict[int, dict[str, _DeferredJob]] = defaultdict(dict)
        for job, due_at in due_times:
            by_shard[_shard_of(job)][job.version] = _DeferredJob(job=job, due_at=due_at)

        def move(wanted: dict[str, _DeferredJob], active: _Shard, deferred: _DeferredShard) -> None:
            deferred.jobs |= {
                job.instance: wanted[job.version] for job in active.jobs if job.version in wanted
            }
            active.jobs = [job for job in active.jobs if job.version not in wanted]

        for number, wanted in by_shard.items():
            await self._rearrange(number, partial(move, wanted))

    async def recall(self, shard: int, due_before: float) -> None:
        """Brings back one shard's deferred jobs that will soon be due."""

        def move(active: _Shard, deferred: _DeferredShard) -> None:
            due = [each.job for each in deferred.jobs.values() if each.due_at < due_before]
            listed = {job.instance for job in active.jobs}
            active.jobs += [job for job in due if job.instance not in listed]
            deferred.jobs = {key: each for key, each in deferred.jobs.items() if each.due_at >= due_before}

        await self._rearrange(shard, move)

    async def _rearrange(self, number: int, move: Callable[[_Shard, _DeferredShard], None]) -> None:
        async def attempt() -> None:
            stored, stored_deferred = await self._state.read([_shard_key(number), _deferred_key(number)])
            active = _Shard.model_validate(stored.value or {})
            deferred = _DeferredShard.model_validate(stored_deferred.value or {})
            before = len(active.jobs), len(deferred.jobs)
            move(active, deferred)
            if (len(active.jobs), len(deferred.jobs)) != before:
                await self._state.write(
                    [_write(stored, active.jobs), Write(stored_deferred, deferred if deferred.jobs else None)]
                )

        async with self._locks[_shard_key(number)]:
            await retry_on_conflict(attempt)

    async def is_complete(self) -> bool:
        """False until the work that release 0.1.0 left under way, with no index, has been added."""
        (stored,) = await self._state.read([_IS_COMPLETE_KEY])
        return bool(stored.value)

    async def mark_complete(self) -> None:
        await self._state.write([Write(Stored(_IS_COMPLETE_KEY), Record())])

    async def _replace(self, job: Job, replacement: list[Job]) -> bool:
        async def attempt() -> bool:
            async with self._locked_shard(job) as (stored, version, others):
                if version == job.version:
                    await self._state.write([_write(stored, [*others, *replacement])])
                return version == job.version

        return await retry_on_conflict(attempt)

    @asynccontextmanager
    async def _locked_shard(self, job: Job) -> AsyncIterator[tuple[Stored, str | None, list[Job]]]:
        """The job's shard as it is stored, the job's version there, and the shard's other jobs."""
        key = _shard_key(_shard_of(job))
        async with self._locks[key]:
            (stored,) = await self._state.read([key])
            jobs = {each.instance: each for each in _Shard.model_validate(stored.value or {}).jobs}
            listed = jobs.pop(job.instance, None)
            yield stored, listed.version if listed else None, list(jobs.values())


def _shard_of(job: Job) -> int:
    return int(digest(job.instance), 16) % SHARDS


def _shard_key(number: int) -> str:
    return f"open-work-{number}"


def _deferred_key(number: int) -> str:
    return f"deferred-work-{number}"


def _write(stored: Stored, jobs: list[Job]) -> Write:
    return Write(stored, _Shard(jobs=jobs) if jobs else None)
