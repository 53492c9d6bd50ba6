"""Two relays on one store stand for two replicas."""

import asyncio

from tests.support.agent import Agent
from tests.support.model_calls import ASKED
from tests.support.state import MemoryState
from weather_agent.live.listeners import Progress
from weather_agent.loop import answers
from weather_agent.loop.transcript import Transcript


def test_progress_is_written_only_for_a_follower_elsewhere_whose_cancel_stops_the_work(reader):
    async def ticks():
        for _ in range(3):
            for relay in relays:
                await relay.tick()

    async def scenario():
        standing = await ledger.accept(await ledger.look(ASKED))
        running = here[ASKED.key]
        work = asyncio.create_task(running.unless_ended(asyncio.sleep(60)))
        running.show(Progress(text="So far."))
        await ticks()
        assert f"{ASKED.key}-progress" not in state.rows

        followed = there[ASKED.key]
        followed.awaited, followed.is_followed = ASKED, True
        await ticks()
        written = state.rows[f"{ASKED.key}-progress"]
        await ticks()
        assert (followed.progress.text, state.rows[written.key]) == ("So far.", written)

        cancelled = answers.cancelled(Transcript(ASKED))
        await ledger.finish(standing, cancelled, answers.to_remember(Transcript(ASKED), cancelled))
        await relays[1].tell_of_end(ASKED.key)
        await ticks()
        assert await asyncio.wait_for(work, 10) is None
        assert followed.answer.result() == cancelled

    state = MemoryState()
    replicas = [Agent(reader, state=state) for _ in range(2)]
    here, there = (each.listeners for each in replicas)
    ledger, relays = replicas[0].ledger, [each.relay for each in replicas]
    asyncio.run(scenario())
