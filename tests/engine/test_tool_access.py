"""The setting that limits which users may call which tools."""

import asyncio

import pytest
import requests
from mcp import Client

from durable_agent import Agent, Plan, Settings
from durable_agent.errors import SetupError
from durable_agent.tools.access import ToolAccess
from tests.support.acting import Acting, Greenhouse, ScriptedModel, call, in_event_loop
from tests.support.in_process import in_process

FAN = call("set_fan", speed=1)


@pytest.mark.parametrize(
    ("rules", "allowed"),
    [
        ("other:ann", {"ann", "bob", "eve"}),
        ("home__door:ann, home__door:bob", {"ann", "bob"}),
        ("home__*:*,home__door:ann", {"ann"}),
        ("home__door:ann,home__*:*", {"ann"}),
        ("*:ann,home__*:bob", {"bob"}),
        ("*:ann", {"ann"}),
    ],
)
def test_the_most_specific_rule_decides(rules, allowed):
    access = ToolAccess(Settings.parse({"AGENT_TOOL_USERS": rules}).tool_users)

    assert {user for user in ("ann", "bob", "eve") if access.allows(user, "home__door")} == allowed


@pytest.mark.parametrize("rules", ["door", "door:", "*door:ann", "door:ann;fan:bob", "door:ann,bob"])
def test_a_rule_that_might_leave_a_tool_open_stops_start_up(rules):
    with pytest.raises(SetupError, match="AGENT_TOOL_USERS: write it as tool:user"):
        Settings.parse({"AGENT_TOOL_USERS": rules})


@in_event_loop
async def test_a_model_is_not_told_of_a_forbidden_tool_and_cannot_call_it_or_ask_for_approval():
    agent, told = Acting(tool_users="set_fan:ann,open_valve:ann"), set()
    decide = agent.model.decide
    agent.model.decide = lambda t, *_: told.update(each.name for each in t.tools_for_models) or decide(t)

    answer = await agent.ask([FAN, call("open_valve", litres=1), call("guess")], user="bob")

    assert [step.error.code for step in answer.steps if step.error] == [*["not_allowed"] * 2, "unknown_tool"]
    assert "set_fan" not in answer.text.partition("The tools are")[2]
    assert told == {"close_roof", "read_board", "read_camera"}
    assert (agent.calls, await agent.waiting("bob")) == ([], [])
    assert (await agent.ask(FAN, user="ann")).text == "The fan is set."


@in_event_loop
async def test_a_planner_cannot_call_a_forbidden_tool():
    agent = Acting(lambda *_: Plan(calls=[FAN], bypasses_model=True), tool_users="*:ann")

    assert "may not call it" in (await agent.ask(user="bob")).text
    assert agent.calls == []


@in_event_loop
async def test_a_stored_call_is_refused_if_its_user_has_lost_the_tool_since():
    before = Acting()
    waiting = await before.ask(call("open_valve", litres=1))
    after = Acting(state=before.state, tool_users="open_valve:ann")
    after.model.scripts, after.workflows.inputs = before.model.scripts, before.workflows.inputs

    assert "may not call it" in (await after.reply(waiting)).text
    assert after.calls == []


def test_http_and_mcp_show_and_run_only_the_users_own_tools():
    greenhouse = Greenhouse()
    agent = Agent("farm", instructions="", tools=greenhouse.tools, model=ScriptedModel())

    async def by_mcp(url, user):
        async with Client(f"{url}/mcp?user={user}") as client:
            names = [each.name for each in (await client.list_tools()).tools]
            return "set_fan" in names, not (await client.call_tool("set_fan", {"speed": 1})).is_error

    def by_http(url, user):
        listed = requests.get(f"{url}/v1/tools?user={user}", timeout=60).text
        ran = requests.post(f"{url}/v1/tools/set_fan?user={user}", json={"speed": 1}, timeout=60)
        return "set_fan" in listed, ran.ok

    with in_process(agent, tool_users="set_*:ann") as running:
        for user, may in (("bob", False), ("ann", True)):
            assert by_http(running.url, user) == asyncio.run(by_mcp(running.url, user)) == (may, may)
            assert len(greenhouse.calls) == 2 * may
