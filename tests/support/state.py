"""The state store's rules, in memory, for tests of what is stored and not of Dapr."""

import asyncio

from weather_agent.dapr.state import Stored, WriteRefused


class MemoryState:
    def __init__(self):
        self.rows = {}
        self._versions = 0

    async def read(self, keys):
        await asyncio.sleep(0)
        return [self.rows.get(key, Stored(key)) for key in keys]

    async def write(self, writes):
        await asyncio.sleep(0)
        if any(self.rows.get(seen.key, Stored(seen.key)).etag != seen.etag for seen, _ in writes):
            raise WriteRefused("changed meanwhile")
        for seen, value in writes:
            self._versions += 1
            if value is None:
                self.rows.pop(seen.key, None)
            else:
                self.rows[seen.key] = Stored(seen.key, value.model_dump(mode="json"), str(self._versions))

    async def jot(self, values, seconds):
        await self.write([(self.rows.get(key, Stored(key)), value) for key, value in values.items()])
