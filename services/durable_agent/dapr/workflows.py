"""Starting, waking and replacing workflows."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext, suppress
from functools import cache
from weakref import WeakValueDictionary

from dapr.ext.workflow import WorkflowStatus
from dapr.ext.workflow._durabletask.internal.orchestrator_service_pb2 import PurgeInstancesRequest
from dapr.ext.workflow.aio import DaprWorkflowClient
from dapr.ext.workflow.logger import LoggerOptions
from grpc import StatusCode
from grpc.aio import AioRpcError

from durable_agent.errors import Outage
from durable_agent.fair_limiter import FairLimiter, slots_for_share

log = logging.getLogger(__name__)

# Long enough to outlast a killed scheduler, whose lease takes 24 s to transfer except in a local stack.
START_SECONDS = 30
WAKE_SECONDS = 2
ENDING_SECONDS = 3
TERMINATING_SECONDS = 10
# A start lasts until the workflow's first step has run. Fewer concurrent starts leave the CPU idle and make
# the scheduler sync each one separately. More contend for SQLite's write lock, which raises tail latency.
STARTS_AT_ONCE = 8
# After consecutive starts by different users, each user is limited to one start at a time for this long.
SHARED_SECONDS = 5

_ENDED = (WorkflowStatus.COMPLETED, WorkflowStatus.FAILED, WorkflowStatus.TERMINATED)


@cache  # Without the cache, the SDK's logger would gain a handler for every client.
def sdk_logging() -> LoggerOptions:
    # The SDK adds a handler of its own, which would print every line a second time.
    return LoggerOptions(log_level="WARNING", log_handler=logging.NullHandler())


class Workflows:
    def __init__(self) -> None:
        self._client: DaprWorkflowClient | None = None
        self._starts = FairLimiter(slots_for_share(STARTS_AT_ONCE))
        self._last_start = 0.0
        self._last_user = ""
        self._shared_until = 0.0
        self._user_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def ensure_started(self, name: str, instance: str, argument: object, user: str = "") -> None:
        """Does nothing if the instance is running. One that has ended runs again.

        Starts are shared fairly between users. Those with no `user` together count as one.
        """
        arrived = time.monotonic()
        async with self._starts.slot(user), self._alone_if_shared(user):
            # The timeout counts from the last successful start, so a slow but moving queue never hits it.
            seconds = max(arrived, self._last_start) + START_SECONDS - time.monotonic()
            await self._start(name, instance, argument, seconds)
            self._last_start = time.monotonic()

    def _alone_if_shared(self, user: str) -> AbstractAsyncContextManager[None]:
        """Allows each user one start at a time while several users are active.

        Dapr runs workflows in the order that they start, so one user's burst would delay the others.
        """
        if user and self._last_user not in ("", user):
            self._shared_until = time.monotonic() + SHARED_SECONDS
        self._last_user = user or self._last_user
        is_shared = time.monotonic() < self._shared_until
        return self._user_locks.setdefault(user, asyncio.Lock()) if is_shared else nullcontext()

    async def _start(self, name: str, instance: str, argument: object, seconds: float) -> None:
        async with self._calling(seconds) as client:
            try:
                await client.schedule_new_workflow(name, input=argument, instance_id=instance)
            except AioRpcError as error:
                # The status code differs between Dapr versions, but this message does not.
                if "already exists" not in (error.details() or ""):
                    raise

    async def wake(self, instance: str, event: str) -> None:
        """Best effort: whoever waits for an event must also have a time-out."""
        try:
            async with self._calling(WAKE_SECONDS) as client:
                await client.raise_workflow_event(instance, event)
        except Outage as outage:
            log.warning("Could not wake %s: %s", instance, outage)

    async def restart(self, name: str, instance: str, argument: object) -> None:
        """Replaces a stalled instance. Reusing the id ensures that the old one cannot keep running too."""
        await self.erase(instance, is_ending=False)
        await self.ensure_started(name, instance, argument)

    async def erase(self, instance: str, is_ending: bool = True) -> None:
        """Terminates the instance and purges its history.

        With `is_ending`, it first gets a moment to finish, because terminating does not stop an activity.
        """
        async with self._calling(START_SECONDS) as client:
            if not (state := await client.get_workflow_state(instance, fetch_payloads=False)):
                return
            if state.runtime_status not in _ENDED and not (is_ending and await _ends_soon(client, instance)):
                is_pending = state.runtime_status is WorkflowStatus.PENDING
                try:
                    async with asyncio.timeout(TERMINATING_SECONDS if is_pending else None):
                        await client.terminate_workflow(instance)
                        await client.wait_for_workflow_completion(instance, fetch_payloads=False)
                except TimeoutError:
                    await _purge_by_force(client, instance)
                    return
            await client.purge_workflow(instance)

    async def unfinished(self) -> AsyncIterator[tuple[str, str, str]]:
        """The name, id and JSON input of each instance that has not completed. This reads every instance."""
        async for instance in self._instances():
            async with self._calling(START_SECONDS) as client:
                state = await client.get_workflow_state(instance)
            if state and state.runtime_status is not WorkflowStatus.COMPLETED and state.serialized_input:
                yield state.name, instance, state.serialized_input

    async def _instances(self) -> AsyncIterator[str]:
        token = None
        while True:
            async with self._calling(START_SECONDS) as client:
                page = await client.list_workflow_instance_ids(continuation_token=token)
            for instance in page.instance_ids:
                yield instance
            if not (token := page.continuation_token):
                return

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
                # A failed gRPC channel backs off for up to two minutes, but a new one connects immediately.
                self._client = None
            raise Outage(f"Dapr's workflow engine is not available: {error.details()}") from None


async def _purge_by_force(client: DaprWorkflowClient, instance: str) -> None:
    """For a workflow whose history has no start event.

    Dapr shows such a workflow as pending for ever, and ignores every event for it, including termination.
    """
    # Dapr's API has `force`, but the SDK has no argument for it.
    stub = vars(client)["_DaprWorkflowClient__obj"]._get_stub()
    await stub.PurgeInstances(PurgeInstancesRequest(instanceId=instance, force=True))
    # The actor still has the history in memory. An ordinary purge fails, but makes it let go of that.
    with suppress(AioRpcError):
        await client.purge_workflow(instance, recursive=False)


async def _ends_soon(client: DaprWorkflowClient, instance: str) -> bool:
    try:
        await client.wait_for_workflow_completion(
            instance, fetch_payloads=False, timeout_in_seconds=ENDING_SECONDS
        )
    except TimeoutError:
        return False
    return True
