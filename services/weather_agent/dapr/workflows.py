"""Starting and waking workflows."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache

from dapr.ext.workflow.aio import DaprWorkflowClient
from dapr.ext.workflow.logger import LoggerOptions
from grpc import StatusCode
from grpc.aio import AioRpcError
from pydantic import BaseModel

from weather_agent.errors import Outage
from weather_agent.fair_limiter import FairLimiter, slots_for_share

log = logging.getLogger(__name__)

# Long enough to sit out a killed scheduler, whose lease takes 24 s to pass on.
START_SECONDS = 30
WAKE_SECONDS = 2
# More at once only fight over SQLite's write lock, which lengthens the slowest waits.
STARTS_AT_ONCE = 4


@cache  # its logger would keep a handler for each client that was ever made
def sdk_logging() -> LoggerOptions:
    # The SDK adds a handler of its own, which would print every line a second time.
    return LoggerOptions(log_level="WARNING", log_handler=logging.NullHandler())


class Workflows:
    def __init__(self) -> None:
        self._client: DaprWorkflowClient | None = None
        self._starts = FairLimiter(slots_for_share(STARTS_AT_ONCE))

    async def ensure_started(self, name: str, instance: str, argument: BaseModel, user: str = "") -> None:
        """Does nothing if the instance is running. One that has ended runs again.

        Starts are shared fairly between users. Those with no `user` together count as one.
        """
        async with self._calling(START_SECONDS) as client, self._starts.slot(user):
            try:
                await client.schedule_new_workflow(name, input=argument, instance_id=instance)
            except AioRpcError as error:
                # The status code differs between Dapr versions; these words do not.
                if "already exists" not in (error.details() or ""):
                    raise

    async def wake(self, instance: str, event: str) -> None:
        """Best effort: whoever waits for an event must also have a time-out."""
        try:
            async with self._calling(WAKE_SECONDS) as client:
                await client.raise_workflow_event(instance, event)
        except Outage as outage:
            log.warning("Could not wake %s: %s", instance, outage)

    async def erase(self, instance: str) -> None:
        """Its history too. It is given a moment to end by itself, since terminating stops no activity."""
        async with self._calling(START_SECONDS) as client:
            if not await client.get_workflow_state(instance, fetch_payloads=False):
                return
            try:
                await client.wait_for_workflow_completion(
                    instance, fetch_payloads=False, timeout_in_seconds=3
                )
            except TimeoutError:
                await client.terminate_workflow(instance)
                await client.wait_for_workflow_completion(instance, fetch_payloads=False)
            await client.purge_workflow(instance)

    @asynccontextmanager
    async def _calling(self, seconds: float) -> AsyncIterator[DaprWorkflowClient]:
        self._client = self._client or DaprWorkflowClient(logger_options=sdk_logging())
        try:
            async with asyncio.timeout(seconds):
                yield self._client
        except TimeoutError:
            raise Outage("Dapr's workflow engine did not answer in time.") from None
        except AioRpcError as error:
            if error.code() is StatusCode.UNAVAILABLE:
                # A channel that has failed waits up to two minutes to try again. A new one tries at once.
                self._client = None
            raise Outage(f"Dapr's workflow engine is not available: {error.details()}") from None
