"""How every workflow waits: for its activities through an outage, and for a timer or a `go` event."""

from collections.abc import Generator
from contextlib import suppress
from datetime import timedelta
from typing import Any

from dapr.ext.workflow import DaprWorkflowContext, RetryPolicy

GO = "go"

# An activity raises only when the store or the broker is away. It is retried sooner than the reconciler
# would take it for stalled, and after these attempts the reconciler starts its workflow again.
# No more attempts than this: the SDK raises the coefficient to their power, which would overflow.
THROUGH_OUTAGES = RetryPolicy(
    first_retry_interval=timedelta(seconds=1),
    backoff_coefficient=1.1,
    max_retry_interval=timedelta(seconds=30),
    max_number_of_attempts=7_000,
)


def wait_for_go(context: DaprWorkflowContext, seconds: float) -> Generator[Any, Any, None]:
    """A durable timer, cut short when there is something to look at, as when the question ahead ends."""
    with suppress(TimeoutError):
        yield context.wait_for_external_event(GO, timeout=timedelta(seconds=seconds))
