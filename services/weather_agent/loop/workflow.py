"""One workflow a question, one activity a turn.

Dapr replays this function from its history after every step and every crash, so it may do nothing but
call activities and wait. The names and the order of its steps are part of what users have stored.
"""

from collections.abc import Generator
from datetime import UTC
from typing import Any, Literal

from dapr.ext.workflow import DaprWorkflowContext
from pydantic import BaseModel

from weather_agent.dapr.waiting import THROUGH_OUTAGES, wait_for_go
from weather_agent.store.records import Asked

ANSWER_QUESTION = "answer_question"
TAKE_TURN = "take_turn"
PUBLISH_ANSWER = "publish_answer"


class TurnOrder(BaseModel):
    asked: Asked
    number: int = 0
    pauses: int = 0
    """How often this turn has been put off because the model was busy."""
    has_waited_in_vain: bool = False
    since: float = 0
    """When the question came to the head of its queue, which is what its deadline counts from."""


class Outcome(BaseModel):
    next: Literal["queue", "pause", "turn", "publish", "end"]
    seconds: float = 0
    since: float = 0
    """What the deadline now counts from, if the turn has moved it by waiting for the model."""


def answer_question(context: DaprWorkflowContext, asked: Asked) -> Generator[Any, Any, None]:
    order = TurnOrder(asked=asked, since=_now(context))
    while True:
        result = yield context.call_activity(TAKE_TURN, input=order, retry_policy=THROUGH_OUTAGES)
        outcome = Outcome.model_validate(result)
        order.since = max(order.since, outcome.since)
        match outcome.next:
            case "turn":
                order = TurnOrder(asked=asked, number=order.number + 1, since=order.since)
            case "pause":
                yield from wait_for_go(context, outcome.seconds)
                order = TurnOrder(
                    asked=asked, number=order.number, pauses=order.pauses + 1, since=order.since
                )
            case "queue":
                was_woken = yield from wait_for_go(context, outcome.seconds)
                order = TurnOrder(asked=asked, has_waited_in_vain=not was_woken, since=_now(context))
            case "publish":
                # After the answer is stored, so that a broker outage holds up no conversation.
                yield context.call_activity(PUBLISH_ANSWER, input=asked, retry_policy=THROUGH_OUTAGES)
                return
            case "end":
                return


def _now(context: DaprWorkflowContext) -> float:
    """The same on every replay."""
    return context.current_utc_datetime.replace(tzinfo=UTC).timestamp()
