"""The changes that a question's record goes through, each one transaction.

Any of them may be tried twice, even at once, from different replicas. The ETags decide, and the loser
gets what the winner wrote. The locks only spare this process from losing to itself.
"""

from typing import NamedTuple

from weather_agent.dapr.state import State, Stored, Write
from weather_agent.locks import KeyedLocks
from weather_agent.store.conversation_index import ConversationIndex
from weather_agent.store.records import (
    Asked,
    ConversationRecord,
    ExchangeRecord,
    QuestionRecord,
    Turn,
    exchange_key,
)
from weather_agent.store.transactions import until_written
from weather_wire.questions import Answer


class Standing(NamedTuple):
    """A question and its place in the queue."""

    record: QuestionRecord
    conversation: ConversationRecord

    @property
    def may_run(self) -> bool:
        return self.conversation.waiting[:1] == [self.record.asked.id]


class Snapshot(NamedTuple):
    record: QuestionRecord | None
    conversation: ConversationRecord
    stored_record: Stored
    stored_conversation: Stored

    def standing(self) -> Standing:
        if self.record is None:
            raise LookupError(f"{self.stored_record.key} has not been accepted")
        return Standing(self.record, self.conversation)


class Ledger:
    def __init__(self, state: State, index: ConversationIndex) -> None:
        self._state = state
        self._index = index
        self._locks = KeyedLocks()

    async def find(self, key: str) -> QuestionRecord | None:
        (stored,) = await self._state.read([key])
        return QuestionRecord.model_validate(stored.value) if stored.value else None

    async def look(self, asked: Asked) -> Snapshot:
        question, head = await self._state.read([asked.key, asked.conversation_key])
        record = QuestionRecord.model_validate(question.value) if question.value else None
        if record and record.asked.conversation != asked.conversation:
            return await self.look(record.asked)
        return Snapshot(record, ConversationRecord.model_validate(head.value or {}), question, head)

    async def accept(self, asked: Asked) -> Standing:
        """Records the question and queues it on its conversation, unless its id is already there."""

        async def attempt() -> Standing:
            seen = await self.look(asked)
            if seen.record:
                return seen.standing()
            head = seen.conversation
            record = QuestionRecord(asked=asked, position=head.length)
            head = ConversationRecord(length=head.length + 1, waiting=[*head.waiting, asked.id])
            writes = [Write(seen.stored_record, record), Write(seen.stored_conversation, head)]
            if record.position == 0:
                await self._index.add(asked, along_with=writes)
            else:
                await self._state.write(writes)
            return Standing(record, head)

        async with self._locks[asked.conversation_key]:
            return await until_written(attempt)

    async def save_turn(self, asked: Asked, number: int, turn: Turn) -> None:
        async def attempt() -> None:
            seen = await self.look(asked)
            record = seen.standing().record
            if not record.answer and len(record.turns) == number:
                record.turns.append(turn)
                await self._state.write([Write(seen.stored_record, record)])

        await until_written(attempt)

    async def owe_publication(self, asked: Asked) -> QuestionRecord:
        """For a question that came by HTTP first, and now by pub/sub too."""

        async def attempt() -> QuestionRecord:
            seen = await self.look(asked)
            record = seen.standing().record
            if not record.answer and not record.asked.event:
                record.asked.event = asked.event
                await self._state.write([Write(seen.stored_record, record)])
            return record

        return await until_written(attempt)

    async def finish(self, asked: Asked, answer: Answer, exchange: ExchangeRecord) -> Standing:
        """Stores the answer and takes the question off the queue. Failure and cancelling end here too."""

        async def attempt() -> Standing:
            seen = await self.look(asked)
            record, head = seen.standing()
            if not record.answer:
                record.answer, record.turns = answer, []
                head.waiting.remove(asked.id)
                await self._state.write(
                    [
                        Write(seen.stored_record, record),
                        Write(seen.stored_conversation, head),
                        Write(Stored(exchange_key(asked.conversation_key, record.position)), exchange),
                    ]
                )
            return Standing(record, head)

        async with self._locks[asked.conversation_key]:
            return await until_written(attempt)
