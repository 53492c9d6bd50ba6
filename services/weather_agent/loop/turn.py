"""A turn: run the tools that the last turn decided on, then ask the model what comes next.

A decision is saved before any tool acts on it, so a crash repeats at most one model call, and repeats
tool calls only under the keys that they had the first time.
"""

import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from weather_agent.errors import Outage
from weather_agent.live.narrator import Narrator
from weather_agent.loop import answers
from weather_agent.loop.deadline import Deadline
from weather_agent.loop.deciding import Decider, Next
from weather_agent.loop.groundwork import Groundwork
from weather_agent.loop.patience import despite_outages
from weather_agent.loop.queueing import Queueing
from weather_agent.loop.transcript import Transcript
from weather_agent.loop.workflow import Outcome, TurnOrder
from weather_agent.store.jobs import QuestionRef
from weather_agent.store.ledger import Ledger, Standing
from weather_agent.store.records import Asked, Turn
from weather_common.telemetry import span
from weather_wire.events import Task
from weather_wire.questions import Answer

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Turns:
    ledger: Ledger
    queueing: Queueing
    groundwork: Groundwork
    decider: Decider
    publish: Callable[[Asked], Awaitable[None]]
    most_seconds: float
    _started: float = field(default_factory=time.time)

    async def take(self, order: TurnOrder) -> Outcome:
        (standing,) = await self.ledger.look_up([order.question])
        if not standing:  # it has been erased
            return Outcome(next="end")
        asked = standing.record.asked
        with span(f"turn {order.number + 1}", asked.id, asked.traceparent):
            outcome = await self._take(standing, order)
        if outcome.next == "publish":
            # This spares an activity. If the broker is away, the workflow keeps trying.
            with suppress(Outage):
                await self.publish_answer(order.question)
                return Outcome(next="end")
        return outcome

    async def publish_answer(self, question: QuestionRef) -> None:
        (standing,) = await self.ledger.look_up([question])
        if standing and standing.record.owes_publication:
            await self.publish(standing.record.asked)
            await self.ledger.mark_published(standing)

    async def _take(self, standing: Standing, order: TurnOrder) -> Outcome:
        if standing.record.answer:
            return await self.queueing.hand_on(standing)
        if not standing.may_run:
            return self.queueing.wait(standing)
        if order.number < len(standing.record.turns):
            return Outcome(next="turn")
        try:
            return await self._think_and_save(standing, order)
        except Outage:
            raise
        except Exception:
            # A bug must end its question, or the whole conversation would wait behind it.
            log.exception("Turn %d of %s failed", order.number, order.question.key)
            bare = replace(await self.groundwork.for_ending(standing.record), turns=[])
            return await self.queueing.finish(standing, bare, answers.broken(bare))

    async def _think_and_save(self, standing: Standing, order: TurnOrder) -> Outcome:
        live = self.queueing.listeners[order.question.key]
        narrator = Narrator(live, self.decider.checker, len(standing.record.turns))
        # Time in which the agent was down does not count, or an outage would fail what it was to keep.
        deadline = Deadline(max(order.since, self._started), self.most_seconds)

        async def think() -> tuple[Transcript, Next]:
            transcript = None
            with suppress(TimeoutError):
                async with deadline.timeout:
                    transcript = await self.groundwork.for_turn(standing.record)
                    return transcript, await self.decider.decide(transcript, order.pauses, narrator, deadline)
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
                narrator.doing(transcript, [Task(kind="wait", name=self.decider.model.name, text=busy)])
                await despite_outages(partial(self.ledger.pause, standing, time.time() + pause.seconds))
                return pause.model_copy(update={"since": deadline.since})
        return Outcome(next="turn", since=deadline.since)
