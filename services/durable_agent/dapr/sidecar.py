"""The sidecar's HTTP API: service invocation, publishing and metadata."""

import json
import logging
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import urlencode

import aiohttp
from dapr.conf import settings as dapr_settings
from pydantic_core import to_json
from tenacity import retry, retry_if_exception_type, wait_fixed

from durable_agent.errors import Outage
from durable_agent.wire import PUBSUB

log = logging.getLogger(__name__)

# Longer than the state store's busy timeout, so that the store reports its own error first.
DEFAULT_SECONDS = 20.0


class Response(NamedTuple):
    status: int
    body: bytes

    @property
    def is_ok(self) -> bool:
        return self.status < 300

    def json(self) -> Any:
        if not self.is_ok:
            raise Outage(f"The Dapr sidecar answered {self.status}: {self.body.decode(errors='replace')}")
        # Pydantic's parser has a depth limit, and a stored record nests deeper than the input it contains.
        return json.loads(self.body) if self.body else None


class NoReply(Outage):
    """The sidecar did not respond in time."""


class NoBroker(Outage):
    """The stack runs without pub/sub."""


class Sidecar:
    def __init__(self) -> None:
        token = dapr_settings.DAPR_API_TOKEN
        self._session = aiohttp.ClientSession(
            dapr_settings.DAPR_HTTP_ENDPOINT
            or f"http://{dapr_settings.DAPR_RUNTIME_HOST}:{dapr_settings.DAPR_HTTP_PORT}",
            headers={"content-type": "application/json", **({"dapr-api-token": token} if token else {})},
            # Slow tool calls must not use up the connections that state calls need.
            connector=aiohttp.TCPConnector(limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
        )

    async def call(self, path: str, body: object = None, seconds: float = DEFAULT_SECONDS) -> Response:
        """A POST if there is a body, and otherwise a GET."""
        try:
            async with self._session.request(
                "GET" if body is None else "POST",
                f"/v1.0/{path}",
                data=None if body is None else to_json(body),
                timeout=aiohttp.ClientTimeout(total=seconds),
            ) as response:
                return Response(response.status, await response.read())
        except TimeoutError:
            raise NoReply(f"The Dapr sidecar did not answer within {seconds:g} s.") from None
        except aiohttp.ClientError as error:
            raise Outage("The Dapr sidecar cannot be reached.") from error

    async def invoke(self, app_id: str, method: str, body: object, seconds: float) -> Response:
        return await self.call(f"invoke/{app_id}/method/{method}", body, seconds)

    async def publish(self, topic: str, message: object, partition_key: str | None = None) -> None:
        """A broker with partitions, such as Kafka, keeps the messages with one key in order."""
        query = f"?{urlencode({'metadata.partitionKey': partition_key})}" if partition_key else ""
        response = await self.call(f"publish/{PUBSUB}/{topic}{query}", message)
        if b"ERR_PUBSUB_NOT_CONFIGURED" in response.body or b"ERR_PUBSUB_NOT_FOUND" in response.body:
            raise NoBroker("The stack has no pub/sub component.")
        response.json()

    @retry(retry=retry_if_exception_type(Outage), wait=wait_fixed(0.05))
    async def wait_until_up(self) -> None:
        (await self.call("healthz/outbound")).json()

    async def metadata(self, seconds: float) -> Any:
        return (await self.call("metadata", seconds=seconds)).json()

    async def shut_down(self, reason: str) -> None:
        """For a fault that only a new sidecar cures. Its supervisor starts one."""
        log.warning("The sidecar is told to shut down. %s.", reason)
        with suppress(Outage):
            await self.call("shutdown", {})

    async def close(self) -> None:
        await self._session.close()
