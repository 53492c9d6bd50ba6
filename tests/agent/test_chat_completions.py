"""Real providers' replies, through the real client library."""

import asyncio
import json
from datetime import UTC, datetime

import pytest

from tests.support.model import calls, says
from tests.support.servers import Reply, serving
from tests.support.shared import shared_file
from weather_agent.loop.transcript import Transcript
from weather_agent.models.chat_completions import ChatCompletions
from weather_agent.models.protocol import ModelBusy, ModelError
from weather_agent.store.records import Asked, Decision, ToolRun, Turn
from weather_common.settings import ModelChoice
from weather_wire.tools import ToolResult

ASKED = Asked(id="q", conversation="c", user="local", text="Rain?", asked_at=datetime(2027, 1, 8, tzinfo=UTC))


def decide(reply, turns=(), name="model", requests=None):
    def respond(request):
        (requests if requests is not None else []).append(request)
        return reply

    async def ask(url):
        client = ChatCompletions(ModelChoice(name, url, None), instructions="", seconds=10)
        try:
            return await client.decide(
                Transcript(ASKED, turns=[*turns] or [Turn(runs=[], decision=Decision())])
            )
        finally:
            await client.close()

    with serving(respond) as url:
        return asyncio.run(ask(url))


def recorded(name, status=200):
    return Reply(shared_file(f"model-recordings/{name}.json").read_bytes(), status)


def sent_after(decision, name):
    runs = [ToolRun(call=call, result=ToolResult(text="Dry."), milliseconds=1) for call in decision.calls]
    requests = []
    decide(
        says("No."), [Turn(runs=[], decision=decision), Turn(runs=runs, decision=Decision())], name, requests
    )
    return json.loads(requests[0].body)["messages"]


@pytest.mark.parametrize(
    "name",
    [
        *("openai/tool-call", "openai/parallel-tool-calls", "azure/parallel-tool-calls", "xai/tool-call"),
        *(
            "deepseek/tool-call-reasoning",
            "deepseek/parallel-tool-calls",
            "groq/tool-call",
            "ollama/tool-call",
        ),
        *("gemini/compat-tool-call-empty-id", "openrouter/parallel-tool-calls"),
    ],
)
def test_tool_calls_are_read_and_their_results_sent_back_under_their_ids(name):
    content = json.loads(recorded(name).body)
    written = [each["function"] for each in content["choices"][0]["message"]["tool_calls"]]

    decision = decide(recorded(name))

    assert [(call.name, call.arguments) for call in decision.calls] == [
        (each["name"], json.loads(each.get("arguments") or "{}")) for each in written
    ]
    assert decision.usage.input_tokens == content["usage"]["prompt_tokens"]
    assistant, *results = sent_after(decision, "model")[2:]
    assert [each["tool_call_id"] for each in results] == [each["id"] for each in assistant["tool_calls"]]
    assert all(each["id"] for each in assistant["tool_calls"])


@pytest.mark.parametrize("name", ["xai/answer", "gemini/compat-answer"])
def test_a_reply_is_read(name):
    assert (
        decide(recorded(name)).text
        == json.loads(recorded(name).body)["choices"][0]["message"]["content"].strip()
    )


def test_reasoning_goes_back_only_to_the_model_that_sent_it():
    decision = decide(recorded("deepseek/tool-call-reasoning"), name="deepseek")

    assert sent_after(decision, "deepseek")[2]["reasoning_content"]
    assert sent_after(decision, "another")[2].keys() == {"role", "content", "tool_calls"}


@pytest.mark.parametrize(
    ("name", "status", "kind", "advice"),
    [
        ("openai/error-invalid-key", 401, ModelError, "refused the key"),
        ("xai/error-invalid-key", 400, ModelError, "refused the key"),
        ("openai/error-model-not-found", 404, ModelError, "no model"),
        ("openai/error-context-length", 400, ModelError, "answered 400"),
        ("azure/error-rate-limit", 429, ModelBusy, "429"),
        ("groq/error-tool-use-failed", 400, ModelBusy, "400"),
    ],
)
def test_errors_are_sorted_by_whether_waiting_helps(name, status, kind, advice):
    with pytest.raises(ModelError, match=advice) as raised:
        decide(recorded(name, status))

    assert raised.type is kind


@pytest.mark.parametrize("reply", [b"<html>", {"error": {"code": 502}}, {"choices": []}, says("")])
def test_a_200_that_holds_no_reply_is_an_outage(reply):
    with pytest.raises(ModelBusy):
        decide(reply)


def test_openais_key_is_not_sent_to_another_server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-openai-only")
    requests = []

    decide(calls(("get_weather", "")), requests=requests)

    assert "sk-for-openai-only" not in str(requests[0].headers)
