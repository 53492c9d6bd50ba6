"""/v1/weather"""

from typing import Annotated

from fastapi import APIRouter, Query

from durable_agent.extensions import DirectTools, MeteredUser, raise_for
from weather_wire.profiles import Units
from weather_wire.tools import ToolResult


def weather_routes(tools: DirectTools) -> APIRouter:
    routes = APIRouter(prefix="/v1", tags=["Tools"])

    @routes.get("/weather")
    async def current_weather(
        user: MeteredUser,
        city: Annotated[str | None, Query(max_length=200)] = None,
        units: Units | None = None,
    ) -> ToolResult:
        """The weather now, with no model. Without `city`, at the user's home."""
        result = await tools.run(user, "get_weather", {"places": [city] if city else [], "units": units})
        return ToolResult.of(raise_for(result))

    return routes
