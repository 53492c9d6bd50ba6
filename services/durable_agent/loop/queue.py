"""Orders a conversation's questions: each waits for the previous one, saves its turns and wakes the next."""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass

from tenacity import before_sleep_log, retry, retry_if_exception_type, stop_after_delay, wait_exponential

from durable_agent.dapr.waiting import GO
from durable_agent.dapr.workflows import Workflows
from durable_agent.errors import Outage
from durable_agent.loop.answers import Answers
from durable_agent.loop.workflow import Outcome
from durable_agent.process.metrics import Metrics
from durable_agent.store.jobs import QuestionRef, question_job
from durable_agent.store.open_work import Job
from durable_agent.store.questions import QuestionStore
from durable_agent.store.records import Turn, question_key
from durable_agent.store.snapshots import QuestionSnapshot
from durable_agent.streams.live import LiveQuestions
from durable_agent.transcript import Transcript
from durable_agent.wire import Answer

log = logging.getLogger(__name__)

# Polling only covers a lost `go` event and grows the workflow's history, so later positions poll less often.
SECONDS_A_PLACE = 5
LONGEST_WAIT = 60
# A suspended question is woken by its actions. If that is lost, the reconciler restarts it long before this.
SUSPENDED_SECONDS = 86_400

# Retry only the save. If the workflow retried the whole turn, each failure would cost another model call.
_retry_through_outages = retry(
    retry=retry_if_exception_type(Outage),
    wait=wait_exponential(multiplier=0.2, exp_base=1.25, max=30),
    stop=stop_after_delay(3_600),
    before_sleep=before_sleep_log(log, logging.WARNING),
    reraise=True,
)


@dataclass(frozen=True)
class ConversationQueue:
    store: QuestionStore
    workflows: Workflows
    live: LiveQuestions
    answers: Answers
    metrics: Metrics

    async def due_times(self, questions: Sequence[QuestionRef]) -> list[float | None]:
        return [_due_at(each) if each else None for each in await self.store.look_up(questions)]

    async def queued_behind(self, reference: QuestionRef) -> list[Job]:
        (question,) = await self.store.look_up([reference])
        if not question or question.conversation.waiting[:1] != [question.record.asked.id]:
            return []
        asked = question.record.asked
        return [
            question_job(asked.model_copy(update={"id": each})) for each in question.conversation.waiting[1:]
        ]

    def wait(self, question: QuestionSnapshot) -> Outcome:
        position = question.conversation.waiting.index(question.record.asked.id)
        return Outcome(next="queue", seconds=min(SECONDS_A_PLACE * position, LONGEST_WAIT))

    @_retry_through_outages
    async def save_turn(self, question: QuestionSnapshot, turn: Turn) -> None:
        await self.store.save_turn(question, turn)

    @_retry_through_outages
    async def pause(self, question: QuestionSnapshot, seconds: float) -> None:
        await self.store.pause(question, time.time() + seconds)

    @_retry_through_outages
    async def finish(self, question: QuestionSnapshot, transcript: Transcript, answer: Answer) -> Outcome:
        return await self.finish_once(question, transcript, answer)

    async def finish_once(
        self, question: QuestionSnapshot, transcript: Transcript, answer: Answer
    ) -> Outcome:
        """If the question has already ended, for example by cancellation, this answer is discarded."""
        finished = await self.store.finish(question, answer, self.answers.exchange(transcript, answer))
        if finished.record.answer is answer:
            self.metrics.count_answer(answer, transcript.asked.accepted_at)
        return await self.hand_on(finished)

    async def hand_on(self, finished: QuestionSnapshot) -> Outcome:
        """Notifies waiters and wakes the next question. It is repeated in case a crash followed the save."""
        self.live.tell(finished.record)
        await self.wake_next(finished)
        return Outcome(next="publish" if finished.record.owes_publication else "end")

    async def wake_next(self, gone: QuestionSnapshot) -> None:
        for behind in gone.conversation.waiting[:1]:
            await self.workflows.wake(question_key(gone.record.asked.user, behind), GO)


def _due_at(question: QuestionSnapshot) -> float | None:
    """The first question in a conversation is due until it is answered and, if required, published."""
    record = question.record
    if record.answer:
        return 0 if record.owes_publication else None
    if record.is_suspended and all(action.revision for action in record.awaited_actions):
        return time.time() + SUSPENDED_SECONDS
    return (record.paused_until or 0) if question.may_run else time.time() + SECONDS_A_PLACE
