import asyncio
from collections import Counter

import pytest

from durable_agent.fair_limiter import FairLimiter

pytestmark = pytest.mark.anyio


class Jobs:
    """Work that holds its slot until it is cancelled."""

    def __init__(self, limit):
        self.limiter = FairLimiter(limit)
        self.running = []
        self.tasks = {}

    async def start(self, user, count=1):
        for number in range(count):
            self.tasks[user, number] = asyncio.create_task(self._hang(user, number))
        await settle()

    async def end(self, job):
        self.tasks[job].cancel()
        await settle()

    @property
    def held(self):
        return Counter(user for user, _ in self.running)

    async def _hang(self, user, number):
        async with self.limiter.slot(user):
            self.running.append((user, number))
            try:
                await asyncio.Event().wait()
            finally:
                self.running.remove((user, number))


async def settle():
    for _ in range(3):
        await asyncio.sleep(0)


async def test_a_flood_that_hangs_leaves_slots_for_others():
    jobs = Jobs(100)
    await jobs.start("flood", 1_000)
    await jobs.start("ann", 5)

    assert jobs.held == {"flood": 90, "ann": 5}
    assert jobs.limiter.has_slot_for("bob")
    assert not jobs.limiter.has_slot_for("flood")


async def test_the_limit_holds_however_many_users_there_are():
    jobs = Jobs(10)
    for user in range(30):
        await jobs.start(f"user {user}", 2)

    assert len(jobs.running) == 10


async def test_two_floods_end_up_with_equal_shares():
    jobs = Jobs(100)
    await jobs.start("first", 1_000)
    await jobs.start("second", 1_000)

    for _ in range(200):
        await jobs.end(jobs.running[0])

    assert jobs.held == {"first": 47, "second": 47}


async def test_users_take_turns_at_a_single_slot_and_keep_their_own_order():
    jobs, order = Jobs(1), []
    await jobs.start("blocker")
    await jobs.start("ann", 3)
    await jobs.start("bob", 2)

    for _ in range(5):
        await jobs.end(jobs.running[0])
        order += jobs.running

    assert order == [("ann", 0), ("bob", 0), ("ann", 1), ("bob", 1), ("ann", 2)]


@pytest.mark.parametrize("steps_before_cancelling", [0, 1])
async def test_a_cancelled_waiter_loses_no_slot(steps_before_cancelling):
    jobs = Jobs(1)
    for user in ("ann", "bob", "cy"):
        await jobs.start(user)

    jobs.tasks["ann", 0].cancel()
    for _ in range(steps_before_cancelling):
        await asyncio.sleep(0)
    await jobs.end(("bob", 0))

    assert jobs.running == [("cy", 0)]
