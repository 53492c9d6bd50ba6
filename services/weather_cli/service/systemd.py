"""A systemd user unit."""

from pathlib import Path

from platformdirs import user_config_path

from durable_agent.extensions import SetupError
from weather_cli.service.manager import RESTART_SECONDS, Service, run

UNIT = "weather-agent.service"
_DEFINITION = """\
# Written by `weather service install`. Settings belong in .env in the working directory.
[Unit]
Description=Weather agent
StartLimitIntervalSec=0

[Service]
WorkingDirectory={folder}/
Environment={environment}
# The colon keeps systemd from reading a dollar sign as a variable.
ExecStart=:{command}
Restart=always
RestartSec={restart_seconds}
# `weather up` stops its own processes, in order.
KillMode=mixed

[Install]
WantedBy=default.target
"""


class Systemd:
    logs = f"`journalctl --user -u {UNIT}`"
    lasts = "It runs while you are logged in. To have it run from boot, run `loginctl enable-linger` once."

    def __init__(self) -> None:
        self.file: Path = user_config_path("systemd") / "user" / UNIT

    def definition(self, service: Service) -> bytes:
        if set(service.command[0]) & set("\"'\\"):
            raise SetupError(
                f"systemd runs no program with a quote or backslash in its path: {service.command[0]}"
            )
        return _DEFINITION.format(
            folder=_escaped(str(service.folder)),
            environment=" ".join(_quoted(f"{name}={value}") for name, value in service.environment.items()),
            command=" ".join(map(_quoted, service.command)),
            restart_seconds=RESTART_SECONDS,
        ).encode()

    def start(self) -> None:
        run("systemctl", "--user", "daemon-reload")
        run("systemctl", "--user", "enable", "--now", UNIT)

    def stop(self) -> None:
        run("systemctl", "--user", "disable", "--now", UNIT)

    def is_running(self) -> bool:
        return run("systemctl", "--user", "is-active", UNIT, check=False).returncode == 0


def _escaped(text: str) -> str:
    if not text.isprintable():
        raise SetupError(f"A systemd unit cannot hold {text!r}.")
    return text.replace("%", "%%")


def _quoted(text: str) -> str:
    return '"' + _escaped(text).replace("\\", "\\\\").replace('"', '\\"') + '"'
