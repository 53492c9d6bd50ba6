"""/mcp"""

import asyncio
from importlib import import_module
from typing import Annotated

from fastapi import APIRouter, Header, HTTPException, Response

from weather_agent.direct_tools import DirectTools
from weather_agent.entrypoints.access import User
from weather_agent.front_desk import FrontDesk
from weather_wire.limits import BODY_BYTES


def mcp_routes(direct: DirectTools, desk: FrontDesk) -> APIRouter:
    routes = APIRouter(include_in_schema=False)

    @routes.post("/mcp")
    async def exchange(user: User, content_length: Annotated[int, Header()] = 0) -> Response:
        # The transport keeps to the limit too, for a body in chunks, but does not say what it is.
        if content_length > BODY_BYTES:
            raise HTTPException(413, f"A request body may have at most {BODY_BYTES // 1024} KB.")
        # The first import takes half a second, which neither start-up nor other requests should wait for.
        await asyncio.to_thread(import_module, "weather_agent.entrypoints.mcp_http")
        from weather_agent.entrypoints.mcp_http import AgentBackend, McpResponse

        return McpResponse(AgentBackend(user, direct, desk))

    return routes
