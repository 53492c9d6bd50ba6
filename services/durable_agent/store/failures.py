"""The index of failed questions. An entry is written in the transaction that stores the failure."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Self

from pydantic import BaseModel

from durable_agent.dapr.state import State, Stored, Write, retry_on_conflict
from durable_agent.store.jobs import QuestionRef, question_ref
from durable_agent.store.locks import KeyedLocks
from durable_agent.store.records import Asked, Record, digest

SHARDS = 256
# The oldest entries give way, or a long outage of the model would make every failure a larger write.
ENTRIES_PER_SHARD = 100


class IndexEntry(BaseModel):
    """It holds only digests, so erasing a conversation need not touch it."""

    question: QuestionRef
    owner: str
    accepted_at: float

    @classmethod
    def of(cls, asked: Asked) -> Self:
        accepted_at = asked.accepted_at or asked.asked_at.timestamp()
        return cls(question=question_ref(asked), owner=digest(asked.user), accepted_at=accepted_at)


class _Shard(Record):
    entries: list[IndexEntry] = []


class FailureIndex:
    def __init__(self, state: State) -> None:
        self._state = state
        self._locks = KeyedLocks()

    @asynccontextmanager
    async def adding(self, asked: Asked) -> AsyncIterator[Write]:
        """Yields the write that adds the question, for the caller to make in its own transaction."""
        async with self._locked_shard(asked.key) as (stored, others):
            yield Write(stored, _Shard(entries=[*others, IndexEntry.of(asked)][-ENTRIES_PER_SHARD:]))

    async def remove(self, question_key: str) -> None:
        async def attempt() -> None:
            async with self._locked_shard(question_key) as (stored, others):
                await self._state.write([Write(stored, _Shard(entries=others) if others else None)])

        await retry_on_conflict(attempt)

    async def entries(self) -> list[IndexEntry]:
        shards = await self._state.read([_shard_key(number) for number in range(SHARDS)])
        return [entry for each in shards if each.value for entry in _Shard.model_validate(each.value).entries]

    @asynccontextmanager
    async def _locked_shard(self, question_key: str) -> AsyncIterator[tuple[Stored, list[IndexEntry]]]:
        """The question's shard as it is stored, and the entries of the other questions in it."""
        key = _shard_key(int(digest(question_key), 16) % SHARDS)
        async with self._locks[key]:
            (stored,) = await self._state.read([key])
            entries = _Shard.model_validate(stored.value or {}).entries
            yield stored, [each for each in entries if each.question.key != question_key]


def _shard_key(number: int) -> str:
    return f"failed-questions-{number}"
