"""The second half of a turn: the model decides, and its reply is checked."""

import logging
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import partial

from weather_agent.fair_limiter import FairLimiter
from weather_agent.live.narrator import Narrator
from weather_agent.loop import answers
from weather_agent.loop.deadline import Deadline
from weather_agent.loop.transcript import Checker, Transcript
from weather_agent.loop.workflow import Outcome
from weather_agent.models.no_model import NoModel
from weather_agent.models.protocol import Model, ModelBusy, ModelError
from weather_agent.store.records import Decision, Turn
from weather_wire.events import Task
from weather_wire.questions import Answer

log = logging.getLogger(__name__)

MOST_PAUSES = 3
LONGEST_PAUSE = 60

Next = Answer | Turn | Outcome
"""The question's end, a turn to save before the next one, or a pause before this one is taken again."""


@dataclass(frozen=True)
class Decider:
    model: Model
    checker: Checker
    max_turns: int
    model_calls: FairLimiter

    async def decide(
        self, transcript: Transcript, pauses: int, narrator: Narrator, deadline: Deadline
    ) -> Next:
        if not transcript.tools:
            return answers.without_tools(transcript)
        turn = transcript.turns[-1]
        try:
            turn.decision = await self._ask_model(transcript, narrator, deadline)
        except ModelError as error:
            log.warning("The model failed on %s: %s", transcript.asked.key, error)
            return _pause_for(error, pauses) or answers.without_model(transcript, error)

        turn.decision.retries = pauses
        self._check(turn.decision, transcript)
        has_turns_left = len(transcript.turns) < self.max_turns
        if turn.decision.calls:
            return turn if has_turns_left else answers.out_of_turns(transcript)
        if not turn.decision.objection:
            return answers.replied(transcript)
        is_first_objection = not any(each.decision.objection for each in transcript.turns[:-1])
        return turn if has_turns_left and is_first_objection else answers.replaced(transcript)

    async def _ask_model(self, transcript: Transcript, narrator: Narrator, deadline: Deadline) -> Decision:
        if transcript.plan.is_an_order or not self.model.name:
            narrator.doing(transcript, [])
            return await NoModel().decide(transcript)
        user, name = transcript.asked.user, self.model.name
        if not self.model_calls.has_slot_for(user):
            narrator.doing(transcript, [Task(kind="wait", name=name, text="Waiting for the model.")])
        async with AsyncExitStack() as held:
            with deadline.paused():
                await held.enter_async_context(self.model_calls.slot(user))
            narrator.doing(transcript, [Task(kind="model", name=name)])
            return await self.model.decide(
                transcript, partial(narrator.hear, transcript), narrator.has_audience
            )

    def _check(self, decision: Decision, transcript: Transcript) -> None:
        if decision.model and not decision.calls:
            decision.objection = self.checker.objection(decision.text, transcript)
        if any(map(str.isdigit, decision.thought)) and self.checker.objection(decision.thought, transcript):
            decision.thought = ""  # users see thoughts too


def _pause_for(error: ModelError, pauses: int) -> Outcome | None:
    if not isinstance(error, ModelBusy) or pauses >= MOST_PAUSES:
        return None
    # Dapr's timers fire up to a second early.
    seconds = 1 + (2**pauses if error.retry_after is None else error.retry_after)
    return Outcome(next="pause", seconds=seconds) if seconds <= LONGEST_PAUSE else None
