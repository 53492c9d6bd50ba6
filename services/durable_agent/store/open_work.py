"""The index of open work, through which jobs are found again although Dapr's state cannot be listed.

A job is added in the transaction that stores its record, so no record is ever without an entry. Nothing is
written here when a job ends: the reconciler removes finished jobs later, many at a time. The entries are
spread over many keys, so that transactions in one group commit seldom need the same key.
"""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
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

    async def renew(self, job: Job) -> bool:
        """Gives the job a new version. Of all who saw the same version, only one gets True."""
        return await self._replace(job, [job.model_copy(update={"version": _new_version()})])

    async def remove(self, job: Job) -> None:
        """Does nothing if the job has been added again since it was read."""
        await self._replace(job, [])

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
        key = _shard_key(int(digest(job.instance), 16) % SHARDS)
        async with self._locks[key]:
            (stored,) = await self._state.read([key])
            jobs = {each.instance: each for each in _Shard.model_validate(stored.value or {}).jobs}
            listed = jobs.pop(job.instance, None)
            yield stored, listed.version if listed else None, list(jobs.values())


def _shard_key(number: int) -> str:
    return f"open-work-{number}"


def _write(stored: Stored, jobs: list[Job]) -> Write:
    return Write(stored, _Shard(jobs=jobs) if jobs else None)
