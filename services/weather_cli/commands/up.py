"""`weather up`"""

import os
import signal
import time
from contextlib import suppress

from durable_agent.extensions import PROVIDERS
from weather_cli.stack.home import Home
from weather_cli.stack.stack import AlreadyRunning, running_stack
from weather_cli.stack.upkeep import make_rounds
from weather_cli.terminal import command_line, remark
from weather_settings.settings import Settings

# Long enough for a stack that was just killed, or that was started for the occasion, to be gone.
WAIT_FOR_FOLDER_SECONDS = 180


def up(sample: bool) -> None:
    settings = Settings.load()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        _run_when_free(settings, sample)
    remark("Stopped.")


def _run_when_free(settings: Settings, sample: bool) -> None:
    home, has_explained = Home.of(settings, sample), False
    deadline = time.monotonic() + WAIT_FOR_FOLDER_SECONDS
    while True:
        try:
            return _run(settings, sample)
        except AlreadyRunning:
            other = home.status()
            if (other and not other.is_for_the_occasion) or time.monotonic() > deadline:
                raise
        if other and not has_explained:
            remark("Another command, such as `weather chat`, has a stack here. Waiting for it to end.")
            has_explained = True
        time.sleep(0.1)


def _run(settings: Settings, sample: bool) -> None:
    with running_stack(Home.of(settings, sample), os.environ, sample=sample) as stack:
        remark(_describe_model(settings))
        remark(f"Data and logs are in {stack.home.folder}")
        remark(f"Ready on {stack.status.url}{', with sample data' if sample else ''}. Ctrl+C stops it.")
        remark(f'Try: {command_line("ask", sample)} "Will it rain in Lyon tomorrow?"')
        own_broker_url = stack.status.broker if "broker" in stack.status.processes else None
        make_rounds(stack.home, own_broker_url, stack.stopping)
    raise SystemExit(1)


def _describe_model(settings: Settings) -> str:
    if settings.model:
        return f"The model is {settings.model}."
    offers = [
        f"{provider.key_variable} is set. To use it, add to .env: WEATHER_MODEL={name}:{provider.example}"
        for name, provider in PROVIDERS.items()
        if os.environ.get(provider.key_variable or "")
    ]
    return "\n".join(["WEATHER_MODEL is not set, so the built-in reader answers.", *offers])
