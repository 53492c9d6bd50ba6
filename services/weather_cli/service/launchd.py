"""A launchd agent, on macOS."""

import os
import plistlib
from pathlib import Path

from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_fixed

from durable_agent.extensions import SetupError
from weather_cli.service.manager import RESTART_SECONDS, Service, run

LABEL = "local.weather-agent"


class Launchd:
    lasts = "It runs while you are logged in and the Mac is awake."

    def __init__(self) -> None:
        library = Path.home() / "Library"
        self.file = library / "LaunchAgents" / f"{LABEL}.plist"
        self.logs = str(library / "Logs" / "weather-agent.log")
        self._domain = f"gui/{os.getuid()}"

    def definition(self, service: Service) -> bytes:
        return plistlib.dumps(
            {
                "Label": LABEL,
                "ProgramArguments": list(service.command),
                "WorkingDirectory": str(service.folder),
                "EnvironmentVariables": dict(service.environment),
                "KeepAlive": True,
                "RunAtLoad": True,
                "ThrottleInterval": RESTART_SECONDS,
                "StandardOutPath": self.logs,
                "StandardErrorPath": self.logs,
            }
        )

    # `bootout` can return before the old job is gone, and until then `bootstrap` fails.
    @retry(
        retry=retry_if_exception_type(SetupError), stop=stop_after_delay(5), wait=wait_fixed(1), reraise=True
    )
    def start(self) -> None:
        run("launchctl", "bootstrap", self._domain, str(self.file))

    def stop(self) -> None:
        if self._description():
            run("launchctl", "bootout", f"{self._domain}/{LABEL}")

    def is_running(self) -> bool:
        return "state = running" in self._description()

    def _description(self) -> str:
        """Empty if the job is not loaded."""
        done = run("launchctl", "print", f"{self._domain}/{LABEL}", check=False)
        return "" if done.returncode else done.stdout
