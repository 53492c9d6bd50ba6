"""Each user's list of conversations. Dapr's state cannot be listed, so the list is stored too.

It is kept in lanes, so that conversations that start at once seldom need the same key. A lane is an open
page, and behind it the pages that have filled up, which change only when an entry is erased.
"""

import asyncio
from collections.abc import Sequence
from datetime import UTC, datetime
from heapq import nlargest
from typing import NamedTuple

from weather_agent.dapr.state import State, Stored, Write
from weather_agent.store.locks import KeyedLocks
from weather_agent.store.records import Asked, Record, digest
from weather_wire.conversations import ConversationList, ConversationSummary
from weather_wire.limits import PAGE_ITEMS

LANES = 16
ENTRIES_A_PAGE = 16
TITLE_CHARACTERS = 80
CURSOR = rf"^\d{{1,12}}(\.\d{{1,12}}){{{LANES - 1}}}$"
"""How many entries of each lane are still to come."""


class IndexPage(Record):
    number: int = 0
    entries: list[ConversationSummary] = []


class _Entry(NamedTuple):
    lane: int
    summary: ConversationSummary


class ConversationIndex:
    def __init__(self, state: State) -> None:
        self._state = state
        self._locks = KeyedLocks()

    async def add(self, first: Asked, along_with: Sequence[Write]) -> None:
        key = _lane_of(first.user, first.conversation)
        async with self._locks[key]:
            (stored,) = await self._state.read([key])
            page, writes = IndexPage.model_validate(stored.value or {}), list(along_with)
            if len(page.entries) == ENTRIES_A_PAGE:
                writes.append(Write(Stored(f"{key}-{page.number}"), page))
                page = IndexPage(number=page.number + 1)
            title, now = first.text[:TITLE_CHARACTERS], datetime.now(UTC)
            page.entries.append(ConversationSummary(id=first.conversation, title=title, started_at=now))
            await self._state.write([*writes, Write(stored, page)])

    async def erase(self, user: str, conversation: str, along_with: Sequence[Write]) -> None:
        """Leaves a blank in its place, so that cursors stay true."""
        key = _lane_of(user, conversation)
        async with self._locks[key]:
            (newest,) = await self._state.read([key])
            numbers = range(IndexPage.model_validate(newest.value or {}).number)
            writes = list(along_with)
            for stored in [newest, *await self._state.read([f"{key}-{number}" for number in numbers])]:
                page = IndexPage.model_validate(stored.value or {})
                for entry in (each for each in page.entries if each.id == conversation):
                    entry.id = entry.title = ""
                    writes.append(Write(stored, page))
            await self._state.write(writes)

    async def newest(self, user: str, cursor: str | None) -> ConversationList:
        page = await self._page(user, cursor)
        while page.next and not page.conversations:  # all of them were erased
            page = await self._page(user, page.next)
        return page

    async def _page(self, user: str, cursor: str | None) -> ConversationList:
        limits = [int(count) for count in cursor.split(".")] if cursor else [None] * LANES
        lanes = await asyncio.gather(*(self._lane(user, lane, limit) for lane, limit in enumerate(limits)))
        remaining = [count for count, _ in lanes]
        entries = [entry for _, newest in lanes for entry in newest]
        chosen = nlargest(PAGE_ITEMS, entries, key=lambda entry: entry.summary.started_at)
        for entry in chosen:
            remaining[entry.lane] -= 1
        return ConversationList(
            conversations=[entry.summary for entry in chosen if entry.summary.id],
            next=".".join(map(str, remaining)) if any(remaining) else None,
        )

    async def _lane(self, user: str, lane: int, limit: int | None) -> tuple[int, list[_Entry]]:
        """How many entries the lane has, up to `limit`, and the newest of those that one list can hold."""
        key = _lane_key(user, lane)
        (stored,) = await self._state.read([key])
        open_page = IndexPage.model_validate(stored.value or {})
        count = open_page.number * ENTRIES_A_PAGE + len(open_page.entries)
        count = count if limit is None else min(count, limit)
        first = max(0, count - PAGE_ITEMS) // ENTRIES_A_PAGE
        numbers = range(first, min(open_page.number, count // ENTRIES_A_PAGE + 1))
        full = await self._state.read([f"{key}-{number}" for number in numbers])
        pages = [*(IndexPage.model_validate(each.value) for each in full), open_page]
        summaries = [each for page in pages for each in page.entries][: count - first * ENTRIES_A_PAGE]
        return count, [_Entry(lane=lane, summary=summary) for summary in summaries]


def _lane_key(user: str, lane: int) -> str:
    return f"conversations-{digest(user)}-{lane}"


def _lane_of(user: str, conversation: str) -> str:
    return _lane_key(user, int(digest(conversation), 16) % LANES)
