"""Work carries on from its records when Dapr has lost its timers and steps."""

import shutil
import sqlite3
import threading
from contextlib import closing

import psutil
import pytest
import requests
from redis import Redis

from durable_agent.store.records import question_key
from harness.model import ScriptedModel, says
from harness.servers import Reply, serving
from harness.stack import cloud_event, environment_for, run_weather, weather_up
from harness.waiting import eventually
from tests.upgrades.histories import histories

PRIVATE = "Tell me about the marmalade"


def terminate_workflow(stack, instance):
    sidecar = psutil.Process(stack.status.processes["agent"]).environ()
    requests.post(
        f"http://127.0.0.1:{sidecar['DAPR_HTTP_PORT']}/v1.0/workflows/dapr/{instance}/terminate",
        headers={"dapr-api-token": sidecar["DAPR_API_TOKEN"]},
        timeout=10,
    ).raise_for_status()


@pytest.mark.timeout(300)
def test_all_work_carries_on_after_the_schedulers_folder_is_lost(tmp_path, stack):
    model, gate, received = ScriptedModel(), threading.Event(), []
    model.follow(lambda _: gate.wait(200) and says("Noted."))

    def webhook(request):
        if not gate.is_set():
            return Reply({}, 503)
        received.append(request.body.decode())
        return {}

    with serving(model) as model_url, serving(webhook) as webhook_url:
        environment = environment_for(
            tmp_path,
            model="scripted",
            model_url=model_url,
            upstream_url=stack.status.sample_url,
            notify=webhook_url.replace("http", "json"),
            watch_seconds=2,
        )
        with weather_up(tmp_path, environment, sample=False) as stack:
            stack.post("/v1/watches", json={"place": "Lyon", "above": -80}).raise_for_status()
            requests.put(f"{stack.url}/v1/profile?user=tidy", json={"keep_days": 1e-5}, timeout=60)
            stack.publish(cloud_event({"id": "first", "conversation": "c", "text": PRIVATE}))
            eventually(lambda: model.prompts)
            stack.submit("Tell me more", id="behind", conversation="c")
            stack.submit("Tell me a story", id="terminated")
            terminate_workflow(stack, question_key("local", "terminated"))
            (notice,) = eventually(lambda: stack.published("weather.notices"))

        scheduler = stack.data_dir.path / ".dapr" / "scheduler"
        assert not any(
            PRIVATE.encode() in each.read_bytes() for each in scheduler.rglob("*") if each.is_file()
        )
        assert PRIVATE not in str(histories(stack.data_dir))
        shutil.rmtree(scheduler)
        gate.set()

        with weather_up(tmp_path, environment, sample=False) as stack:
            checks = set()

            def is_checked_again_and_again():
                checks.add(stack.get("/v1/watches/1").json()["last_check"])
                return len(checks) > 2

            stack.ask("Tell me a joke", user="tidy")
            answers = [stack.answer_to(each)["status"] for each in ("first", "behind", "terminated")]
            eventually(is_checked_again_and_again)
            eventually(lambda: not stack.get("/v1/conversations?user=tidy").json()["conversations"])
            eventually(lambda: received and stack.published("weather.answers"))

            assert answers == ["answered"] * 3
            assert [each["id"] for each in stack.published("weather.answers")] == ["first"]
            assert [notice["id"] in each for each in received] == [True]
            assert len(stack.get("/v1/notices").json()["notices"]) == 1


def test_a_redis_state_store_is_refused_with_the_stores_that_work(tmp_path, stack):
    with Redis.from_url(stack.status.broker) as redis:
        address = redis.connection_pool.connection_kwargs
    (components := tmp_path / "components").mkdir()
    (components / "statestore.yaml").write_text(f"""
apiVersion: dapr.io/v1alpha1
kind: Component
metadata: {{name: statestore}}
spec:
  type: state.redis
  version: v1
  metadata:
    - {{name: redisHost, value: "{address["host"]}:{address["port"]}"}}
    - {{name: redisPassword, value: "{address["password"]}"}}
    - {{name: redisDB, value: "1"}}
    - {{name: actorStateStore, value: "true"}}
scopes: [weather-agent]
""")

    up = run_weather(tmp_path, environment_for(tmp_path, components=components), "up")

    said = " ".join(up.stderr.split())
    assert up.returncode != 0
    assert "The state store is not safe to use" in said
    assert "SQLite (state.sqlite) or PostgreSQL" in said


@pytest.mark.timeout(300)
def test_a_question_whose_history_has_no_start_event_is_answered(tmp_path):
    model, gate = ScriptedModel(), threading.Event()
    model.follow(lambda _: gate.wait(200) and says("Noted."))
    history = f"%||{question_key('local', 'q')}||history-"

    with serving(model) as model_url:
        environment = environment_for(tmp_path, model="scripted", model_url=model_url)
        with weather_up(tmp_path, environment) as stack:
            stack.submit("Tell me a story", id="q")
            eventually(lambda: model.prompts)

        with closing(sqlite3.connect(stack.data_dir.path / ".dapr" / "state.db")) as store, store:
            # The start event is the second, and is overwritten with the first.
            copy = "UPDATE state SET value = (SELECT value FROM state WHERE key LIKE ?) WHERE key LIKE ?"
            assert store.execute(copy, (f"{history}000000", f"{history}000001")).rowcount == 1
        # Otherwise the turn that was under way would run again, and answer without its workflow.
        shutil.rmtree(stack.data_dir.path / ".dapr" / "scheduler")
        gate.set()

        with weather_up(tmp_path, environment) as stack:
            eventually(lambda: stack.get("/v1/questions/q").json()["status"] == "answered", seconds=150)

    assert "state is invalid" in (stack.data_dir.path / "logs" / "agent-sidecar.log").read_text()
