"""Erasing a conversation: its questions, its answers, their workflow histories and its entry in the list."""

from dataclasses import dataclass

from weather_agent.dapr.state import State, Write, until_unopposed
from weather_agent.dapr.workflows import Workflows
from weather_agent.errors import NotFound
from weather_agent.front_desk import FrontDesk
from weather_agent.store.conversation_index import ConversationIndex
from weather_agent.store.records import (
    ConversationRecord,
    ExchangeRecord,
    conversation_key,
    exchange_key,
    question_key,
)

EXCHANGES_AT_ONCE = 50


@dataclass(frozen=True)
class Eraser:
    state: State
    index: ConversationIndex
    desk: FrontDesk
    workflows: Workflows

    async def erase(self, user: str, conversation: str) -> None:
        """From the end, so that a crash leaves a shorter conversation, which can be erased again."""
        (head,) = await self.state.read([conversation_key(user, conversation)])
        if not head.value:
            raise NotFound(f"There is no conversation with the id {conversation}.")
        while await until_unopposed(lambda: self._shorten(user, conversation)):
            pass

    async def _shorten(self, user: str, conversation: str) -> bool:
        """Whether any of it is left."""
        (head,) = await self.state.read([conversation_key(user, conversation)])
        record = ConversationRecord.model_validate(head.value or {})
        for waiting in reversed(record.waiting):
            await self.desk.cancel(user, waiting)
        if record.waiting or not head.value:
            return bool(record.waiting)

        left = max(0, record.length - EXCHANGES_AT_ONCE)
        exchanges = await self.state.read(
            [exchange_key(head.key, each) for each in range(left, record.length)]
        )
        keys = [
            question_key(user, ExchangeRecord.model_validate(e.value).question_id)
            for e in exchanges
            if e.value
        ]
        for key in keys:
            # First, because a workflow that finds no record of its question stores it again.
            await self.workflows.erase(key)
        questions = await self.state.read(
            [key + part for key in keys for part in ("", "-progress", "-signal")]
        )
        writes = [Write(each, None) for each in (*exchanges, *questions)]
        if left:
            await self.state.write([*writes, Write(head, ConversationRecord(length=left))])
        else:
            await self.index.erase(user, conversation, along_with=[*writes, Write(head, None)])
        return left > 0
