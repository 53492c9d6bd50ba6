"""A sidecar for a user's own app, joined to a stack that is running."""

import os
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from http.client import HTTPConnection
from pathlib import Path

from durable_agent.extensions import SetupError
from weather_cli.provide.programs import provide_programs
from weather_cli.stack import guardian, project
from weather_cli.stack.home import Home
from weather_cli.stack.parts import Parts
from weather_cli.stack.ports import LOOPBACK, Ports
from weather_cli.stack.stack import GIVE_UP_AFTER_DEATHS, READY_SECONDS, TICK_SECONDS
from weather_cli.stack.supervisor import Part, Supervisor
from weather_cli.terminal import remark


@dataclass(frozen=True)
class Sidecar:
    environment: Mapping[str, str]
    """What its app needs, to reach it and be reached."""
    process_group: int
    """Whatever joins this group ends with the sidecar, even if this process is killed."""
    supervisor: Supervisor

    def tend(self) -> None:
        if self.supervisor.tend():
            remark("The app's sidecar died and is being restarted.")


@contextmanager
def guest_sidecar(home: Home, app_id: str) -> Iterator[Sidecar]:
    """Yields once the app can publish and invoke through it."""
    dapr = home.folder / ".dapr"
    own = Home(dapr / "guests" / app_id)
    with ExitStack() as cleanup:
        claim = _claim(own, app_id)
        cleanup.callback(os.close, claim)
        cleanup.callback(shutil.rmtree, own.folder, ignore_errors=True)
        configuration = project.write_guest_resources(own.folder / "resources", dapr / "resources", app_id)
        environment, part = _recipe(app_id, configuration)
        # In the stack's folder, because the name resolver's path counts from there.
        supervisor = Supervisor([part], home, claim)
        cleanup.callback(supervisor.stop)
        _wait_until_ready(supervisor, int(environment["DAPR_HTTP_PORT"]), home.log(part.name))
        yield Sidecar(environment, os.getpgid(supervisor.pids[part.name]), supervisor)


def _claim(own: Home, app_id: str) -> int:
    # A run that was just killed keeps its claim until its guardian has ended its processes.
    deadline = time.monotonic() + guardian.GRACE_SECONDS + 1
    while (claim := own.claim()) is None:
        if time.monotonic() > deadline:
            raise SetupError(f"An app with the id {app_id} is already running on this stack.")
        time.sleep(TICK_SECONDS)
    return claim


def _recipe(app_id: str, configuration: Path) -> tuple[dict[str, str], Part]:
    """The app's environment, and its sidecar."""
    parts = Parts(
        provide_programs(wants_redis=False), Ports(), os.environ, placement_port=0, scheduler_port=0
    )
    guest = project.App(app_id, arguments=[], hosts_workflows=False)
    app, sidecar = parts.app_and_sidecar(guest, configuration, waits_for=lambda: None)
    # Dapr's SDKs prefer these to the ports, so inherited ones would lead to some other sidecar.
    endpoints = {
        "DAPR_HTTP_ENDPOINT": f"http://{LOOPBACK}:{app.environment['DAPR_HTTP_PORT']}",
        "DAPR_GRPC_ENDPOINT": f"{LOOPBACK}:{app.environment['DAPR_GRPC_PORT']}",
    }
    return {**app.environment, **endpoints, "APP_ID": app_id}, replace(sidecar, name=f"run-{app_id}-sidecar")


def _wait_until_ready(supervisor: Supervisor, port: int, log: Path) -> None:
    deadline = time.monotonic() + READY_SECONDS
    while True:
        is_failing = any(death.in_a_row >= GIVE_UP_AFTER_DEATHS for death in supervisor.tend())
        if is_failing or time.monotonic() > deadline:
            raise SetupError(f"The app's sidecar cannot start. {log} says why.")
        if supervisor.pids and _is_ready(port):
            return
        time.sleep(TICK_SECONDS)


def _is_ready(port: int) -> bool:
    # Plain `healthz` would wait for the app, which has not been started and need not ever listen.
    with suppress(OSError), closing(HTTPConnection(LOOPBACK, port, timeout=1)) as connection:
        connection.request("GET", "/v1.0/healthz/outbound")
        return connection.getresponse().status == 204
    return False
