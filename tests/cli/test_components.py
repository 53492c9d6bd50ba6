"""A folder of the user's own Dapr resources is used, or refused, and never passed over."""

import pytest

from durable_agent.errors import SetupError
from weather_cli.stack.project import own_resources

STORE = "apiVersion: dapr.io/v1alpha1\nkind: Component\nmetadata:\n  name: statestore\n"


def test_a_file_saved_on_windows_is_read(tmp_path):
    (tmp_path / "store.yml").write_text(STORE, encoding="utf-8-sig", newline="\r\n")

    assert list(own_resources(tmp_path)) == [("Component", "statestore")]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("store.yaml", STORE.replace("Component", "component"), "a kind, one of Component"),
        ("store.yaml", STORE.replace("statestore", ""), "metadata.name"),
        ("store.yaml", STORE.replace("  ", "\t"), "line 4 is not YAML"),
        ("store.yaml", "", "has no .yaml"),
        ("store.yaml.txt", STORE, "has no .yaml"),
    ],
)
def test_what_would_leave_the_packaged_store_in_use_is_refused(tmp_path, name, content, reason):
    (tmp_path / name).write_text(content)

    with pytest.raises(SetupError, match=reason):
        own_resources(tmp_path)
