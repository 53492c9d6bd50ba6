"""What the sidecar of `weather run` is given, on a stack with the user's own components."""

import yaml

from durable_agent.local.resources import write_guest_resources, write_resources
from weather_cli.stack.project import packaged_resources


def component(name, kind, settings=None, **rest):
    metadata = [{"name": key, "value": value} for key, value in (settings or {}).items()]
    spec = {"type": kind, "version": "v1", "metadata": metadata}
    resource = {"apiVersion": "dapr.io/v1alpha1", "kind": "Component", "metadata": {"name": name}}
    return ("Component", name), resource | {"spec": spec, **rest}


def for_guest(tmp_path, *own):
    write_resources(tmp_path / "stack", packaged_resources(broker_url=None) | dict(own))
    configuration = write_guest_resources(tmp_path / "guest", tmp_path / "stack", "guest")
    assert configuration.read_text() == (tmp_path / "stack" / "configuration.yaml").read_text()
    components = list(yaml.safe_load_all((tmp_path / "guest" / "resources.yaml").read_text()))
    # Dapr reads a policy only from a file's first document.
    policies = [yaml.safe_load(each.read_text()) for each in (tmp_path / "guest").glob("resiliency-*.yaml")]
    return {each["metadata"]["name"]: each for each in (*components, *policies)}


def test_even_a_store_without_scopes_is_kept_from_a_guest(tmp_path):
    assert list(for_guest(tmp_path, component("statestore", "state.postgresql"))) == ["resiliency"]


def test_a_guest_gets_the_broker_and_its_secrets_but_not_the_agents_group(tmp_path):
    settings = {"brokers": "kafka:9092", "consumerGroup": "agent", "consumerID": "agent"}
    resources = for_guest(
        tmp_path,
        component(
            "pubsub", "pubsub.kafka", settings, auth={"secretStore": "vault"}, scopes=["weather-agent"]
        ),
        component("vault", "secretstores.local.file"),
        component("other", "secretstores.local.env"),
    )

    assert {name: each["scopes"] for name, each in resources.items()} == {
        name: ["guest"] for name in ("pubsub", "vault", "resiliency")
    }
    assert resources["pubsub"]["spec"]["metadata"] == [{"name": "brokers", "value": "kafka:9092"}]
