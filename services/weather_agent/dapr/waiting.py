"""How every workflow waits: for its activities through an outage, and for a timer or a `go` event."""

from collections.abc import Generator
from datetime import timedelta
from typing import Any

from dapr.ext.workflow import DaprWorkflowContext, RetryPolicy

GO = "go"

# An activity raises only when the store or the broker is away, and then it is tried for nearly five days.
# No more attempts than this: the SDK raises the coefficient to their power, which would overflow.
THROUGH_OUTAGES = RetryPolicy(
    first_retry_interval=timedelta(seconds=1),
    backoff_coefficient=1.1,
    max_retry_interval=timedelta(minutes=1),
    max_number_of_attempts=7_000,
)


def wait_for_go(context: DaprWorkflowContext, seconds: float) -> Generator[Any, Any, bool]:
    """A durable timer, cut short when there is something to look at, as when the question ahead ends."""
    try:
        yield context.wait_for_external_event(GO, timeout=timedelta(seconds=seconds))
    except TimeoutError:
        return False
    return True
