"""/v1/tools and /v1/weather"""

from typing import Annotated, Any

from fastapi import APIRouter, Header, Query, Request, Response
from pydantic import RootModel

from weather_agent.direct_tools import DirectTools
from weather_agent.entrypoints.access import User
from weather_agent.entrypoints.bodies import documented_body, read_body
from weather_agent.entrypoints.csv_replies import CSV_CONTENT, Format, csv_reply
from weather_common.tables import table_in
from weather_common.toolbox import raise_for
from weather_wire.profiles import Units
from weather_wire.tools import Catalogue, ToolResult


class Arguments(RootModel[dict[str, Any]]):
    """As the tool's own schema in `GET /v1/tools` describes them."""


def tool_routes(tools: DirectTools) -> APIRouter:
    routes = APIRouter(prefix="/v1", tags=["Tools"])

    @routes.get("/weather")
    async def current_weather(
        user: User, city: Annotated[str | None, Query(max_length=200)] = None, units: Units | None = None
    ) -> ToolResult:
        """The weather now, with no model. Without `city`, at the user's home."""
        return raise_for(
            await tools.run(user, "get_weather", {"places": [city] if city else [], "units": units})
        )

    @routes.get("/tools")
    async def list_tools(user: User) -> Catalogue:
        return Catalogue(tools=await tools.offered())

    @routes.post(
        "/tools/{name}",
        response_model=ToolResult,
        responses=CSV_CONTENT,
        openapi_extra=documented_body(Arguments),
    )
    async def run_tool(
        name: str,
        request: Request,
        user: User,
        idempotency_key: Annotated[str | None, Header()] = None,
        format: Format = "json",
    ) -> ToolResult | Response:
        """Runs one tool. It gives 200 also where the tool fails, with the reason in `error`."""
        result = await tools.run(user, name, (await read_body(request, Arguments)).root, idempotency_key)
        return csv_reply(table_in(raise_for(result).data), result.text) if format == "csv" else result

    return routes
