"""A turn: run the tools that the last turn decided on, then ask the model what comes next.

A decision is saved before any tool acts on it, so a crash repeats at most one model call, and repeats
tool calls only under the keys that they had the first time.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from weather_agent.errors import Outage
from weather_agent.live.narrator import Narrator
from weather_agent.loop import answers
from weather_agent.loop.groundwork import Groundwork
from weather_agent.loop.patience import despite_outages
from weather_agent.loop.queueing import Queueing
from weather_agent.loop.transcript import Checker, Transcript
from weather_agent.loop.workflow import Outcome, TurnOrder
from weather_agent.models.no_model import NoModel
from weather_agent.models.protocol import Model, ModelBusy, ModelError
from weather_agent.store.ledger import Ledger, Standing
from weather_agent.store.records import Asked, Decision, Turn
from weather_common.telemetry import span
from weather_wire.events import Task
from weather_wire.questions import Answer

log = logging.getLogger(__name__)

MOST_PAUSES = 3
LONGEST_PAUSE = 60


@dataclass(frozen=True)
class Turns:
    ledger: Ledger
    queueing: Queueing
    groundwork: Groundwork
    model: Model
    checker: Checker
    publish: Callable[[Asked], Awaitable[None]]
    max_turns: int
    most_seconds: float
    _started: float = field(default_factory=time.time)

    async def take(self, order: TurnOrder) -> Outcome:
        with span(f"turn {order.number + 1}", order.asked.id, order.asked.traceparent):
            outcome = await self._take(order)
        if outcome.next == "publish":
            # This spares an activity. If the broker is away, the workflow keeps trying.
            with suppress(Outage):
                await self.publish(order.asked)
                return Outcome(next="end")
        return outcome

    async def _take(self, order: TurnOrder) -> Outcome:
        # Whoever scheduled this workflow may have crashed before storing its question.
        standing = await self.ledger.look_and_accept(order.asked)
        if standing.record.answer:
            return await self.queueing.hand_on(standing)
        if not standing.may_run:
            return await self.queueing.wait(standing, order.has_waited_in_vain)
        if order.number < len(standing.record.turns):
            return Outcome(next="turn")
        try:
            return await self._think_and_save(standing, order)
        except Outage:
            raise
        except Exception:
            # A bug must end its question, or the whole conversation would wait behind it.
            log.exception("Turn %d of %s failed", order.number, order.asked.key)
            bare = replace(await self.groundwork.for_ending(standing.record), turns=[])
            return await self.queueing.finish(standing, bare, answers.broken(bare))

    async def _think_and_save(self, standing: Standing, order: TurnOrder) -> Outcome:
        live = self.queueing.listeners[order.asked.key]
        narrator = Narrator(live, self.checker, len(standing.record.turns))

        async def think() -> tuple[Transcript, Answer | Turn | Outcome]:
            transcript = None
            # Time in which the agent was down does not count, or an outage would fail what it was to keep.
            with suppress(TimeoutError):
                async with asyncio.timeout(max(order.since, self._started) + self.most_seconds - time.time()):
                    transcript = await self.groundwork.for_turn(standing.record)
                    return transcript, await self._decide(transcript, order, narrator)
            transcript = transcript or await self.groundwork.for_ending(standing.record)
            return transcript, answers.overdue(transcript, self.most_seconds)

        match await live.unless_ended(think()):
            case transcript, Answer() as answer:
                return await despite_outages(lambda: self.queueing.finish(standing, transcript, answer))
            case transcript, Turn() as turn:
                await despite_outages(lambda: self.ledger.save_turn(standing, turn))
                narrator.doing(transcript, [])
            case transcript, Outcome() as pause:
                busy = f"The model is busy. Trying again in {pause.seconds:.0f} s."
                narrator.doing(transcript, [Task(kind="wait", name=self.model.name, text=busy)])
                return pause
        return Outcome(next="turn")

    async def _decide(
        self, transcript: Transcript, order: TurnOrder, narrator: Narrator
    ) -> Answer | Turn | Outcome:
        if not transcript.tools:
            return answers.without_tools(transcript)
        turn = transcript.turns[-1]
        model = NoModel() if transcript.plan.is_an_order else self.model
        narrator.doing(transcript, [Task(kind="model", name=model.name)] if model.name else [])
        try:
            turn.decision = await model.decide(
                transcript, partial(narrator.hear, transcript), narrator.has_audience
            )
        except ModelError as error:
            log.warning("The model failed on %s: %s", order.asked.key, error)
            return _pause_for(error, order.pauses) or answers.without_model(transcript, error)

        turn.decision.retries = order.pauses
        self._check(turn.decision, transcript)
        has_turns_left = len(transcript.turns) < self.max_turns
        if turn.decision.calls:
            return turn if has_turns_left else answers.out_of_turns(transcript)
        if not turn.decision.objection:
            return answers.replied(transcript)
        is_first_objection = not any(each.decision.objection for each in transcript.turns[:-1])
        return turn if has_turns_left and is_first_objection else answers.replaced(transcript)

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
