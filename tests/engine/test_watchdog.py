import asyncio
from collections import namedtuple
from types import SimpleNamespace

import pytest

from durable_agent.dapr.watchdog import LOOKS_IN_VAIN, WorkerWatchdog
from durable_agent.errors import Outage

Details = namedtuple("Details", ["method", "wait_for_ready"])
WAITING, WORKING, AWAY = {"workflows": {}}, {"workflows": {"connectedWorkers": 1}}, Outage("away")


class ScriptOver(Exception):
    pass


def calls_made(replies, is_stream_open=True):
    """What the guard asks of a sidecar whose metadata is each of `replies` in turn."""
    calls, script, looks = [], iter(replies), iter(replies)

    def is_active():
        if next(looks, None) is None:
            raise ScriptOver
        return is_stream_open

    async def metadata(_):
        if isinstance(reply := next(script), Outage):
            raise reply
        return reply

    async def shut_down(_reason):
        calls.append("shutdown")

    watchdog, stream = WorkerWatchdog(), SimpleNamespace(is_active=is_active)
    watchdog.intercept_unary_stream(lambda *_: stream, Details("/Hub/GetWorkItems", None), None)
    with pytest.raises(ScriptOver):
        asyncio.run(watchdog.guard(SimpleNamespace(metadata=metadata, shut_down=shut_down), look_seconds=0))
    return calls


def test_a_sidecar_that_keeps_the_worker_waiting_is_shut_down():
    assert calls_made([WAITING] * LOOKS_IN_VAIN) == ["shutdown"]


@pytest.mark.parametrize("between", [WORKING, AWAY])
def test_passing_waits_do_not_add_up(between):
    assert calls_made(([WAITING] * (LOOKS_IN_VAIN - 1) + [between]) * 2) == []


def test_a_sidecar_is_not_blamed_while_the_worker_has_yet_to_connect():
    assert calls_made([WAITING] * 2 * LOOKS_IN_VAIN, is_stream_open=False) == []


@pytest.mark.parametrize(("method", "waits"), [("/Hub/Hello", True), ("/Hub/CompleteActivityTask", None)])
def test_only_the_greeting_waits_for_the_sidecar(method, waits):
    sent = WorkerWatchdog().intercept_unary_unary(lambda details, _: details, Details(method, None), None)
    assert sent.wait_for_ready is waits
