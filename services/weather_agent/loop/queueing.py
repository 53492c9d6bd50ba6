"""Taking turns within a conversation: waiting for the question ahead, and handing on to the one behind."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from weather_agent.dapr.waiting import GO
from weather_agent.dapr.workflows import Workflows
from weather_agent.live.listeners import Listeners
from weather_agent.loop.answers import to_remember
from weather_agent.loop.transcript import Transcript
from weather_agent.loop.workflow import Outcome
from weather_agent.metrics import count_answer
from weather_agent.store.jobs import QuestionRef
from weather_agent.store.ledger import Ledger, Standing
from weather_agent.store.records import question_key
from weather_wire.questions import Answer

# A `go` is seldom lost, and each look adds to the workflow's history, so those far back look less often.
SECONDS_A_PLACE = 5
LONGEST_WAIT = 60


@dataclass(frozen=True)
class Queueing:
    ledger: Ledger
    workflows: Workflows
    listeners: Listeners

    async def due_times(self, questions: Sequence[QuestionRef]) -> list[float | None]:
        return [_due_at(each) if each else None for each in await self.ledger.look_up(questions)]

    def wait(self, standing: Standing) -> Outcome:
        asked, waiting = standing.record.asked, standing.conversation.waiting
        return Outcome(next="queue", seconds=min(SECONDS_A_PLACE * waiting.index(asked.id), LONGEST_WAIT))

    async def finish(self, standing: Standing, transcript: Transcript, answer: Answer) -> Outcome:
        exchange = to_remember(transcript, answer)
        finished = await self.ledger.finish(standing, answer, exchange)
        count_answer(transcript.asked, answer)
        return await self.hand_on(finished)

    async def hand_on(self, finished: Standing) -> Outcome:
        """Also run for a question found finished, in case a crash came between storing and this."""
        asked = finished.record.asked
        self.listeners.tell(finished.record)
        for behind in finished.conversation.waiting[:1]:
            await self.workflows.wake(question_key(asked.user, behind), GO)
        return Outcome(next="publish" if finished.record.owes_publication else "end")


def _due_at(standing: Standing) -> float | None:
    """The first question of a conversation is due until it is answered, and published if that is owed."""
    record = standing.record
    if record.answer:
        return 0 if record.owes_publication else None
    return (record.paused_until or 0) if standing.may_run else time.time() + SECONDS_A_PLACE
