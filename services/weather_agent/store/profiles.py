"""Each user's preferences."""

from collections.abc import Callable

from weather_agent.dapr.state import State, Write, until_unopposed
from weather_agent.store.locks import KeyedLocks
from weather_agent.store.records import ProfileRecord, profile_key
from weather_wire.profiles import Profile

KEYS_REMEMBERED = 20


class Profiles:
    def __init__(self, state: State) -> None:
        self._state = state
        self._locks = KeyedLocks()

    async def get(self, user: str) -> Profile:
        (stored,) = await self._state.read([profile_key(user)])
        return ProfileRecord.model_validate(stored.value or {}).profile

    async def change(
        self, user: str, change: Callable[[Profile], Profile], key: str | None = None
    ) -> Profile | None:
        """Returns the profile as it was. A change under a key that was used before does nothing, and returns
        None: a tool call that is repeated after a crash must not undo what the user has set since."""

        async def attempt() -> Profile | None:
            (stored,) = await self._state.read([profile_key(user)])
            record = ProfileRecord.model_validate(stored.value or {})
            if key in record.changed_by:
                return None
            keys = [*record.changed_by, *filter(None, [key])][-KEYS_REMEMBERED:]
            changed = ProfileRecord(profile=change(record.profile), changed_by=keys)
            await self._state.write([Write(stored, changed)])
            return record.profile

        async with self._locks[user]:
            return await until_unopposed(attempt)
