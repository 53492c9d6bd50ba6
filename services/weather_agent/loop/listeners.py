"""Hands an answer straight to those in this process who are waiting for it."""

import asyncio
from weakref import WeakValueDictionary

from weather_agent.store.records import QuestionRecord
from weather_wire.questions import Answer


class Listeners:
    def __init__(self) -> None:
        self._expected: WeakValueDictionary[str, asyncio.Future[Answer]] = WeakValueDictionary()

    def expect(self, key: str) -> asyncio.Future[Answer]:
        """Never resolves if another replica runs the question, so listeners must also read the store."""
        return self._expected.setdefault(key, asyncio.get_running_loop().create_future())

    def tell(self, record: QuestionRecord) -> None:
        if record.answer and (expected := self._expected.pop(record.asked.key, None)):
            expected.set_result(record.answer)
