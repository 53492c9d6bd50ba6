"""A read that is incomplete or out of date never passes for the truth."""

import asyncio
import json

import pytest

from durable_agent.dapr.sidecar import Response
from durable_agent.dapr.state import DaprState, Stored, Write
from durable_agent.errors import Outage
from durable_agent.store.jobs import Owner


class Sidecar:
    """Replies as Dapr's SQL stores do after a query was cancelled."""

    def __init__(self, rows):
        self.rows, self.shutdowns = rows, 0
        self.broken_after, self.old_rows, self.calls_on_stuck_connection = [], {}, 0

    def stick(self):
        self.old_rows = dict(self.rows)

    async def call(self, path, body):
        is_stuck = self.calls_on_stuck_connection > 0
        self.calls_on_stuck_connection -= is_stuck
        if path.endswith("/transaction"):
            if is_stuck:
                return Response(500, b"failed to begin transaction: database is locked (517)")
            self.rows |= {each["request"]["key"]: each["request"]["value"] for each in body["operations"]}
            return Response(204, b"")
        rows = self.old_rows if is_stuck else self.rows
        reached = sorted(rows.keys() & body["keys"])[
            : self.broken_after.pop(0) if self.broken_after else None
        ]
        items = [{"key": key, "data": rows[key], "etag": "1"} for key in reached]
        return Response(
            200, json.dumps(items + [{"key": k} for k in body["keys"] if k not in reached], default=dict)
        )

    async def shut_down(self, _reason):
        self.shutdowns += 1


async def read(state):
    return [each.value for each in await state.read(["question", "profile", "watch"])]


async def with_a_write_since_a_connection_stuck(sidecar):
    state = DaprState(sidecar)
    await read(state)
    sidecar.stick()
    await state.write([Write(Stored("profile"), Owner(user="ann"))])
    return state


def test_a_new_store_is_read_as_it_is():
    assert asyncio.run(read(DaprState(Sidecar({"watch": "w"})))) == [None, None, "w"]


@pytest.mark.parametrize("rows", [0, 1, 2])
def test_a_read_that_broke_off_is_made_again(rows):
    async def scenario():
        state = DaprState(sidecar := Sidecar({"question": "q", "watch": "w"}))
        await read(state)
        sidecar.broken_after = [rows]
        assert await read(state) == ["q", None, "w"]

    asyncio.run(scenario())


def test_reads_that_keep_breaking_off_are_an_outage():
    sidecar = Sidecar({"question": "q"})
    sidecar.broken_after = [0, 0]

    with pytest.raises(Outage):
        asyncio.run(read(DaprState(sidecar)))


@pytest.mark.parametrize("is_agent_restarted", [False, True])
def test_a_read_from_before_the_last_write_is_made_again(is_agent_restarted):
    async def scenario():
        state = await with_a_write_since_a_connection_stuck(sidecar := Sidecar({}))
        sidecar.calls_on_stuck_connection = 1
        assert await read(DaprState(sidecar) if is_agent_restarted else state) == [
            None,
            {"user": "ann"},
            None,
        ]
        assert sidecar.shutdowns == 0

    asyncio.run(scenario())


def test_a_sidecar_that_keeps_using_a_stuck_connection_is_shut_down():
    async def scenario():
        state = await with_a_write_since_a_connection_stuck(sidecar := Sidecar({}))
        sidecar.calls_on_stuck_connection = 100
        with pytest.raises(Outage):
            await read(state)
        assert sidecar.shutdowns == 1

    asyncio.run(scenario())
