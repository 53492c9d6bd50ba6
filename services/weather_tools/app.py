"""The two routes that make a Dapr app a tools app."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from fastapi import FastAPI

from weather_common.serving import app_address, listen, serve, sidecar_facing_app
from weather_common.settings import Settings
from weather_common.toolbox import Toolbox
from weather_gazetteer import Gazetteer, ensure_index
from weather_tools.tools import all_tools
from weather_tools.world import World
from weather_wire.tools import Catalogue, ToolRequest, ToolResult

# Tools block on slow sources, and a quick one must not queue behind them.
TOOLS_AT_ONCE = 256


def create_app(toolbox: Toolbox) -> FastAPI:
    app = sidecar_facing_app()

    @app.get("/tools")
    async def list_tools() -> Catalogue:
        return toolbox.catalogue

    @app.post("/tools/{name}")
    async def run_tool(name: str, request: ToolRequest) -> ToolResult:
        """200 even when the tool fails: any other status would be taken for an outage, and retried."""
        return await toolbox.run(name, request)

    return app


def create_toolbox(world: World) -> Toolbox:
    return Toolbox(all_tools(), provided={World: world})


async def main(settings: Settings) -> None:
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(TOOLS_AT_ONCE, "tool"))
    app = create_app(create_toolbox(World(settings, Gazetteer(ensure_index()))))
    await serve({listen(app_address()): app})
