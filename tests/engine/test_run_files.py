"""`durable-agent run` reads a `dapr.yaml` as the Dapr CLI does, and refuses a bad one at once."""

import socket
from pathlib import Path

import pytest
import yaml

from durable_agent.errors import SetupError
from durable_agent.local import DataDir, Programs, read_apps, read_resources, run_file

REDIS = """
apiVersion: dapr.io/v1alpha1
kind: Component
metadata: {name: %s}
spec: {metadata: [{name: redisHost, value: "%s"}]}
"""


@pytest.fixture
def plan(tmp_path, monkeypatch):
    def provide_programs(cache, wants_redis):
        return Programs(
            Path("daprd"), Path("placement"), Path("scheduler"), Path("redis") if wants_redis else None
        )

    def plan(text):
        (tmp_path / "dapr.yaml").write_text(text)
        data_dir = DataDir(tmp_path / "data")
        (data_dir.path / ".dapr").mkdir(parents=True)
        planned = run_file.plan_apps(read_apps(tmp_path / "dapr.yaml"), data_dir, tmp_path)
        return {each.name: each for each in planned.processes}

    monkeypatch.setattr(run_file, "provide_programs", provide_programs)
    return plan


def flags(process):
    return dict(each.removeprefix("--").split("=", 1) for each in process.command[1:])


def test_an_app_runs_in_its_folder_with_its_own_settings_over_the_common_ones(plan, tmp_path):
    (tmp_path / "orders").mkdir()

    processes = plan("""
        common: {env: {A: common, B: 2, C: true}, logLevel: info}
        apps: [{appDirPath: orders, command: [python, app.py], env: {A: own}, placementHostAddress: ""}]
    """)

    app, sidecar = processes["orders"], processes["orders-sidecar"]
    assert list(processes) == ["placement", "scheduler", "orders", "orders-sidecar"]
    assert app.folder == sidecar.folder == tmp_path / "orders"
    assert [app.environment[name] for name in ("A", "B", "C", "APP_ID")] == ["own", "2", "true", "orders"]
    assert flags(sidecar)["log-level"] == "info"
    assert not flags(sidecar).keys() & {"app-port", "placement-host-address"}
    assert (
        yaml.safe_load(Path(flags(sidecar)["config"]).read_text())["spec"]["nameResolution"]["component"]
        == "sqlite"
    )


def test_only_the_redis_of_dapr_init_is_replaced_by_the_stacks_own(plan, tmp_path):
    (tmp_path / "components").mkdir()
    (tmp_path / "components" / "local.yaml").write_text(REDIS % ("local", "localhost:6379"))
    (tmp_path / "components" / "other.yaml").write_text(REDIS % ("other", "127.0.0.1:7"))

    processes = plan("{common: {resourcesPath: components}, apps: [{appID: a, appDirPath: .}]}")

    written = read_resources(Path(flags(processes["a-sidecar"])["resources-path"]))
    local, other = (written["Component", name]["spec"]["metadata"] for name in ("local", "other"))
    own = {each["name"]: each["value"] for each in local}
    assert f"port {own['redisHost'].rpartition(':')[2]}\n" in processes["broker"].command[1].read_text()
    assert other == [{"name": "redisHost", "value": "127.0.0.1:7"}]


def test_a_setting_that_is_not_applied_is_named(plan, capsys):
    plan("apps: [{appID: a, appDirPath: ., enableAppHealthCheck: true}]")

    assert "only the Dapr CLI applies enableAppHealthCheck" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "apps: Field required"),
        ("apps: [", "line 1 is not YAML"),
        ("apps: [{appID: a}]", "appDirPath: Field required"),
        ("apps: [{appID: ../a, appDirPath: .}]", "appID: String should match"),
        ("apps: [{appID: a, appDirPath: .}, {appID: a, appDirPath: .}]", "an appID of its own"),
        ("apps: [{appID: broker, appDirPath: .}]", "Choose another appID"),
        ("apps: [{appDirPath: missing}]", "there is no folder"),
        ("apps: [{appID: a, appDirPath: ., command: [./missing]}]", "no program called ./missing"),
        ("apps: [{appID: a, appDirPath: ., resourcesPaths: [missing]}]", "missing: No such file"),
        ("apps: [{appID: a, appDirPath: ., command: [python], appPort: TAKEN}]", "is in use"),
    ],
)
def test_a_file_that_cannot_run_is_refused_with_the_reason(plan, text, reason):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(SetupError, match=reason):
        plan(text.replace("TAKEN", str(taken.getsockname()[1])))
