"""The two routes that make a Dapr app a tools app."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from fastapi import FastAPI

from weather_common.serving import app_address, listen, run_process, serve, sidecar_facing_app
from weather_common.toolbox import Tool, Toolbox
from weather_wire.tools import Catalogue, ToolRequest, ToolResult

# Tools block on slow sources, and a quick one must not queue behind them.
TOOLS_AT_ONCE = 1024


def run_tools_app(*tools: Tool) -> None:
    """All that a tools app's main program has to do. Serves until the process is stopped."""
    run_process(lambda _: serve_toolbox(Toolbox(tools, provided={})))


async def serve_toolbox(toolbox: Toolbox) -> None:
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(TOOLS_AT_ONCE, "tool"))
    await serve({listen(app_address()): _create_app(toolbox)})


def _create_app(toolbox: Toolbox) -> FastAPI:
    app = sidecar_facing_app()

    @app.get("/tools")
    async def list_tools() -> Catalogue:
        return toolbox.catalogue

    @app.post("/tools/{name}")
    async def run_tool(name: str, request: ToolRequest) -> ToolResult:
        """200 even when the tool fails: any other status would be taken for an outage, and retried."""
        return await toolbox.run(name, request)

    return app
