"""MCP over streamable HTTP. Only `routes/mcp.py` imports this, and only when it is first needed."""

from dataclasses import dataclass
from typing import Any

from fastapi import Response
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Receive, Scope, Send

from weather_agent.direct_tools import DirectTools
from weather_agent.errors import Outage, Refusal
from weather_agent.front_desk import FrontDesk
from weather_common.mcp_server import Backend, create_server
from weather_wire.limits import BODY_BYTES
from weather_wire.questions import Answer, Question
from weather_wire.tools import ToolResult, ToolSpec


@dataclass(frozen=True)
class AgentBackend:
    user: str
    direct: DirectTools
    desk: FrontDesk
    explained_errors = (Refusal, Outage)

    async def tools(self) -> list[ToolSpec]:
        return await self.direct.offered()

    async def run_tool(self, name: str, arguments: dict[str, Any]) -> ToolResult:
        return await self.direct.run(self.user, name, arguments)

    async def ask(self, question: Question) -> Answer:
        return await self.desk.ask(question.model_copy(update={"user": self.user}))


class McpResponse(Response):
    """Hands the request to a server that lasts only as long as it does, and knows only its user."""

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        # Host and Origin were checked by NoOtherSites, as for every route.
        self._manager = StreamableHTTPSessionManager(
            create_server(backend), stateless=True, json_response=True, max_request_body_size=BODY_BYTES
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self._manager.run():
            await self._manager.handle_request(scope, receive, send)
