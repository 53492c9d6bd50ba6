"""Reading conversations back."""

from weather_agent.dapr.state import State
from weather_agent.store.ledger import Standing
from weather_agent.store.records import (
    ConversationRecord,
    ExchangeRecord,
    QuestionRecord,
    conversation_key,
    exchange_key,
    question_key,
)
from weather_wire.limits import PAGE_ITEMS

REMEMBERED_EXCHANGES = 20


class Conversations:
    def __init__(self, state: State) -> None:
        self._state = state

    async def before(self, record: QuestionRecord) -> list[ExchangeRecord]:
        """The last few exchanges before a question, oldest first."""
        positions = range(max(0, record.position - REMEMBERED_EXCHANGES), record.position)
        return await self._exchanges(record.asked.conversation_key, positions)

    async def page(self, user: str, conversation: str, end: int | None) -> list[Standing]:
        """The newest questions before position `end`, answered or not, oldest first."""
        key = conversation_key(user, conversation)
        (stored,) = await self._state.read([key])
        head = ConversationRecord.model_validate(stored.value or {})
        end = min(end or head.length, head.length)
        positions = range(max(0, end - PAGE_ITEMS), end)
        ids = {*head.waiting, *(each.question_id for each in await self._exchanges(key, positions))}
        questions = await self._state.read([question_key(user, each) for each in ids])
        records = (QuestionRecord.model_validate(each.value) for each in questions)
        in_page = (Standing(record, head) for record in records if record.position in positions)
        return sorted(in_page, key=lambda standing: standing.record.position)

    async def _exchanges(self, key: str, positions: range) -> list[ExchangeRecord]:
        stored = await self._state.read([exchange_key(key, position) for position in positions])
        return [ExchangeRecord.model_validate(each.value) for each in stored if each.value]
