"""The changes that a question's record goes through, each one transaction.

Any of them may be tried twice, even at once, from different replicas. The ETags decide, and the loser gets
what the winner wrote. So a change can start from whatever its caller last saw, and reads again only if
that is refused. The locks only spare this process from losing to itself.
"""

from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from weather_agent.dapr.state import State, Stored, Write, until_unopposed
from weather_agent.store.conversation_index import ConversationIndex
from weather_agent.store.jobs import QuestionRef, question_job
from weather_agent.store.locks import KeyedLocks
from weather_agent.store.open_work import OpenWork
from weather_agent.store.records import (
    Asked,
    ConversationRecord,
    ExchangeRecord,
    QuestionRecord,
    Turn,
    exchange_key,
)
from weather_wire.questions import Answer


class Standing(NamedTuple):
    """A question and its place in its conversation's queue, as they were at one moment."""

    record: QuestionRecord
    conversation: ConversationRecord
    stored: tuple[Stored, Stored] | None = None
    """Both as they were read. None after a write, whose new ETags are not known."""

    @property
    def is_accepted(self) -> bool:
        return self.record.position < self.conversation.length

    @property
    def is_open(self) -> bool:
        """Neither answered, nor erased since it was accepted."""
        return self.is_accepted and not self.record.answer

    @property
    def may_run(self) -> bool:
        return self.conversation.waiting[:1] == [self.record.asked.id]


Change = Callable[[Standing, Stored, Stored], Awaitable[Standing]]


class Ledger:
    def __init__(self, state: State, index: ConversationIndex, open_work: OpenWork) -> None:
        self._state = state
        self._index = index
        self._open_work = open_work
        self._locks = KeyedLocks()

    async def find(self, key: str) -> QuestionRecord | None:
        (stored,) = await self._state.read([key])
        return QuestionRecord.model_validate(stored.value) if stored.value else None

    async def look(self, asked: Asked) -> Standing:
        """For an id that is not yet taken, how the question would stand before being accepted."""
        question, head = await self._state.read([asked.key, asked.conversation_key])
        conversation = ConversationRecord.model_validate(head.value or {})
        record = QuestionRecord.model_validate(
            question.value or {"asked": asked, "position": conversation.length}
        )
        if record.asked.conversation != asked.conversation:
            return await self.look(record.asked)
        return Standing(record, conversation, (question, head))

    async def look_up(self, questions: Sequence[QuestionRef]) -> list[Standing | None]:
        """None for a question that has been erased."""
        found = await self._state.read(
            [key for each in questions for key in (each.key, each.conversation_key)]
        )
        return [await self._standing(*pair) for pair in zip(found[::2], found[1::2], strict=True)]

    async def _standing(self, question: Stored, head: Stored) -> Standing | None:
        if not question.value:
            return None
        record = QuestionRecord.model_validate(question.value)
        if record.asked.conversation_key != head.key:  # its id was erased, and used again elsewhere
            return await self.look(record.asked)
        return Standing(record, ConversationRecord.model_validate(head.value or {}), (question, head))

    async def accept(self, seen: Standing) -> Standing:
        """Records the question and queues it on its conversation, unless its id is already there."""

        async def change(standing: Standing, question: Stored, head: Stored) -> Standing:
            if standing.is_accepted:
                return standing
            record, waiting = standing.record, standing.conversation.waiting
            conversation = ConversationRecord(length=record.position + 1, waiting=[*waiting, record.asked.id])
            async with self._open_work.adding(question_job(record.asked)) as job:
                writes = [Write(question, record), Write(head, conversation), job]
                if record.position == 0:
                    await self._index.add(record.asked, along_with=writes)
                else:
                    await self._state.write(writes)
            return Standing(record, conversation)

        return await self._apply(change, seen)

    async def save_turn(self, seen: Standing, turn: Turn) -> None:
        async def change(standing: Standing, question: Stored, _: Stored) -> Standing:
            record = standing.record
            if standing.is_open and len(record.turns) == len(seen.record.turns):
                await self._state.write(
                    [Write(question, record.model_copy(update={"turns": [*record.turns, turn]}))]
                )
            return standing

        await self._apply(change, seen)

    async def pause(self, seen: Standing, until: float) -> None:
        await self._amend(seen, lambda standing: standing.is_open, paused_until=until)

    async def mark_published(self, seen: Standing) -> None:
        await self._amend(seen, lambda standing: standing.record.owes_publication, is_published=True)

    async def owe_publication(self, seen: Standing, event: str | None) -> Standing:
        """For a question that came by HTTP first, and now by pub/sub too."""

        async def change(standing: Standing, question: Stored, _: Stored) -> Standing:
            record = standing.record
            if standing.is_open and not record.asked.event:
                asked = record.asked.model_copy(update={"event": event})
                await self._state.write([Write(question, record.model_copy(update={"asked": asked}))])
            return standing

        return await self._apply(change, seen)

    async def finish(self, seen: Standing, answer: Answer, exchange: ExchangeRecord) -> Standing:
        """Stores the answer and takes the question off the queue. Failure and cancelling end here too."""

        async def change(standing: Standing, question: Stored, head: Stored) -> Standing:
            if not standing.is_open:
                return standing
            record = standing.record.model_copy(update={"answer": answer, "turns": []})
            waiting = [each for each in standing.conversation.waiting if each != answer.id]
            conversation = ConversationRecord(length=standing.conversation.length, waiting=waiting)
            remembered = Stored(exchange_key(head.key, record.position))
            await self._state.write(
                [Write(question, record), Write(head, conversation), Write(remembered, exchange)]
            )
            return Standing(record, conversation)

        return await self._apply(change, seen)

    async def _amend(self, seen: Standing, applies: Callable[[Standing], bool], **fields: object) -> None:
        async def change(standing: Standing, question: Stored, _: Stored) -> Standing:
            if applies(standing):
                await self._state.write([Write(question, standing.record.model_copy(update=fields))])
            return standing

        await self._apply(change, seen)

    async def _apply(self, change: Change, standing: Standing) -> Standing:
        unused = [standing] if standing.stored else []

        async def attempt() -> Standing:
            seen = unused.pop() if unused else await self.look(standing.record.asked)
            assert seen.stored
            return await change(seen, *seen.stored)

        async with self._locks[standing.record.asked.conversation_key]:
            return await until_unopposed(attempt)


def brand_new(asked: Asked) -> Standing:
    """What `look` would find for ids that were made up a moment ago."""
    nothing_stored = (Stored(asked.key), Stored(asked.conversation_key))
    return Standing(QuestionRecord(asked=asked, position=0), ConversationRecord(), nothing_stored)
