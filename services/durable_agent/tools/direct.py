"""Tools called with no question and no model, as by MCP clients and `POST /v1/tools/{name}`."""

import uuid
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from durable_agent.errors import NotFound, Outage
from durable_agent.store.profiles import Profiles
from durable_agent.store.records import digest
from durable_agent.tools.runner import Tools
from durable_agent.wire.tools import Call, ToolRequest, ToolResult, ToolSpec


@dataclass(frozen=True)
class DirectTools:
    tools: Tools
    profiles: Profiles

    async def offered(self) -> list[ToolSpec]:
        if not (specs := await self.tools.offered()):
            raise Outage("No tools app answered.")
        return specs

    async def run(
        self, user: str, name: str, arguments: dict[str, Any], key: str | None = None
    ) -> ToolResult:
        """Sent again with the same `key`, a call that changes something does so once."""
        if name not in (each.name for each in await self.offered()):
            raise NotFound(f"There is no tool called {name}.")
        return await self.tools.run(
            name, ToolRequest(arguments=arguments, call=await self.call_for(user, key))
        )

    async def call_for(self, user: str, key: str | None = None) -> Call:
        own_key = f"direct-{digest(user, key or uuid.uuid4().hex)}"
        return Call(user=user, key=own_key, asked_at=datetime.now(UTC), profile=await self.profiles.get(user))
