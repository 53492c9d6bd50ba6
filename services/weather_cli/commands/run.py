"""`weather run`"""

import re
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

from durable_agent.extensions import SetupError
from durable_agent.local import POLL_SECONDS, GuestSidecar, guest_sidecar
from weather_cli.errors import WrongUsage
from weather_cli.stack import project
from weather_cli.stack.finding import DataDir
from weather_cli.stack.plan import set_up_machine
from weather_cli.terminal import command_line
from weather_settings.settings import Settings

KILLED_BY_SIGNAL = 128
STOP_SECONDS = 5
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def run(app_id: str, command: list[str], sample: bool) -> int:
    """Returns the command's exit code, as a shell would give it."""
    if mistake := _mistake_in(app_id, command):
        raise WrongUsage(mistake)
    settings = Settings.load()
    data_dir = DataDir.of(settings, sample)
    status = data_dir.status()
    if not status or status.ephemeral:
        has_missed_one = not sample and DataDir.of(settings, sample=True).status()
        other = ", or join the sample one with --sample" if has_missed_one else ""
        raise SetupError(f"There is no stack to join. Start one with `{command_line('up', sample)}`{other}.")
    for number in STOP_SIGNALS:
        signal.signal(number, lambda received, _: sys.exit(KILLED_BY_SIGNAL + received))
    with guest_sidecar(data_dir, app_id, set_up_machine(wants_redis=False)) as sidecar:
        return _run_beside(sidecar, command)


def _mistake_in(app_id: str, command: list[str]) -> str | None:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,62}", app_id):
        return "--app-id: use up to 63 letters, digits, hyphens and underscores, as in help-desk."
    if app_id.lower() in (each.id for each in project.apps()):
        return f"--app-id: {app_id} is one of the stack's own apps. Choose another id."
    if not command:
        return "Give the app's command after `--`."
    return None if shutil.which(command[0]) else f"There is no program called {command[0]}."


def _run_beside(sidecar: GuestSidecar, command: list[str]) -> int:
    # Outside the terminal's process group, reading from it would suspend the app.
    stdin = subprocess.DEVNULL if sys.stdin and sys.stdin.isatty() else None
    try:
        app = subprocess.Popen(
            command, env=sidecar.environment, stdin=stdin, process_group=sidecar.process_group
        )
    except OSError as error:
        raise SetupError(f"Cannot run {command[0]}: {error.strerror}") from None
    try:
        while not _has_ended(app, POLL_SECONDS):
            sidecar.poll()
    finally:
        _stop(app)
    return app.returncode if app.returncode >= 0 else KILLED_BY_SIGNAL - app.returncode


def _stop(app: subprocess.Popen[bytes]) -> None:
    for number in STOP_SIGNALS:  # A second Ctrl+C must not cut the cleaning up short.
        signal.signal(number, signal.SIG_IGN)
    app.terminate()
    if not _has_ended(app, STOP_SECONDS):
        app.kill()
        app.wait()


def _has_ended(app: subprocess.Popen[bytes], seconds: float) -> bool:
    with suppress(subprocess.TimeoutExpired):
        app.wait(seconds)
    return app.returncode is not None
