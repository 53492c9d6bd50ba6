"""Reads and all-or-nothing writes under ETags.

This uses the sidecar's own API because the SDK's transaction cannot say "only if the key is new".

A cancelled query can make Dapr's SQL stores return wrong data without an error. They report the query's
remaining keys as missing. SQLite's driver can also leave the query open, and its pooled connection then
shows that moment's data to every later read. The end mark detects both. It is a key that sorts last, which
every write increments and every read asks for.
"""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple, Protocol, TypeVar

from pydantic import BaseModel
from tenacity import retry, retry_if_exception_type, stop_after_attempt, wait_random_exponential

from durable_agent.dapr.sidecar import Sidecar
from durable_agent.errors import Outage

STORE = "statestore"
ATTEMPTS = 8
# Some of Dapr's stores allow at most 100 keys in a transaction, and one is the end mark.
MOST_KEYS = 99
END_MARK = "zz-end-mark"
_END_MARK_SECONDS = 3_600
# SQLITE_BUSY_SNAPSHOT. Dapr locks before it reads, so only a connection that is stuck in the past gives this.
_STUCK_CONNECTION = b"database is locked (517)"

Result = TypeVar("Result")


class Stored(NamedTuple):
    """A key as it was read. `value` and `etag` are None where there was nothing."""

    key: str
    value: Any = None
    etag: str | None = None


class Write(NamedTuple):
    """A new value for a key, to be refused if the key has changed since it was read."""

    seen: Stored
    value: BaseModel | None
    """None deletes it."""


class WriteRefused(Outage):
    """Usually an ETag conflict. Stores report conflicts differently, so only a new read can confirm it."""


class State(Protocol):
    async def read(self, keys: Sequence[str]) -> list[Stored]: ...

    async def write(self, writes: Sequence[Write]) -> None: ...

    async def write_temporary(self, values: Mapping[str, BaseModel], seconds: int) -> None:
        """Writes values that expire after `seconds`, without checking ETags."""


@retry(
    retry=retry_if_exception_type(WriteRefused),
    wait=wait_random_exponential(multiplier=0.005),
    stop=stop_after_attempt(ATTEMPTS),
    reraise=True,
)
async def retry_on_conflict(read_and_write: Callable[[], Awaitable[Result]]) -> Result:
    """Retries a read-modify-write, including its reads, when another writer causes a conflict."""
    return await read_and_write()


class DaprState:
    def __init__(self, sidecar: Sidecar) -> None:
        self._sidecar = sidecar
        # Each process has its own mark, so that replicas do not wait for one another's row lock.
        self._mark_key = f"{END_MARK}-{secrets.token_hex(4)}"
        self._marks = count(1)
        self._last_mark = 0
        # Writes go one at a time, so that the marks are stored in order.
        self._writing = asyncio.Lock()

    async def read(self, keys: Sequence[str]) -> list[Stored]:
        if not keys:
            return []
        if not (found := await self._read_if_current(keys)):
            await self._commit([])  # The mark may only be missing because it is new or has expired.
            found = await self._read_if_current(keys)
        if not found:
            raise Outage("The state store broke off a read, or gave outdated data.")
        return [found.get(key, Stored(key)) for key in keys]

    async def _read_if_current(self, keys: Sequence[str]) -> dict[str, Stored] | None:
        """None unless the read is complete, and shows every write that this process made before it."""
        expected = self._last_mark
        items = (await self._sidecar.call(f"state/{STORE}/bulk", {"keys": [*keys, self._mark_key]})).json()
        if errors := [item["error"] for item in items if item.get("error")]:
            raise Outage(f"The state store could not be read: {errors[0]}")
        rows = (Stored(item["key"], item.get("data"), item.get("etag")) for item in items)
        found = {each.key: each for each in rows if each.value is not None}
        return found if (mark := found.get(self._mark_key)) and mark.value >= expected else None

    async def write(self, writes: Sequence[Write]) -> None:
        operations = [
            {
                "operation": "delete" if value is None else "upsert",
                "request": {
                    "key": seen.key,
                    "value": value,
                    "options": {"concurrency": "first-write"},
                    **({"etag": seen.etag} if seen.etag else {}),
                },
            }
            for seen, value in writes
            if value is not None or seen.etag
        ]
        if not operations:
            return
        if len(operations) > MOST_KEYS:
            raise ValueError(f"A transaction may hold {MOST_KEYS} operations, not {len(operations)}.")
        await self._commit(operations)

    async def _commit(self, operations: Sequence[object]) -> None:
        async with self._writing:
            mark = next(self._marks)
            request = {"key": self._mark_key, "value": mark, "metadata": _lasting(_END_MARK_SECONDS)}
            body = {"operations": [*operations, {"operation": "upsert", "request": request}]}
            response = await self._sidecar.call(f"state/{STORE}/transaction", body)
            self._last_mark = mark if response.is_ok else self._last_mark
        if _STUCK_CONNECTION in response.body:
            await self._sidecar.shut_down("One of its connections to the state store is stuck")
        if response.status in (400, 413) and b"ERR_STATE_STORE" not in response.body:
            raise ValueError(f"The state store will never take this write: {response.body[:300]!r}")
        if not response.is_ok:
            raise WriteRefused(f"The state store refused a write: {response.body.decode(errors='replace')}")

    async def write_temporary(self, values: Mapping[str, BaseModel], seconds: int) -> None:
        items = [{"key": key, "value": value, "metadata": _lasting(seconds)} for key, value in values.items()]
        if items:
            (await self._sidecar.call(f"state/{STORE}", items)).json()


def _lasting(seconds: int) -> dict[str, str]:
    return {"ttlInSeconds": str(seconds)}
