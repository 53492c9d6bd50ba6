"""Finding the stack that is running, however it was started."""

from weather_cli.client import Client
from weather_cli.stack.home import Home
from weather_settings.settings import Settings
from weather_wire.stack import StackStatus


def find_stack(settings: Settings, sample: bool) -> StackStatus | None:
    if status := Home.of(settings, sample).status():
        return status
    # One that `dapr run` started leaves no record, so it is looked for on the port. But a data folder that
    # was named must not be answered for by whichever other stack has the default port.
    given = settings.model_fields_set
    if sample or ("data_dir" in given and "port" not in given):
        return None
    health = Client(settings.url).health()
    return StackStatus(url=settings.url, broker=None, processes={}) if health and not health.sample else None
