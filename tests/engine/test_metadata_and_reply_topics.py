"""A question's `metadata` and `reply_to`."""

import asyncio
import json

import pytest
from mcp import Client
from pydantic import ValidationError

from durable_agent import Agent
from durable_agent.errors import Refusal
from durable_agent.wire import Question
from tests.support.acting import Acting, Greenhouse, ScriptedModel, call, in_event_loop
from tests.support.in_process import in_process

METADATA = {"z": "a\0b", "a": [2**70, None, {"é": 1.5}]}


async def publish(agent, **fields):
    agent.model.scripts[fields["id"]] = []
    await agent.pubsub.receive(json.dumps({"text": "Hello", **fields}).encode())
    await agent.work()
    return agent.sidecar.published[-1]


@in_event_loop
async def test_metadata_comes_back_intact_however_the_question_stands_and_no_nul_is_stored():
    agent = Acting()
    waiting = await agent.ask(call("open_valve", litres=1), metadata=METADATA)
    answered = await agent.reply(waiting)
    await agent.accept(id="other", metadata=METADATA)
    answers = waiting, answered, await agent.questions.cancel("local", "other")

    assert [each.status for each in answers] == ["running", "answered", "cancelled"]
    assert {json.dumps(each.metadata) for each in answers} == {json.dumps(METADATA)}
    assert r"\u0000" not in json.dumps([each.value for each in agent.state.rows.values()]).replace(r"\\", "")


@pytest.mark.parametrize(
    "metadata", [{"a": "é" * 2_045}, {"a": float("nan")}, [1], json.loads('{"a":' * 40 + "1" + "}" * 40)]
)
def test_metadata_that_could_not_come_back_is_refused(metadata):
    Question(text="Hello", metadata={"a": "é" * 2_044})
    with pytest.raises(ValidationError, match="metadata"):
        Question(text="Hello", metadata=metadata)


@in_event_loop
async def test_the_answer_goes_only_to_the_topic_that_the_question_names():
    agent = Acting()

    topic, answer = await publish(agent, id="q", reply_to="farm.answers.barn", metadata=METADATA)

    assert (topic, answer.metadata, len(agent.sidecar.published)) == ("farm.answers.barn", METADATA, 1)
    assert (await publish(agent, id="other"))[0] == "farm.answers"
    assert "another reply_to" in (await publish(agent, id="q", reply_to="farm.answers.shed"))[1].reason


@pytest.mark.parametrize("topic", ["farm.questions", "farm.answers.", "farm.answers.x/../farm.questions", ""])
@in_event_loop
async def test_any_other_topic_is_rejected(topic):
    agent = Acting()

    where, rejection = await publish(agent, id="q", reply_to=topic)

    assert (where, rejection.id, rejection.reason[:9]) == ("farm.questions.rejected", "q", "reply_to:")
    assert agent.workflows.inputs == {}


def test_an_mcp_client_gets_its_metadata_back():
    async def ask(url):
        async with Client(f"{url}/mcp") as client:
            return await client.call_tool("ask", {"text": "Hello", "id": "q", "metadata": {"order": 7}})

    model = ScriptedModel()
    model.scripts["q"] = []
    with in_process(Agent("farm", instructions="", tools=Greenhouse().tools, model=model)) as running:
        result = asyncio.run(ask(running.url))

    assert result.structured_content["metadata"] == {"order": 7}


@in_event_loop
async def test_reply_to_is_refused_where_it_would_be_ignored():
    with pytest.raises(Refusal, match="by pub/sub"):
        await Acting().accept(reply_to="farm.answers.barn")
