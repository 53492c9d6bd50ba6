"""Wires the tools app together and runs it."""

from durable_agent.extensions import Toolbox, serve_toolbox
from weather_gazetteer import Gazetteer, ensure_index
from weather_settings.settings import Settings
from weather_tools.calls.backends import Backends
from weather_tools.tools import all_tools


def create_toolbox(backends: Backends) -> Toolbox:
    return Toolbox(all_tools(), provided={Backends: backends})


async def main(settings: Settings) -> None:
    await serve_toolbox(create_toolbox(Backends(settings, Gazetteer(ensure_index()))))
