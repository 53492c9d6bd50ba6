"""One workflow a watched place, and one a notice. Their names and steps are part of what is stored."""

from collections.abc import Generator
from contextlib import suppress
from datetime import timedelta
from typing import Any

from dapr.ext.workflow import DaprWorkflowContext, RetryPolicy, TaskFailedError
from pydantic import BaseModel

from weather_agent.dapr.waiting import THROUGH_OUTAGES, wait_for_go

WATCH_PLACE = "watch_place"
CHECK_PLACE = "check_place"
DELIVER_NOTICE = "deliver_notice"
SEND_NOTICE = "send_notice"

# About two days, after which a notice is no longer news.
UNTIL_STALE = RetryPolicy(
    first_retry_interval=timedelta(seconds=1),
    backoff_coefficient=1.3,
    max_retry_interval=timedelta(minutes=15),
    max_number_of_attempts=220,
)


class Post(BaseModel):
    place: str
    run: str
    """New each time the place gets its first watch, so that it never counts on a workflow that is ending."""

    @property
    def instance(self) -> str:
        return f"{self.place}-{self.run}"


class Sending(BaseModel):
    notice: str
    channel: str


class Delivery(BaseModel):
    notice: str
    channels: list[str]


def watch_place(context: DaprWorkflowContext, post: Post) -> Generator[Any, Any, None]:
    seconds = yield context.call_activity(CHECK_PLACE, input=post, retry_policy=THROUGH_OUTAGES)
    if seconds is not None:
        yield from wait_for_go(context, seconds + 1)  # timers fire up to a second early
        # With an empty history, so that a watch can stand for years.
        context.continue_as_new(post)


def deliver_notice(context: DaprWorkflowContext, delivery: Delivery) -> Generator[Any, Any, None]:
    sendings = (Sending(notice=delivery.notice, channel=each) for each in delivery.channels)
    # All are started before any is waited for, so that a dead channel holds up no other.
    tasks: list[Any] = [
        context.call_activity(SEND_NOTICE, input=each, retry_policy=UNTIL_STALE) for each in sendings
    ]
    for task in tasks:
        with suppress(TaskFailedError):
            yield task
