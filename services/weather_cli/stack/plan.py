"""Which processes a stack is made of, given its settings."""

import os
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple
from urllib.parse import urlsplit

from durable_agent.extensions import SetupError
from weather_cli.provide.programs import provide_programs
from weather_cli.stack import project
from weather_cli.stack.app_settings import AppSettings, check_settings
from weather_cli.stack.broker import own_broker
from weather_cli.stack.home import Home
from weather_cli.stack.parts import Parts
from weather_cli.stack.ports import LOOPBACK, Ports, is_free, is_open
from weather_cli.stack.supervisor import Part
from weather_settings.settings import Settings
from weather_wire.stack import StackStatus

# Made-up weather must never reach a real store, broker or channel, nor be replaced by real weather.
_NOT_FOR_SAMPLE = tuple(
    f"WEATHER_{name}"
    for name in ("COMPONENTS", "BROKER_URL", "UPSTREAM_URL", "OPEN_METEO", "NOMINATIM", "NOTIFY")
)
# Each of these would point an app at some other sidecar than its own.
_NEVER_INHERITED = ("DAPR_HTTP_ENDPOINT", "DAPR_GRPC_ENDPOINT", "DAPR_RUNTIME_HOST", "WEATHER_SAMPLE")


class Plan(NamedTuple):
    parts: list[Part]
    status: StackStatus


def plan_stack(home: Home, given: Mapping[str, str], sample: bool, for_the_occasion: bool) -> Plan:
    """A stack for the occasion has no broker, so that it takes no message that it will not stay to answer."""
    dropped = _NEVER_INHERITED + (_NOT_FOR_SAMPLE if sample else ())
    app_settings = AppSettings(given, dropped)
    environment = dict(app_settings.at_start)
    settings = check_settings(environment)
    ports = Ports()
    port = _public_port(settings, ports, sample, for_the_occasion)
    own = project.own_resources(settings.components)
    if for_the_occasion:
        own.pop(("Component", "pubsub"), None)
    needs_broker = not for_the_occasion and not project.has_broker(own)
    programs = provide_programs(wants_redis=needs_broker and not settings.broker_url)

    environment.pop("WEATHER_COMPONENTS", None)
    environment |= {"WEATHER_PORT": str(port), "WEATHER_DATA_DIR": os.fspath(home.folder)}
    environment["PYTHONUTF8"] = "1"  # as `.env` is, whatever the locale
    environment["WEATHER_IS_FOR_THE_OCCASION"] = str(for_the_occasion)
    sample_port = ports.take()
    sample_url = f"http://{LOOPBACK}:{sample_port}" if sample else None
    if sample_url:
        environment |= {"WEATHER_SAMPLE": "true", "WEATHER_UPSTREAM_URL": sample_url}
    recipes = Parts(programs, ports, environment, placement_port=ports.take(), scheduler_port=ports.take())
    parts = [recipes.placement(), recipes.scheduler(), *([recipes.sample(sample_port)] if sample else [])]

    broker_url = _given_broker(settings) if needs_broker else None
    if programs.redis:
        broker, broker_url = own_broker(programs.redis, home, ports)
        parts.append(broker)
    configuration = project.write_resources(home.folder / ".dapr" / "resources", own, broker_url)
    for app in project.apps():
        # The agent's sidecar exits without its Redis. The tools' makes the stack look ready, so it waits too.
        needed = ("the broker", broker_url) if app.hosts_workflows else ("the sample weather", sample_url)
        awaited = partial(_missing, *needed)
        process, sidecar = recipes.app_and_sidecar(app, configuration, awaited)
        parts += [app_settings.following(process), sidecar]

    status = StackStatus(
        url=settings.model_copy(update={"port": port}).url,
        broker=broker_url,
        processes={},
        is_for_the_occasion=for_the_occasion,
        sample_url=sample_url,
    )
    return Plan(parts, status)


def _public_port(settings: Settings, ports: Ports, sample: bool, for_the_occasion: bool) -> int:
    if for_the_occasion:
        return ports.take()
    if not is_free(settings.port, settings.host) and (not sample or "port" in settings.model_fields_set):
        raise SetupError(
            f"WEATHER_PORT: cannot listen on {settings.host} port {settings.port}. "
            "Stop what is using it, or set another WEATHER_PORT or WEATHER_HOST."
        )
    return ports.take(preferred=settings.port)


def _given_broker(settings: Settings) -> str | None:
    url = settings.broker_url
    if url and _missing("the broker", str(url)):
        raise SetupError(f"WEATHER_BROKER_URL: nothing answers on {url.host} port {url.port}.")
    return str(url) if url else None


def _missing(name: str, url: str | None) -> str | None:
    address = urlsplit(url or "")
    host, port = address.hostname or LOOPBACK, address.port or 6379
    return f"{name} on {host} port {port}" if url and not is_open(port, host) else None
