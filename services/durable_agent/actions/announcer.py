"""Takes an approval request to the topic and to its user's channels."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from durable_agent.dapr.sidecar import NoBroker, Sidecar
from durable_agent.store.records import digest
from durable_agent.wire.actions import ApprovalRequest

log = logging.getLogger(__name__)

SEND_SECONDS = 20
_TOPIC = "topic"

ApprovalSender = Callable[[ApprovalRequest], Awaitable[bool]]
"""Whether the channel took the request. If it did not, it is tried again for as long as the request waits."""
ApprovalChannels = Callable[[str], Awaitable[Mapping[str, ApprovalSender]]]
"""A user's channels, each under a name that stays the same and holds no secret."""


@dataclass(frozen=True)
class Announcer:
    sidecar: Sidecar
    topic: str
    channels: list[ApprovalChannels] = field(default_factory=list)

    async def announce(self, request: ApprovalRequest, but_not_to: Collection[str]) -> dict[str, bool]:
        """Whether each took it. They are tried side by side, so that a dead one holds up no other."""
        sends: dict[str, ApprovalSender] = {_TOPIC: self._publish}
        for channels_of in self.channels:
            sends |= await channels_of(request.user)
        names = [name for name in sends if name not in but_not_to]
        outcomes = await asyncio.gather(*(_try(name, sends[name], request) for name in names))
        return dict(zip(names, outcomes, strict=True))

    async def _publish(self, request: ApprovalRequest) -> bool:
        with suppress(NoBroker):
            await self.sidecar.publish(self.topic, request, digest(request.user))
        return True


async def _try(name: str, send: ApprovalSender, request: ApprovalRequest) -> bool:
    try:
        return await asyncio.wait_for(send(request), SEND_SECONDS)
    except Exception as error:
        log.warning("The approval %s did not reach the channel %s: %r", request.id, name, error)
        return False
