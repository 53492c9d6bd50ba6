from types import SimpleNamespace

import pytest

from durable_agent.errors import Outage
from durable_agent.questions.capacity import Capacity
from durable_agent.streams.live import LiveQuestions


@pytest.mark.anyio
async def test_a_nearly_full_disk_takes_no_more_questions(tmp_path, monkeypatch):
    capacity = Capacity(LiveQuestions(), 10, tmp_path)
    capacity.admit("ann", "first")

    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=2**20))

    with pytest.raises(Outage, match="is full"):
        capacity.admit("ann", "second")
