"""Erasing conversations while others use them."""

import asyncio
import time

import pytest

from durable_agent.retention.eraser import EXCHANGES_AT_ONCE, Eraser
from durable_agent.retention.expiry import Expiry
from durable_agent.store.jobs import Owner
from durable_agent.store.profiles import Profiles
from tests.support.agent import MemoryAgent
from weather_wire.profiles import Profile


async def expired(agent, monkeypatch, length):
    """What sweeps a conversation whose last question was two days ago."""
    for _ in range(length):
        await agent.answer("Rain?", conversation="c")
    profiles, later = Profiles(agent.state, agent.open_work), time.time() + 2 * 86_400
    await profiles.change("local", lambda _: Profile(keep_days=1))
    monkeypatch.setattr(time, "time", lambda: later)
    eraser = Eraser(agent.state, agent.index, agent.questions, agent.workflows)
    return Expiry(profiles, agent.conversations, eraser, agent.workflows)


def test_an_expired_conversation_is_erased_however_long_it_is(reader, monkeypatch):
    agent = MemoryAgent(reader)

    async def scenario():
        await (await expired(agent, monkeypatch, 2 * EXCHANGES_AT_ONCE + 1)).sweep(Owner(user="local"))

    asyncio.run(scenario())

    indexes = {"conversations", "open", "failed"}
    assert {key.partition("-")[0] for key in agent.state.rows} == {"profile", *indexes}
    assert "Rain" not in str(agent.state.rows)


@pytest.mark.parametrize("how_far", ["accept", "answer"])
def test_a_question_that_comes_as_its_conversation_expires_is_kept(reader, monkeypatch, how_far):
    agent = MemoryAgent(reader)

    async def come_back(_):
        del agent.workflows.erase
        await getattr(agent, how_far)("And tomorrow?", conversation="c", id="new")

    async def scenario():
        expiry = await expired(agent, monkeypatch, 1)
        agent.workflows.erase = come_back
        await expiry.sweep(Owner(user="local"))
        return await agent.conversations.page("local", "c", None)

    assert [each.record.asked.text for each in asyncio.run(scenario())] == ["Rain?", "And tomorrow?"]


def test_a_conversation_that_is_erased_while_it_is_read_is_just_empty(reader):
    agent = MemoryAgent(reader)
    read = agent.state.read

    async def erased_before_the_questions_are_read(keys):
        if keys[0].startswith("question-"):
            agent.state.rows.clear()
        return await read(keys)

    async def scenario():
        await agent.answer("Rain?", conversation="c")
        agent.state.read = erased_before_the_questions_are_read
        return await agent.conversations.page("local", "c", None)

    assert asyncio.run(scenario()) == []
