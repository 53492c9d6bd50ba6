"""A key that could not be read never passes for one that does not exist."""

import asyncio
import json

import pytest

from durable_agent.dapr.sidecar import Response
from durable_agent.dapr.state import END_MARK, DaprState
from durable_agent.errors import Outage


class Sidecar:
    """Replies as Dapr's SQL stores do when each query breaks off after so many rows."""

    def __init__(self, rows, *broken_after):
        self.rows, self.broken_after = rows, list(broken_after)

    async def call(self, path, body):
        if not path.endswith("/bulk"):
            self.rows |= {each["key"]: each["value"] for each in body}
            return Response(204, b"")
        most = self.broken_after.pop(0) if self.broken_after else None
        reached = sorted(self.rows.keys() & body["keys"])[:most]
        items = [{"key": key, "data": self.rows[key], "etag": "1"} for key in reached]
        return Response(200, json.dumps(items + [{"key": k} for k in body["keys"] if k not in reached]))


def read(sidecar):
    return [each.value for each in asyncio.run(DaprState(sidecar).read(["question", "profile", "watch"]))]


def test_a_new_store_is_read_as_it_is():
    assert read(Sidecar({"watch": "w"})) == [None, None, "w"]


@pytest.mark.parametrize("rows", [0, 1, 2])
def test_a_read_that_broke_off_is_made_again(rows):
    assert read(Sidecar({"question": "q", "watch": "w", END_MARK: True}, rows)) == ["q", None, "w"]


def test_reads_that_keep_breaking_off_are_an_outage():
    with pytest.raises(Outage):
        read(Sidecar({"question": "q", END_MARK: True}, 0, 0))
