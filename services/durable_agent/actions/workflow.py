"""One workflow an action. Its name and its steps are part of what users have stored."""

from collections.abc import Generator
from typing import Any

from dapr.ext.workflow import DaprWorkflowContext

from durable_agent.dapr.waiting import THROUGH_OUTAGES, wait_for_go
from durable_agent.store.jobs import ActionRef

ADVANCE_ACTION = "advance_action"


def run_action(context: DaprWorkflowContext, action: ActionRef) -> Generator[Any, Any, None]:
    seconds = yield context.call_activity(ADVANCE_ACTION, input=action, retry_policy=THROUGH_OUTAGES)
    if seconds is not None:
        # The user's reply raises the event. Until then this is a row in a database, and holds nothing else.
        yield from wait_for_go(context, seconds)
        # With an empty history, so that a tool can be asked for its result for weeks.
        context.continue_as_new(action, save_events=True)
