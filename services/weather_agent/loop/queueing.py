"""Taking turns within a conversation: waiting for the question ahead, and handing on to the one behind."""

from dataclasses import dataclass

from weather_agent.dapr.waiting import GO
from weather_agent.dapr.workflows import Workflows
from weather_agent.live.listeners import Listeners
from weather_agent.loop.answers import to_remember
from weather_agent.loop.transcript import Transcript
from weather_agent.loop.workflow import ANSWER_QUESTION, Outcome
from weather_agent.metrics import count_answer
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

    async def wait(self, standing: Standing, has_waited_in_vain: bool) -> Outcome:
        asked, waiting = standing.record.asked, standing.conversation.waiting
        if has_waited_in_vain and (first := await self.ledger.find(question_key(asked.user, waiting[0]))):
            # If its workflow was terminated or gave up, a new one carries on from the saved turns.
            await self.workflows.ensure_started(ANSWER_QUESTION, first.asked.key, first.asked)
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
        return Outcome(next="publish" if asked.event else "end")
