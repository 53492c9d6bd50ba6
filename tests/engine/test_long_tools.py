"""A tool may take days. A call whose outcome is unknown is repeated only under its own key."""

import asyncio

from durable_agent import tool
from durable_agent.tools import long_calls
from tests.support.acting import Acting, call, in_event_loop

ROOF, FAN = call("close_roof"), call("set_fan", speed=1)
HOUR = 3_600


def keys_of(agent):
    return {each[1] for each in agent.calls}


@in_event_loop
async def test_a_tool_is_asked_again_when_it_says_until_it_has_a_result_days_later():
    agent = Acting()
    answer = await agent.ask(ROOF, conversation="c")
    assert (answer.status, answer.approvals) == ("running", [])
    assert answer.text == "Waiting for the result of close_roof().\nThe roof is moving."
    assert (await agent.ask(conversation="c")).status == "answered"

    await agent.after(30)
    assert len(agent.calls) == 1
    assert (await agent.after(72 * HOUR, answer)).status == "running"
    agent.greenhouse.is_roof_closed = True
    assert (await agent.after(60, answer)).text == "The roof is closed."
    assert (len(agent.calls), len(keys_of(agent))) == (3, 1)


@in_event_loop
async def test_a_function_that_outlasts_the_reply_runs_once_and_its_result_arrives(monkeypatch):
    monkeypatch.setattr(long_calls, "REPLY_SECONDS", 0.02)
    agent, runs, may_finish = Acting(), [], asyncio.Event()

    @tool(reads_only=False)
    async def drain_tank() -> str:
        runs.append(1)
        await may_finish.wait()
        return "The tank is empty."

    agent.sidecar.toolbox.add([drain_tank], {})
    answer = await agent.ask(call("drain_tank"))
    assert (await agent.after(5, answer)).status == "running"
    may_finish.set()
    assert ((await agent.after(5, answer)).text, runs) == ("The tank is empty.", [1])


@in_event_loop
async def test_a_change_whose_reply_was_lost_is_repeated_under_its_key_and_the_model_hears_only_the_result():
    agent = Acting()
    agent.sidecar.loses_replies = True
    answer = await agent.ask(FAN)
    await agent.after(60)
    agent.sidecar.loses_replies = False

    assert (await agent.after(60, answer)).text == "The fan is set."
    assert (len(agent.calls), len(keys_of(agent))) == (3, 1)


@in_event_loop
async def test_a_direct_call_whose_reply_was_lost_is_seen_through_as_well():
    agent = Acting()
    agent.sidecar.loses_replies = True
    result = await agent.direct_tools.run("local", "set_fan", {"speed": 1})
    agent.sidecar.loses_replies = False
    await agent.after(2)

    assert result.error.code == "still_running"
    assert (await agent.actions.find("local", result.data["action"]["id"])).status == "done"
    assert len(keys_of(agent)) == 1


@in_event_loop
async def test_after_an_hour_of_silence_the_outcome_is_reported_as_unknown_and_the_call_is_not_made_anew():
    agent = Acting()
    agent.sidecar.loses_replies = True
    answer = await agent.after(HOUR + 1, await agent.ask(FAN, FAN))

    assert (answer.status, len(keys_of(agent))) == ("failed", 1)
    assert "may have acted" in answer.text
    assert "Try again" not in answer.text


@in_event_loop
async def test_after_a_tool_broke_in_mid_call_a_reworded_call_needs_approval():
    agent = Acting()
    answer = await agent.ask(call("set_fan", speed=-1), call("set_fan", speed=-1), call("set_fan", speed=-2))

    assert ([each.arguments for each in answer.approvals], len(agent.calls)) == ([{"speed": -2}], 1)


@in_event_loop
async def test_a_later_message_cannot_make_the_call_anew_while_its_outcome_is_unknown():
    agent = Acting()
    agent.sidecar.loses_replies = True
    await agent.ask(FAN, conversation="c")

    assert (await agent.ask(FAN, text="Did that work?", conversation="c")).approvals
    assert len(keys_of(agent)) == 1


@in_event_loop
async def test_a_finished_action_is_deleted_after_a_week():
    agent = Acting()
    agent.greenhouse.is_roof_closed = True
    await agent.reply(await agent.ask(call("open_valve", litres=1)))
    await agent.after(7 * 24 * HOUR + 1)

    assert not [key for key in agent.state.rows if key.startswith(("action", "approvals"))]
