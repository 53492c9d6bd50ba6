"""`weather up`"""

import os
import time

from durable_agent.local import AlreadyRunning, TopicRetention, remark, run_maintenance, stop_on_signals
from weather_cli.stack.finding import DataDir
from weather_cli.stack.plan import weather_stack
from weather_cli.terminal import command_line
from weather_settings.settings import Settings
from weather_wire import topics

# Long enough for a stack that was just killed, or an ephemeral one, to be gone.
WAIT_FOR_FOLDER_SECONDS = 180
RETENTION = TopicRetention(
    until_read=[topics.QUESTIONS],
    for_a_week=[topics.ANSWERS, f"{topics.ANSWERS}.*", topics.APPROVALS, topics.NOTICES, topics.REJECTED],
)


def up(sample: bool) -> None:
    settings = Settings.load()
    with stop_on_signals():
        _run_when_free(settings, sample)


def _run_when_free(settings: Settings, sample: bool) -> None:
    data_dir, has_explained = DataDir.of(settings, sample), False
    deadline = time.monotonic() + WAIT_FOR_FOLDER_SECONDS
    while True:
        try:
            return _run(settings, sample)
        except AlreadyRunning:
            other = data_dir.status()
            if (other and not other.ephemeral) or time.monotonic() > deadline:
                raise
        if other and not has_explained:
            remark("Another command, such as `weather chat`, has a stack here. Waiting for it to end.")
            has_explained = True
        time.sleep(0.1)


def _run(settings: Settings, sample: bool) -> None:
    with weather_stack(DataDir.of(settings, sample), os.environ, sample=sample) as stack:
        remark(_describe_model(settings))
        remark(f"Data and logs are in {stack.data_dir.path}")
        remark(f"Ready on {stack.status.url}{', with sample data' if sample else ''}. Ctrl+C stops it.")
        remark(f'Try: {command_line("ask", sample)} "Will it rain in Lyon tomorrow?"')
        run_maintenance(stack, RETENTION)
    raise SystemExit(1)


def _describe_model(settings: Settings) -> str:
    if settings.model:
        return f"The model is {settings.model}."
    return "No model is set, so the built-in reader answers. `weather model` sets one up."
