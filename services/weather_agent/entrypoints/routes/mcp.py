"""/mcp"""

import asyncio
from importlib import import_module
from typing import Annotated

from fastapi import APIRouter, Header, Response

from weather_agent.direct_tools import DirectTools
from weather_agent.entrypoints.access import User
from weather_agent.entrypoints.bodies import check_size
from weather_agent.front_desk import FrontDesk


def mcp_routes(direct: DirectTools, desk: FrontDesk) -> APIRouter:
    routes = APIRouter(include_in_schema=False)

    @routes.post("/mcp")
    async def exchange(user: User, content_length: Annotated[int, Header()] = 0) -> Response:
        # The transport keeps to the limit too, for a body in chunks, but does not say what it is.
        check_size(content_length)
        # The first import takes half a second, which neither start-up nor other requests should wait for.
        await asyncio.to_thread(import_module, "weather_agent.entrypoints.mcp_http")
        from weather_agent.entrypoints.mcp_http import AgentBackend, McpResponse

        return McpResponse(AgentBackend(user, direct, desk))

    return routes
