"""Wires the tools app together and runs it."""

from weather_common.settings import Settings
from weather_common.tool_serving import serve_toolbox
from weather_common.toolbox import Toolbox
from weather_gazetteer import Gazetteer, ensure_index
from weather_tools.tools import all_tools
from weather_tools.world import World


def create_toolbox(world: World) -> Toolbox:
    return Toolbox(all_tools(), provided={World: world})


async def main(settings: Settings) -> None:
    await serve_toolbox(create_toolbox(World(settings, Gazetteer(ensure_index()))))
