"""The processes that `weather up` would run, under its supervisor, and optionally a second replica."""

import asyncio
import os
import shutil
import signal
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from chaos.rabbitmq import COMPONENTS as RABBITMQ_COMPONENTS
from chaos.rabbitmq import RabbitMq
from durable_agent.errors import SetupError
from durable_agent.local import (
    LOOPBACK,
    POLL_SECONDS,
    App,
    Ports,
    ProcessFactory,
    ProcessSpec,
    Supervisor,
    own_broker,
)
from weather_cli.stack import project
from weather_cli.stack.finding import DataDir
from weather_cli.stack.plan import plan_stack, set_up_machine

SHARED_COMPONENTS = Path(__file__).parents[1] / "deploy" / "postgres"
GREENHOUSE = App(
    "greenhouse", "greenhouse", [sys.executable, "-P", str(Path(__file__).with_name("greenhouse.py"))]
)


class Cluster:
    """Each replica has a folder of its own, as if on another machine. They share only the components."""

    def __init__(
        self,
        folder: Path,
        environment: Mapping[str, str],
        ports: Ports,
        postgres_url: str | None,
        rabbitmq: RabbitMq | None,
    ):
        self._rabbitmq = rabbitmq
        self._environment, self._ports, self._postgres_url = environment, ports, postgres_url
        self._programs = set_up_machine(wants_redis=True)
        self._data_dirs = [DataDir(folder), DataDir(folder / "replica")][: 2 if postgres_url else 1]
        self._claims = [claim(data_dir) for data_dir in self._data_dirs]
        self._api_ports = [ports.take() for _ in self._data_dirs]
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
        first += list(self._joining(first, [GREENHOUSE], {}))
        machines = [first, *(list(self._replica(first, port)) for port in self._api_ports[1:])]
        self._supervisors = list(map(Supervisor, machines, self._data_dirs, self._claims))

    async def poll(self) -> None:
        while True:
            for supervisor in self._supervisors:
                supervisor.poll()
            await asyncio.sleep(POLL_SECONDS)

    def kill_and_start_again(self, loses_scheduler_folder: bool = False) -> None:
        doomed, self._supervisors = self._supervisors, []
        _kill(*doomed)
        if loses_scheduler_folder:
            shutil.rmtree(self._data_dirs[0].path / ".dapr" / "scheduler")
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

    def _first_machine(self) -> list[ProcessSpec]:
        if not self._programs.redis:
            raise SetupError("The chaos run needs Redis.")
        data_dir, environment = (
            self._data_dirs[0],
            {**self._environment, "WEATHER_PORT": str(self._api_ports[0])},
        )
        if self._rabbitmq:
            environment |= {
                "WEATHER_COMPONENTS": str(RABBITMQ_COMPONENTS),
                "RABBITMQ_URL": self._rabbitmq.url,
            }
            plan = plan_stack(data_dir, environment, sample=False, ephemeral=False)
            return [*self._rabbitmq.processes, *plan.processes]
        if not self._postgres_url:
            plan = plan_stack(data_dir, environment, sample=False, ephemeral=False)
            self.broker_url = plan.status.broker or ""
            return plan.processes
        # Not the run's own ports, which would not give the broker the one it had a second time.
        broker, self.broker_url = own_broker(self._programs.redis, data_dir, Ports())
        address = urlsplit(self.broker_url)
        environment |= {
            "WEATHER_COMPONENTS": str(SHARED_COMPONENTS),
            "POSTGRES_URL": self._postgres_url,
            "REDIS_HOST": f"{address.hostname}:{address.port}",
            "REDIS_PASSWORD": address.password or "",
        }
        return [broker, *plan_stack(data_dir, environment, sample=False, ephemeral=False).processes]

    def _replica(self, first: list[ProcessSpec], api_port: int) -> Iterator[ProcessSpec]:
        own = {"WEATHER_PORT": str(api_port), "WEATHER_DATA_DIR": str(self._data_dirs[1].path)}
        for part in self._joining(first, project.apps(), own):
            yield replace(part, name=f"{part.name}-2")

    def _joining(
        self, first: list[ProcessSpec], apps: list[App], own: dict[str, str]
    ) -> Iterator[ProcessSpec]:
        """Further apps and their sidecars, with the first machine's Dapr services and components."""
        by_name = {part.name: part for part in first}
        command = by_name["agent-sidecar"].command
        flags = dict(str(each).removeprefix("--").split("=", 1) for each in command[1:])
        placement, scheduler = (
            int(flags[f"{name}-host-address"].rpartition(":")[2]) for name in ("placement", "scheduler")
        )
        environment = {**by_name["placement"].environment, **own}
        recipes = ProcessFactory(self._programs, self._ports, environment, placement, scheduler)
        for app in apps:
            yield from recipes.app_and_sidecar(app, Path(flags["config"]), lambda: None)


def claim(data_dir: DataDir) -> int:
    if (descriptor := data_dir.lock()) is None:
        raise SetupError(f"A stack is already running on {data_dir.path}.")
    return descriptor


def send_signal(pid: int, number: signal.Signals) -> None:
    with suppress(ProcessLookupError):
        os.kill(pid, number)


def _kill(*supervisors: Supervisor) -> None:
    for pid in [pid for each in supervisors for pid in each.pids.values()]:
        send_signal(pid, signal.SIGKILL)
    for each in supervisors:
        each.stop()
