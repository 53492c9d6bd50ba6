"""Works around two cases in which the worker is slow to reconnect to its sidecar, or never does."""

import asyncio
from typing import Any

from grpc import UnaryStreamClientInterceptor, UnaryUnaryClientInterceptor

from durable_agent.dapr.sidecar import Sidecar
from durable_agent.errors import Outage

LOOK_SECONDS = 1.0
LOOKS_IN_VAIN = 5


class WorkerWatchdog(UnaryUnaryClientInterceptor, UnaryStreamClientInterceptor):
    def __init__(self) -> None:
        self._work_items: Any = None

    def intercept_unary_unary(self, continuation: Any, client_call_details: Any, request: Any) -> Any:
        # If this first call fails, the SDK sleeps for 2 to 15 s, however soon the sidecar is back.
        if client_call_details.method.endswith("/Hello"):
            client_call_details = client_call_details._replace(wait_for_ready=True)
        return continuation(client_call_details, request)

    def intercept_unary_stream(self, continuation: Any, client_call_details: Any, request: Any) -> Any:
        stream = continuation(client_call_details, request)
        if client_call_details.method.endswith("/GetWorkItems"):
            self._work_items = stream
        return stream

    async def guard(self, sidecar: Sidecar, look_seconds: float = LOOK_SECONDS) -> None:
        """Shuts down a sidecar that does not register the worker, so that its supervisor starts a new one.

        When a worker dies, Dapr accepts no new one until its workflows have stopped. A workflow that was
        about to be dispatched to the dead worker waits for a new worker first, which is a deadlock.
        """
        in_vain = 0
        while True:
            await asyncio.sleep(look_seconds)
            in_vain = in_vain + 1 if await self._is_kept_waiting(sidecar) else 0
            if in_vain >= LOOKS_IN_VAIN:
                in_vain = 0
                await sidecar.shut_down("It does not take the workflow worker on")

    async def _is_kept_waiting(self, sidecar: Sidecar) -> bool:
        if not (self._work_items and self._work_items.is_active()):
            return False
        try:
            return not (await sidecar.metadata(LOOK_SECONDS)).get("workflows", {}).get("connectedWorkers")
        except Outage:
            return False
