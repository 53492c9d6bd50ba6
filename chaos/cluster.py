"""The processes that `weather up` would run, under its supervisor, and optionally a second replica."""

import asyncio
import os
import signal
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from weather_cli.provide.programs import provide_programs
from weather_cli.stack import project
from weather_cli.stack.home import Home
from weather_cli.stack.parts import LOOPBACK, Parts
from weather_cli.stack.plan import plan_stack
from weather_cli.stack.ports import Ports
from weather_cli.stack.stack import TICK_SECONDS
from weather_cli.stack.supervisor import Part, Supervisor
from weather_common.errors import SetupError


class Cluster:
    def __init__(self, home: Home, environment: Mapping[str, str], ports: Ports, replicas: int) -> None:
        self._home, self._ports = home, ports
        self._api_ports = [ports.take() for _ in range(replicas)]
        self._environment = {**environment, "WEATHER_PORT": str(self._api_ports[0])}
        self._supervisors: list[Supervisor] = []
        self.broker_url = ""
        if (claim := home.claim()) is None:
            raise SetupError(f"A stack is already running on {home.folder}.")
        self._claim = claim

    @property
    def urls(self) -> list[str]:
        return [f"http://{LOOPBACK}:{port}" for port in self._api_ports]

    @property
    def pids(self) -> dict[str, int]:
        return {name: pid for each in self._supervisors for name, pid in each.pids.items()}

    def start(self) -> None:
        """With new ports and tokens for all but the API and the broker, as at every `weather up`."""
        plan = plan_stack(self._home, self._environment, sample=False, for_the_occasion=False)
        if not plan.status.broker:
            raise SetupError("The chaos run needs Redis.")
        self.broker_url = plan.status.broker
        machines = [plan.parts, *(list(self._replica(plan.parts, port)) for port in self._api_ports[1:])]
        self._supervisors = [Supervisor(parts, self._home, self._claim) for parts in machines]

    async def tend(self) -> None:
        while True:
            for supervisor in self._supervisors:
                supervisor.tend()
            await asyncio.sleep(TICK_SECONDS)

    def kill_and_start_again(self) -> None:
        doomed, self._supervisors = self._supervisors, []
        _kill(*doomed)
        self.start()

    def retire_replica(self) -> None:
        self._api_ports.pop()
        _kill(self._supervisors.pop())

    def close(self) -> None:
        _kill(*self._supervisors)
        os.close(self._claim)

    def _replica(self, first: list[Part], api_port: int) -> Iterator[Part]:
        by_name = {part.name: part for part in first}
        sidecar = by_name["agent-sidecar"]
        flags = dict(str(each).removeprefix("--").split("=", 1) for each in sidecar.command[1:])
        placement, scheduler = (
            int(flags[f"{name}-host-address"].rpartition(":")[2]) for name in ("placement", "scheduler")
        )
        environment = {**by_name["placement"].environment, "WEATHER_PORT": str(api_port)}
        recipes = Parts(provide_programs(wants_redis=False), self._ports, environment, placement, scheduler)
        for app in project.apps():
            for part in recipes.app_and_sidecar(app, Path(flags["config"]), sidecar.waits_for):
                yield replace(part, name=f"{part.name}-2")


def send_signal(pid: int, number: signal.Signals) -> None:
    with suppress(ProcessLookupError):
        os.kill(pid, number)


def _kill(*supervisors: Supervisor) -> None:
    for pid in [pid for each in supervisors for pid in each.pids.values()]:
        send_signal(pid, signal.SIGKILL)
    for each in supervisors:
        each.stop()
