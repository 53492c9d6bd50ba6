"""A tools app with several replicas, of which one cannot be reached."""

import asyncio

from durable_agent.dapr.sidecar import Response
from durable_agent.tools import apps
from durable_agent.wire import Catalogue


def test_a_call_that_hangs_past_the_outage_limit_is_still_tried_again(monkeypatch):
    monkeypatch.setattr(apps, "PASSING_OUTAGE_SECONDS", 0.01)
    replies = [Response(500, b"cut off"), Response(200, Catalogue(tools=[]).model_dump_json().encode())]

    class SlowSidecar:
        async def invoke(self, app_id, method, body, seconds):
            await asyncio.sleep(0.02)
            return replies.pop(0)

    assert asyncio.run(apps.ToolApps(SlowSidecar(), ["tools"]).reaches("tools", 60))
