"""While a model can see text that others wrote, a change needs approval, unless the planner read it too."""

import pytest

from durable_agent import Plan
from tests.support.acting import Acting, call, in_event_loop

FAN = call("set_fan", speed=1)
QUOTING, PLAIN = call("read_board"), call("read_board", is_signed=False)


@pytest.mark.parametrize("script", [[FAN], [PLAIN, FAN], [[QUOTING, FAN]]])
@in_event_loop
async def test_a_change_decided_on_with_no_outside_text_in_sight_is_made_in_any_wording(script):
    agent = Acting()

    assert (await agent.ask(*script, text="It's a bit stuffy in there")).status == "answered"
    assert len(agent.calls) == 1


@in_event_loop
async def test_after_outside_text_a_change_waits_for_approval_and_reading_does_not():
    agent = Acting()
    answer = await agent.ask(QUOTING, PLAIN, FAN, text="Set fan speed 1")

    assert ([each.tool for each in answer.approvals], agent.calls) == (["set_fan"], [])
    assert (await agent.reply(answer)).text.endswith("The fan is set.")


@pytest.mark.parametrize("earlier", [[QUOTING], [QUOTING, FAN]])
@in_event_loop
async def test_outside_text_in_an_earlier_exchange_counts_only_in_its_own_conversation(earlier):
    agent = Acting()
    await agent.ask(*earlier, conversation="c")

    assert (await agent.ask(FAN, conversation="c")).approvals
    assert not (await agent.ask(FAN, conversation="other")).approvals


@pytest.mark.parametrize(("speed", "needs_approval"), [(1, False), (2, True)])
@in_event_loop
async def test_the_very_order_that_the_planner_read_needs_no_approval(speed, needs_approval):
    agent = Acting(planner=lambda *_: Plan(calls=[QUOTING, FAN]))

    assert bool((await agent.ask(call("set_fan", speed=speed))).approvals) == needs_approval
