"""The two routes that make a Dapr app a tools app."""

from fastapi import FastAPI, Response

from durable_agent.process.env_file import load_env_file
from durable_agent.process.serving import app_address, listen, run_process, serve, sidecar_facing_app
from durable_agent.process.settings import Settings
from durable_agent.tools.toolbox import Tool, Toolbox
from durable_agent.wire.tools import Catalogue, ToolRequest


def run_tools_app(*tools: Tool) -> None:
    """All that a tools app's main program has to do. Serves until the process is stopped."""

    async def main() -> None:
        load_env_file(Settings.variable(""))
        await serve_toolbox(Toolbox(tools, provided={}))

    run_process(main, "tools")


async def serve_toolbox(toolbox: Toolbox) -> None:
    await serve({listen(app_address()): _create_app(toolbox)})


def _create_app(toolbox: Toolbox) -> FastAPI:
    app = sidecar_facing_app()

    @app.get("/tools")
    async def list_tools() -> Catalogue:
        return toolbox.catalogue

    @app.post("/tools/{name}")
    async def run_tool(name: str, request: ToolRequest) -> Response:
        """200 even when the tool fails: any other status would be taken for an outage, and retried."""
        result = await toolbox.run(name, request)
        return Response(result.model_dump_json(), media_type="application/json")

    return app
