"""`dapr.yaml` and `components/`: the same files that `dapr run -f .` reads."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

import yaml

from weather_common.errors import SetupError
from weather_wire.topics import PUBSUB

Resources = dict[tuple[str, str], dict[str, Any]]


class App(NamedTuple):
    id: str
    arguments: list[str]
    """Its command, less the interpreter."""
    hosts_workflows: bool


def project_folder() -> Path:
    """The checkout, or the copy that a wheel carries."""
    packaged = Path(__file__).parents[1] / "project"
    return packaged if packaged.exists() else Path(__file__).parents[3]


def apps() -> list[App]:
    listed = yaml.safe_load((project_folder() / "dapr.yaml").read_bytes())["apps"]
    return [App(app["appID"], app["command"][1:], app.get("placementHostAddress") != "") for app in listed]


def own_resources(folder: Path | None) -> Resources:
    """The user's components, each of which replaces the packaged one of its kind and name."""
    try:
        return dict(_read(folder)) if folder else {}
    except (yaml.YAMLError, LookupError, TypeError) as error:
        raise SetupError(
            f"WEATHER_COMPONENTS: {folder} has a file that is no Dapr resource: {error}"
        ) from None


def has_broker(resources: Resources) -> bool:
    return ("Component", PUBSUB) in resources


def write_resources(target: Path, own: Resources, broker_url: str | None) -> Path:
    """Writes what the sidecars are to load, and returns the path of their configuration."""
    resources = dict(_read(project_folder() / "components"))
    pubsub = resources.pop(("Component", PUBSUB))
    if broker_url:  # Without its Redis a sidecar exits, so with no broker the component is left out.
        resources["Component", PUBSUB] = _pointed_at(pubsub, broker_url)
    resources |= own
    shutil.rmtree(target, ignore_errors=True)
    target.mkdir(mode=0o700)
    configurations = [resources.pop(key) for key in list(resources) if key[0] == "Configuration"]
    (target / "resources.yaml").write_text(yaml.safe_dump_all(resources.values()))
    (target / "configuration.yaml").write_text(yaml.safe_dump(configurations[-1]))
    return target / "configuration.yaml"


def _read(folder: Path) -> Iterator[tuple[tuple[str, str], dict[str, Any]]]:
    for path in sorted([*folder.glob("*.yaml"), *folder.glob("*.yml")]):
        for resource in filter(None, yaml.safe_load_all(path.read_bytes())):
            yield (resource["kind"], resource["metadata"]["name"]), resource


def _pointed_at(component: dict[str, Any], broker_url: str) -> dict[str, Any]:
    url = urlsplit(broker_url)
    address = url.netloc.rpartition("@")[2]
    values = {item["name"]: item["value"] for item in component["spec"]["metadata"]} | {
        "redisHost": address if url.port else f"{address}:6379",
        "redisUsername": unquote(url.username or ""),
        "redisPassword": unquote(url.password or ""),
        "redisDB": url.path.strip("/") or "0",
        "enableTLS": str(url.scheme == "rediss").lower(),
    }
    component["spec"]["metadata"] = [
        {"name": name, "value": value} for name, value in values.items() if value
    ]
    return component
