"""Where every way in hands over its questions, and gets their answers."""

import asyncio
import logging
import time
import uuid
from dataclasses import dataclass, field
from datetime import UTC, datetime

from weather_agent.capacity import Capacity
from weather_agent.dapr.waiting import GO
from weather_agent.dapr.workflows import Workflows
from weather_agent.errors import Conflict, NotFound, OverLimit, QueueFull
from weather_agent.live.listeners import Listeners, Live
from weather_agent.live.relay import Relay, show_saved
from weather_agent.loop import answers
from weather_agent.loop.groundwork import Groundwork
from weather_agent.loop.queueing import Queueing
from weather_agent.loop.transcript import Reader
from weather_agent.store.jobs import question_job
from weather_agent.store.ledger import Ledger, Standing, brand_new
from weather_agent.store.locks import KeyedLocks
from weather_agent.store.records import Asked, QuestionRecord, digest, question_key
from weather_common.telemetry import span, traceparent
from weather_wire.limits import WAITING_QUESTIONS
from weather_wire.questions import LOCAL_USER, Answer, Question

log = logging.getLogger(__name__)


def _fill_in(question: Question, event: str | None) -> Asked:
    user, question_id = question.user or LOCAL_USER, question.id or uuid.uuid4().hex
    return Asked(
        id=question_id,
        # Derived, so that two copies of one question start the same conversation.
        conversation=question.conversation or digest("conversation", user, question_id),
        user=user,
        text=question.text,
        asked_at=question.asked_at or datetime.now(UTC),
        event=event,
        accepted_at=time.time(),
        traceparent=traceparent(),
    )


@dataclass(frozen=True)
class FrontDesk:
    ledger: Ledger
    workflows: Workflows
    queueing: Queueing
    groundwork: Groundwork
    listeners: Listeners
    relay: Relay
    reader: Reader
    capacity: Capacity
    _arrivals: KeyedLocks = field(default_factory=KeyedLocks)

    async def accept(self, question: Question, event: str | None = None) -> Standing:
        """Returns once the question is safe: it will be answered, whatever crashes."""
        asked = _fill_in(question, event)
        live = self.listeners[asked.key]
        live.is_followed |= not event
        standing = await self._accept(question, asked)
        live.keep_a_moment()
        return standing

    async def ask(self, question: Question) -> Answer:
        """Accepts the question and waits for its answer."""
        asked = _fill_in(question, None)
        live = self.listeners[asked.key]
        standing = await self._accept(question, asked)
        live.awaited = standing.record.asked
        return standing.record.answer or await asyncio.shield(live.answer)

    async def follow(self, user: str, question_id: str) -> Live:
        live = self.listeners[question_key(user, question_id)]
        record = await self._record(user, question_id)
        live.awaited, live.is_followed = record.asked, True
        self.listeners.tell(record)
        show_saved(live, record)
        return live

    async def answer_so_far(self, user: str, question_id: str) -> Answer:
        return answers.so_far(await self._standing(user, question_id))

    async def cancel(self, user: str, question_id: str) -> Answer:
        standing = await self._standing(user, question_id)
        if not standing.record.answer:
            transcript = await self.groundwork.for_ending(standing.record)
            await self.queueing.finish(standing, transcript, answers.cancelled(transcript))
            await self.relay.tell_of_end(transcript.asked.key)
            await self.workflows.wake(transcript.asked.key, GO)
        return await self.answer_so_far(user, question_id)

    async def _accept(self, question: Question, asked: Asked) -> Standing:
        self._check_limits(asked)
        is_brand_new = not (question.id or question.conversation)
        async with self._arrivals[asked.conversation_key]:
            standing = brand_new(asked) if is_brand_new else await self.ledger.look(asked)
            if not standing.is_accepted:
                self.capacity.admit(asked.user, asked.key)
                if len(standing.conversation.waiting) >= WAITING_QUESTIONS:
                    raise QueueFull(f"A conversation may have at most {WAITING_QUESTIONS} waiting questions.")
                if not standing.conversation.waiting:
                    with span("fetch ahead", asked.id):
                        self.groundwork.start_early(standing.record)
                standing = await self.ledger.accept(standing)
        if standing.record.asked.text != asked.text:
            raise Conflict(f"The id {asked.id} already belongs to a question with another text.")
        if not standing.record.answer:
            # If this fails, the reconciler starts it, unless the question is sent again first.
            job = question_job(standing.record.asked)
            await self.workflows.ensure_started(job.workflow, job.instance, job.input, asked.user)
        return standing

    def _check_limits(self, asked: Asked) -> None:
        try:
            self.reader.check_limits(asked.text)
        except OverLimit:
            raise
        except Exception:
            # Its turn will fail it. If this raised, the broker would bring its message again for ever.
            log.exception("The reader failed on %s", asked.key)

    async def _standing(self, user: str, question_id: str) -> Standing:
        return await self.ledger.look((await self._record(user, question_id)).asked)

    async def _record(self, user: str, question_id: str) -> QuestionRecord:
        if not (record := await self.ledger.find(question_key(user, question_id))):
            raise NotFound(f"There is no question with the id {question_id}.")
        return record
