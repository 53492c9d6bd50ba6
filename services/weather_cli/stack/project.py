"""`dapr.yaml` and `components/`: the same files that `dapr run -f .` reads."""

from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

import yaml

from durable_agent.extensions import SetupError
from durable_agent.wire import PUBSUB

Resources = dict[tuple[str, str], dict[str, Any]]

_KINDS = ("Component", "Configuration", "Resiliency", "Subscription", "HTTPEndpoint", "MCPServer")
# What Dapr's pub/sub components call their consumer group.
_GROUP = ("consumerid", "consumergroup")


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
    resources = dict(_read(folder)) if folder else {}
    if folder and not resources:
        raise SetupError(f"WEATHER_COMPONENTS: {folder} has no .yaml or .yml file with a Dapr resource.")
    return resources


def has_broker(resources: Resources) -> bool:
    return ("Component", PUBSUB) in resources


def write_resources(target: Path, own: Resources, broker_url: str | None) -> Path:
    """Writes what the sidecars are to load, and returns the path of their configuration."""
    resources = dict(_read(project_folder() / "components"))
    pubsub = resources.pop(("Component", PUBSUB))
    if broker_url:  # Without its Redis a sidecar exits, so with no broker the component is left out.
        resources["Component", PUBSUB] = _pointed_at(pubsub, broker_url)
    return _write(target, resources | own)


def write_guest_resources(target: Path, stacks: Path, app_id: str) -> Path:
    """Like `write_resources`, for an app that joins the stack whose resources are in `stacks`.

    It gets the name resolver and the broker, with the retries that keep that from losing messages. It gets
    no other component, however that is scoped, and so no state store.
    """
    resources = dict(_read(stacks))
    pubsub = resources.get(("Component", PUBSUB), {})
    components = (PUBSUB, pubsub.get("auth", {}).get("secretStore"))
    if spec := pubsub.get("spec"):
        # Dapr then names the group after the app. In the agent's group, it would take the agent's messages.
        spec["metadata"] = [each for each in spec.get("metadata", []) if each["name"].lower() not in _GROUP]
    shared = {
        (kind, name): resource if kind == "Configuration" else resource | {"scopes": [app_id]}
        for (kind, name), resource in resources.items()
        if kind in ("Configuration", "Resiliency") or (kind == "Component" and name in components)
    }
    return _write(target, shared)


def _write(target: Path, resources: Resources) -> Path:
    target.mkdir(mode=0o700, exist_ok=True)
    configurations = [resources.pop(key) for key in list(resources) if key[0] == "Configuration"]
    (target / "resources.yaml").write_text(yaml.safe_dump_all(resources.values()))
    (target / "configuration.yaml").write_text(yaml.safe_dump(configurations[-1]))
    return target / "configuration.yaml"


def _read(folder: Path) -> Iterator[tuple[tuple[str, str], dict[str, Any]]]:
    for path in sorted([*folder.glob("*.yaml"), *folder.glob("*.yml")]):
        try:
            resources = filter(None, yaml.safe_load_all(path.read_bytes()))
            yield from [(_identity(each), each) for each in resources]
        except (yaml.YAMLError, LookupError, TypeError) as error:
            # Not the error's own text, which quotes the line, and with it perhaps a password.
            mark = getattr(error, "problem_mark", None)
            needs = f"it needs apiVersion, metadata.name and a kind, one of {', '.join(_KINDS)}"
            problem = f"line {mark.line + 1} is not YAML" if mark else needs
            raise SetupError(f"WEATHER_COMPONENTS: {path} is no Dapr resource: {problem}") from None


def _identity(resource: dict[str, Any]) -> tuple[str, str]:
    # Dapr passes over one with no apiVersion, and would run with no state store at all.
    _, kind, metadata = itemgetter("apiVersion", "kind", "metadata")(resource)
    # With a misspelt kind, the packaged store would quietly be used in place of the user's.
    if kind not in _KINDS or not metadata["name"]:
        raise LookupError
    return kind, metadata["name"]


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
