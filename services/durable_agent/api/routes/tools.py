"""/v1/tools"""

from typing import Annotated, Any

from fastapi import APIRouter, Header, Request, Response
from pydantic import RootModel

from durable_agent.api.access import User
from durable_agent.api.bodies import documented_body, read_body
from durable_agent.api.csv_replies import CSV_CONTENT, Format, csv_reply
from durable_agent.tools.direct import DirectTools
from durable_agent.tools.errors import raise_for
from durable_agent.wire import Interface
from durable_agent.wire.tables import table_in
from durable_agent.wire.tools import Catalogue, ToolResult


class Arguments(RootModel[dict[str, Any]]):
    """As the tool's own schema in `GET /v1/tools` describes them."""


def tool_routes(interface: Interface, tools: DirectTools) -> APIRouter:
    routes = APIRouter(prefix="/v1", tags=["Tools"])

    @routes.get("/tools")
    async def list_tools(user: User) -> Catalogue:
        return Catalogue(tools=await tools.offered(user))

    @routes.post(
        "/tools/{name}",
        response_model=interface.result,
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
        if format == "csv":
            return csv_reply(table_in(raise_for(result).data), result.text, interface.name)
        return interface.result.of(result)

    return routes
