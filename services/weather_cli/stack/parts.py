"""The command line and environment of each process. Everything listens on loopback."""

import os
import secrets
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from weather_cli.provide.programs import Programs
from weather_cli.stack.damage import SCHEDULER, repair_scheduler
from weather_cli.stack.ports import LOOPBACK, Ports
from weather_cli.stack.project import App
from weather_cli.stack.supervisor import Part


def _flags(**values: object) -> list[str]:
    common = {"enable_metrics": "false", "log_level": "warn"}
    return [f"--{name.replace('_', '-')}={value}" for name, value in (common | values).items()]


@dataclass
class Parts:
    programs: Programs
    ports: Ports
    environment: Mapping[str, str]
    placement_port: int
    scheduler_port: int

    def __post_init__(self) -> None:
        self.environment = {
            # Dapr's four programs share this machine. Each taking every core makes them spin for work.
            "GOMAXPROCS": str(max(1, (os.cpu_count() or 1) // 2)),
            # Their heaps are small, so by default they collect garbage very often.
            "GOGC": "200",
            **self.environment,
            "DAPR_HOST_IP": LOOPBACK,
        }

    def placement(self) -> Part:
        flags = _flags(
            **self._listening_on(self.placement_port),
            initial_cluster=f"dapr-placement-0={LOOPBACK}:{self.ports.take()}",
        )
        return Part("placement", [self.programs.placement, *flags], self.environment, stop_order=2)

    def scheduler(self) -> Part:
        flags = _flags(
            **self._listening_on(self.scheduler_port),
            override_broadcast_host_port=f"{LOOPBACK}:{self.scheduler_port}",
            etcd_data_dir=SCHEDULER,
            # By default it keeps a million revisions and ten 64 MB logs. Two, in case a kill spoils one.
            etcd_compaction_mode="revision",  # not the default before Dapr 1.17.7
            etcd_compaction_retention=10_000,
            etcd_snapshot_count=5_000,
            etcd_max_snapshots=2,
            etcd_max_wals=2,
            etcd_client_listen_address=LOOPBACK,
            etcd_client_port=self.ports.take(),
            etcd_initial_cluster=f"dapr-scheduler-server-0=http://{LOOPBACK}:{self.ports.take()}",
            identity_directory_write=".dapr/identity",
        )
        command = [str(self.programs.scheduler), *flags]
        return Part("scheduler", command, self.environment, stop_order=2, repair=repair_scheduler)

    def sample(self, port: int) -> Part:
        command = [sys.executable, "-m", "weather_sample"]
        return Part("sample", command, {**self.environment, "APP_PORT": str(port)})

    def app_and_sidecar(
        self, app: App, configuration: Path, waits_for: Callable[[], str | None]
    ) -> Iterator[Part]:
        name = app.id.removeprefix("weather-")
        app_port, http_port, grpc_port = (str(self.ports.take()) for _ in range(3))
        tokens = {"DAPR_API_TOKEN": secrets.token_hex(16), "APP_API_TOKEN": secrets.token_hex(16)}
        addresses = {"APP_PORT": app_port, "DAPR_HTTP_PORT": http_port, "DAPR_GRPC_PORT": grpc_port}
        yield Part(name, [sys.executable, *app.arguments], {**self.environment, **tokens, **addresses})

        workflows = {
            "placement_host_address": f"{LOOPBACK}:{self.placement_port}",
            "scheduler_host_address": f"{LOOPBACK}:{self.scheduler_port}",
        }
        flags = _flags(
            app_id=app.id,
            app_port=app_port,
            resources_path=configuration.parent,
            config=configuration,
            dapr_listen_addresses=LOOPBACK,
            dapr_http_port=http_port,
            dapr_grpc_port=grpc_port,
            dapr_internal_grpc_listen_address=LOOPBACK,
            dapr_internal_grpc_port=self.ports.take(),
            dapr_graceful_shutdown_seconds=1,
            **(workflows if app.hosts_workflows else {}),
        )
        command = [str(self.programs.daprd), *flags]
        # A sidecar that gets SIGTERM while it holds a message closes its ports, and then retries that message
        # for ever, since the app cannot accept it without them.
        environment = {**self.environment, **tokens}
        yield Part(f"{name}-sidecar", command, environment, waits_for, stop_order=1, port=int(grpc_port))

    def _listening_on(self, port: int) -> dict[str, object]:
        return {
            "listen_address": LOOPBACK,
            "port": port,
            "healthz_listen_address": LOOPBACK,
            "healthz_port": self.ports.take(),
        }
