"""`weather status`"""

from weather_cli.client import Client
from weather_cli.stack.finding import find_stack
from weather_cli.terminal import remark, show
from weather_common.settings import load_settings


def status(sample: bool, as_json: bool) -> int:
    settings = load_settings()
    found = find_stack(settings, sample) or find_stack(settings, sample=True)
    if not found:
        remark("No stack is running. Start one with `weather up`.")
        return 1
    if as_json:
        show(found.model_dump_json())
        return 0
    with Client(found.url) as client:
        health = client.health()
    state = (
        "Ready" if health and health.ready else f"Waiting for {health.waiting_for if health else 'the agent'}"
    )
    show(f"{state}: {found.url}{', with sample data' if found.sample_url else ''}")
    # The URL has the password, so it is shown only to programs.
    show(f"Broker: {found.broker.rpartition('@')[2] if found.broker else 'none'}")
    for name, pid in found.processes.items():
        show(f"  {name:<14}{pid}")
    return 0
