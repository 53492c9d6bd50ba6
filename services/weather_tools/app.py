"""Wires the tools app together and runs it."""

from durable_agent.extensions import Toolbox, serve_toolbox
from weather_gazetteer import Gazetteer, ensure_index
from weather_settings.settings import Settings
from weather_tools.tools import all_tools
from weather_tools.world import World


def create_toolbox(world: World) -> Toolbox:
    return Toolbox(all_tools(), provided={World: world})


async def main(settings: Settings) -> None:
    await serve_toolbox(create_toolbox(World(settings, Gazetteer(ensure_index()))))
