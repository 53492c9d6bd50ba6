"""Hands an answer straight to those in this process who are waiting for it."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from weather_agent.store.records import QuestionRecord
from weather_wire.questions import Answer

Result = TypeVar("Result")


class Listeners:
    def __init__(self) -> None:
        self._expected: WeakValueDictionary[str, asyncio.Future[Answer]] = WeakValueDictionary()

    def expect(self, key: str) -> asyncio.Future[Answer]:
        """Never resolves if another replica runs the question, so listeners must also read the store."""
        return self._expected.setdefault(key, asyncio.get_running_loop().create_future())

    async def unless_ended(self, key: str, work: Coroutine[Any, Any, Result]) -> Result | None:
        """Drops the work, and gives None, as soon as the question ends otherwise, as by cancelling."""
        task = asyncio.create_task(work)
        try:
            either: list[asyncio.Future[Any]] = [task, self.expect(key)]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            return task.result() if task.done() else None
        finally:
            task.cancel()

    def tell(self, record: QuestionRecord) -> None:
        if record.answer and (expected := self._expected.pop(record.asked.key, None)):
            expected.set_result(record.answer)
