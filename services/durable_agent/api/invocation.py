"""The port that the sidecar calls, with messages and with other apps' service invocations."""

from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

# Dapr sets this on every invocation, in place of any value that the calling app gave.
CALLER_HEADER = "dapr-caller-app-id"


@dataclass(frozen=True)
class AppPort:
    """An app that invokes the agent gets the public API, so it needs a key wherever an HTTP client does.

    It does not get the broker's route, on which a message's `user` is trusted.
    """

    api: ASGIApp
    subscriber: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_invocation = CALLER_HEADER in Headers(scope=scope)
        await (self.api if is_invocation else self.subscriber)(scope, receive, send)
