"""The processes that `weather up` would run, under its supervisor, and optionally a second replica."""

import asyncio
import os
import shutil
import signal
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from durable_agent.errors import SetupError
from weather_cli.provide.programs import provide_programs
from weather_cli.stack import project
from weather_cli.stack.broker import own_broker
from weather_cli.stack.home import Home
from weather_cli.stack.parts import Parts
from weather_cli.stack.plan import plan_stack
from weather_cli.stack.ports import LOOPBACK, Ports
from weather_cli.stack.stack import TICK_SECONDS
from weather_cli.stack.supervisor import Part, Supervisor

SHARED_COMPONENTS = Path(__file__).parents[1] / "deploy" / "postgres"


class Cluster:
    """Each replica has a folder of its own, as if on another machine. They share only the components."""

    def __init__(self, folder: Path, environment: Mapping[str, str], ports: Ports, postgres_url: str | None):
        self._environment, self._ports, self._postgres_url = environment, ports, postgres_url
        self._programs = provide_programs(wants_redis=True)
        self._homes = [Home(folder), Home(folder / "replica")][: 2 if postgres_url else 1]
        self._claims = [claim(home) for home in self._homes]
        self._api_ports = [ports.take() for _ in self._homes]
        self._supervisors: list[Supervisor] = []
        self.broker_url = ""

    @property
    def urls(self) -> list[str]:
        return [f"http://{LOOPBACK}:{port}" for port in self._api_ports]

    @property
    def pids(self) -> dict[str, int]:
        return {name: pid for each in self._supervisors for name, pid in each.pids.items()}

    def start(self) -> None:
        """With new ports and tokens for all but the API and the broker, as at every `weather up`."""
        first = self._first_machine()
        machines = [first, *(list(self._replica(first, port)) for port in self._api_ports[1:])]
        self._supervisors = list(map(Supervisor, machines, self._homes, self._claims))

    async def tend(self) -> None:
        while True:
            for supervisor in self._supervisors:
                supervisor.tend()
            await asyncio.sleep(TICK_SECONDS)

    def kill_and_start_again(self, loses_scheduler_folder: bool = False) -> None:
        doomed, self._supervisors = self._supervisors, []
        _kill(*doomed)
        if loses_scheduler_folder:
            shutil.rmtree(self._homes[0].folder / ".dapr" / "scheduler")
        self.start()

    async def freeze(self, seconds: float) -> None:
        """Stops every process at once, as a laptop does when it sleeps."""
        pids = self.pids.values()
        for pid in pids:
            send_signal(pid, signal.SIGSTOP)
        await asyncio.sleep(seconds)
        for pid in pids:
            send_signal(pid, signal.SIGCONT)

    def retire_replica(self) -> None:
        self._api_ports.pop()
        _kill(self._supervisors.pop())

    def close(self) -> None:
        _kill(*self._supervisors)
        for each in self._claims:
            os.close(each)

    def _first_machine(self) -> list[Part]:
        if not self._programs.redis:
            raise SetupError("The chaos run needs Redis.")
        home, environment = self._homes[0], {**self._environment, "WEATHER_PORT": str(self._api_ports[0])}
        if not self._postgres_url:
            plan = plan_stack(home, environment, sample=False, for_the_occasion=False)
            self.broker_url = plan.status.broker or ""
            return plan.parts
        # Not the run's own ports, which would not give the broker the one it had a second time.
        broker, self.broker_url = own_broker(self._programs.redis, home, Ports())
        address = urlsplit(self.broker_url)
        environment |= {
            "WEATHER_COMPONENTS": str(SHARED_COMPONENTS),
            "POSTGRES_URL": self._postgres_url,
            "REDIS_HOST": f"{address.hostname}:{address.port}",
            "REDIS_PASSWORD": address.password or "",
        }
        return [broker, *plan_stack(home, environment, sample=False, for_the_occasion=False).parts]

    def _replica(self, first: list[Part], api_port: int) -> Iterator[Part]:
        by_name = {part.name: part for part in first}
        command = by_name["agent-sidecar"].command
        flags = dict(str(each).removeprefix("--").split("=", 1) for each in command[1:])
        placement, scheduler = (
            int(flags[f"{name}-host-address"].rpartition(":")[2]) for name in ("placement", "scheduler")
        )
        own = {"WEATHER_PORT": str(api_port), "WEATHER_DATA_DIR": str(self._homes[1].folder)}
        environment = {**by_name["placement"].environment, **own}
        recipes = Parts(self._programs, self._ports, environment, placement, scheduler)
        for app in project.apps():
            for part in recipes.app_and_sidecar(app, Path(flags["config"]), lambda: None):
                yield replace(part, name=f"{part.name}-2")


def claim(home: Home) -> int:
    if (descriptor := home.claim()) is None:
        raise SetupError(f"A stack is already running on {home.folder}.")
    return descriptor


def send_signal(pid: int, number: signal.Signals) -> None:
    with suppress(ProcessLookupError):
        os.kill(pid, number)


def _kill(*supervisors: Supervisor) -> None:
    for pid in [pid for each in supervisors for pid in each.pids.values()]:
        send_signal(pid, signal.SIGKILL)
    for each in supervisors:
        each.stop()
