"""Watches, and the lists that lead to them: each user's, each place's, and that of all watched places."""

import asyncio
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from durable_agent.extensions import (
    MOST_KEYS,
    OpenWork,
    OverLimit,
    State,
    Stored,
    Write,
    WriteRefused,
    digest,
    retry_on_conflict,
)
from weather_agent.watches.notice_store import NOTICES_AT_ONCE, Notices
from weather_agent.watches.records import (
    WATCHED_PLACES_KEY,
    PlaceInput,
    PlaceRecord,
    UsersWatches,
    WatchedPlace,
    WatchedPlaces,
    Watchers,
    WatchRecord,
    place_key,
    users_watches_key,
    watch_key,
)
from weather_wire.findings import Brief
from weather_wire.questions import Place
from weather_wire.watches import Notice

KEYS_REMEMBERED = 20

Change = Callable[[WatchRecord], list[Notice]]
"""Changes the record that it is given, and returns any notices to store with it."""


class Seen(NamedTuple):
    record: WatchRecord
    stored: Stored


class Watches:
    def __init__(self, state: State, notices: Notices, open_work: OpenWork, most_each: int) -> None:
        self._state = state
        self._notices = notices
        self._open_work = open_work
        self._most_each = most_each
        # The lists are shared, so this process changes them one at a time.
        self._listing = asyncio.Lock()

    async def ids_of(self, user: str) -> list[str]:
        """Oldest first. Dapr gives an object's keys back sorted as text."""
        (stored,) = await self._state.read([users_watches_key(user)])
        return sorted(UsersWatches.model_validate(stored.value or {}).watches, key=int)

    async def read(self, keys: Sequence[str]) -> list[Seen]:
        found = await self._state.read(keys)
        return [Seen(WatchRecord.model_validate(each.value), each) for each in found if each.value]

    async def place(self, key: str) -> PlaceRecord | None:
        (stored,) = await self._state.read([key])
        return PlaceRecord.model_validate(stored.value) if stored.value else None

    async def places(self) -> dict[str, WatchedPlace]:
        (stored,) = await self._state.read([WATCHED_PLACES_KEY])
        return WatchedPlaces.model_validate(stored.value or {}).places

    async def positions(self, keys: Sequence[str]) -> dict[str, Place]:
        """Where each of these places is. Only its watches say so."""
        places = [
            PlaceRecord.model_validate(each.value) for each in await self._state.read(keys) if each.value
        ]
        firsts = await self.read([each.watches[0] for each in places])
        return {place_key(each.record.brief.place): each.record.brief.place for each in firsts}

    async def add(self, user: str, brief: Brief, now: float, call_key: str | None) -> tuple[str, bool]:
        """Its id, and whether this call made it. The same call again, or the same rule, makes no second."""
        where = place_key(brief.place)
        what = digest(where, brief.text, *(each.start.isoformat() for each in brief.periods))[:12]

        async def attempt() -> tuple[str, bool]:
            own, at_place = await self._state.read([users_watches_key(user), where])
            listed = UsersWatches.model_validate(own.value or {})
            if call_key in listed.changed_by:
                return listed.changed_by[call_key][0], True
            if same := next((each for each, other in listed.watches.items() if other == what), None):
                return same, False
            if len(listed.watches) >= self._most_each:
                raise OverLimit(f"A user may have at most {self._most_each:,} watches. Cancel one first.")
            listed.last_number += 1
            record = WatchRecord(
                id=str(listed.last_number), user=user, brief=brief, created_at=now, briefed_until=now
            )
            listed.watches[record.id] = what
            _remember(listed, call_key, [record.id])
            place = PlaceRecord.model_validate(at_place.value or {"run": secrets.token_hex(4)})
            before = place.watchers if at_place.value else None
            place.watches.append(record.key)
            place.watchers = before.including([record]) if before else Watchers.of([record])
            writes = [Write(own, listed), Write(Stored(record.key), record), Write(at_place, place)]
            writes += [] if place.watchers == before else [await self._relisted(where, place)]
            async with self._open_work.adding(PlaceInput(place=where, run=place.run).job()) as job:
                await self._state.write([*writes, job])
            return record.id, True

        async with self._listing:
            return await retry_on_conflict(attempt)

    async def remove(self, user: str, watch_id: str) -> WatchRecord | None:
        async def attempt() -> WatchRecord | None:
            for record, stored in await self.read([watch_key(user, watch_id)]):
                where = place_key(record.brief.place)
                own, at_place = await self._state.read([users_watches_key(user), where])
                listed = UsersWatches.model_validate(own.value)
                if not at_place.value or not listed.watches.pop(watch_id, None):
                    return None  # another replica has just removed it
                place = PlaceRecord.model_validate(at_place.value)
                place.watches.remove(record.key)
                writes = [
                    Write(stored, None),
                    Write(own, listed),
                    Write(at_place, place if place.watches else None),
                ]
                await self._state.write(
                    writes + ([] if place.watches else [await self._relisted(where, None)])
                )
                return record
            return None

        async with self._listing:
            return await retry_on_conflict(attempt)

    async def chosen_by(self, user: str, call_key: str, ids: list[str] | None = None) -> list[str] | None:
        """What a tool call chose to act on. A repeat of "cancel all" must spare what was set since."""

        async def attempt() -> list[str] | None:
            (own,) = await self._state.read([users_watches_key(user)])
            listed = UsersWatches.model_validate(own.value or {})
            if ids and call_key not in listed.changed_by:
                _remember(listed, call_key, ids)
                await self._state.write([Write(own, listed)])
            return listed.changed_by.get(call_key)

        return await retry_on_conflict(attempt)

    async def note_allowance(self, where: str, used: float) -> None:
        async def attempt() -> None:
            (stored,) = await self._state.read([WATCHED_PLACES_KEY])
            watched = WatchedPlaces.model_validate(stored.value or {})
            if where in watched.places:
                watched.places[where].allowance_used = used
                await self._state.write([Write(stored, watched)])

        async with self._listing:
            await retry_on_conflict(attempt)

    async def note_watchers(self, where: str, keys: list[str], watchers: Watchers) -> None:
        """Does nothing if the place's watches are no longer these, since its next check does it again."""
        async with self._listing:
            (stored,) = await self._state.read([where])
            if stored.value and (place := PlaceRecord.model_validate(stored.value)).watches == keys:
                place.watchers = watchers
                with suppress(WriteRefused):
                    await self._state.write([Write(stored, place), await self._relisted(where, place)])

    async def change(self, key: str, change: Change) -> WatchRecord | None:
        """A watch's memory of what it has told, and the notices that tell it, are stored as one."""

        async def attempt() -> WatchRecord | None:
            if not (found := await self.read([key])):
                return None
            ((record, stored),) = found

            def owing(numbers: list[int]) -> Write:
                record.unsent += numbers
                return Write(stored, record)

            news = [*record.overflow, *change(record)]
            notices, record.overflow = news[:NOTICES_AT_ONCE], news[NOTICES_AT_ONCE:]
            if notices:
                await self._notices.add(notices, record.brief.place.name, along_with=owing)
            else:
                await self._state.write([Write(stored, record)])
            return record

        record = await retry_on_conflict(attempt)
        return await self.change(key, lambda _: []) if record and record.overflow else record

    async def change_each(self, changes: Sequence[tuple[Seen, Change]]) -> list[WatchRecord]:
        batches = (changes[start : start + MOST_KEYS] for start in range(0, len(changes), MOST_KEYS))
        return [record for batch in batches for record in await self._change_together(batch)]

    async def _change_together(self, changes: Sequence[tuple[Seen, Change]]) -> list[WatchRecord]:
        """Most checks have no news, and those go in one write."""
        quiet, others = [], []
        for seen, change in changes:
            record = WatchRecord.model_validate(seen.stored.value)
            if change(record) or record.overflow:
                others.append((record.key, change))
            else:
                quiet.append((Seen(record, seen.stored), change))
        saved = []
        with suppress(WriteRefused):
            await self._state.write([Write(seen.stored, seen.record) for seen, _ in quiet])
            saved, quiet = [seen.record for seen, _ in quiet], []
        for key, change in [*others, *((seen.record.key, change) for seen, change in quiet)]:
            saved += filter(None, [await self.change(key, change)])
        return saved

    async def _relisted(self, where: str, place: PlaceRecord | None) -> Write:
        (stored,) = await self._state.read([WATCHED_PLACES_KEY])
        watched = WatchedPlaces.model_validate(stored.value or {})
        if place:
            watched.places.setdefault(where, WatchedPlace(run=place.run)).watchers = place.watchers
        else:
            watched.places.pop(where, None)
        return Write(stored, watched)


def _remember(listed: UsersWatches, call_key: str | None, ids: list[str]) -> None:
    if call_key:
        listed.call_order = [*(listed.call_order or listed.changed_by), call_key][-KEYS_REMEMBERED:]
        listed.changed_by = {key: listed.changed_by.get(key, ids) for key in listed.call_order}
