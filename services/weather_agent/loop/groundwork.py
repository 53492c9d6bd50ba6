"""The first half of a turn: the conversation so far, the reader's plan, and the results of the calls due."""

import asyncio
from contextlib import suppress

from weather_agent.errors import Outage
from weather_agent.fair_limiter import FairLimiter
from weather_agent.live.listeners import Listeners, Progress
from weather_agent.loop.steps import steps_of
from weather_agent.loop.tools import Tools
from weather_agent.loop.transcript import Plan, Reader, Transcript
from weather_agent.store.conversations import Conversations
from weather_agent.store.records import Decision, QuestionRecord, Turn
from weather_wire.events import Task

# Another replica may get the turn, and then nobody here comes for what was fetched.
KEPT_SECONDS = 10
# A burst of questions would otherwise reach the tools app all at once, ahead of every other user's.
EARLY_FETCHES_AT_ONCE = 10


class Groundwork:
    def __init__(
        self, conversations: Conversations, reader: Reader, tools: Tools, listeners: Listeners
    ) -> None:
        self._listeners = listeners
        self._conversations = conversations
        self._reader = reader
        self._tools = tools
        self._early_fetches = FairLimiter(EARLY_FETCHES_AT_ONCE)
        self._early: dict[str, tuple[QuestionRecord, asyncio.Task[Transcript | None]]] = {}

    async def for_turn(self, record: QuestionRecord) -> Transcript:
        """Its last turn has this turn's results, and no decision yet."""
        self._listeners[record.asked.key].user = record.asked.user
        begun, early = self._early.pop(record.asked.key, (None, None))
        if early and begun == record and (transcript := await early):
            return transcript
        return await self._gather(record)

    async def for_ending(self, record: QuestionRecord) -> Transcript:
        """For a question that is cut short: its saved turns, and of its plan only the language."""
        transcript = Transcript(record.asked, turns=record.turns)
        # The reader or the store may be what cut it short, and it must end all the same.
        with suppress(Exception):
            plan = self._reader.read(record.asked, *await self._conversations.before(record))
            transcript.plan = Plan(language=plan.language)
        return transcript

    def start_early(self, record: QuestionRecord) -> None:
        """Fetches while Dapr is still scheduling the workflow. A first turn only reads, so this is safe."""

        async def attempt() -> Transcript | None:
            # It never waits for a slot, since the turn fetches whatever was not fetched early.
            if self._early_fetches.has_slot_for(record.asked.user):
                with suppress(Outage):
                    async with self._early_fetches.slot(record.asked.user):
                        return await self._gather(record)
            return None

        self._early[record.asked.key] = record, asyncio.create_task(attempt())
        asyncio.get_running_loop().call_later(KEPT_SECONDS, self._early.pop, record.asked.key, None)

    async def _gather(self, record: QuestionRecord) -> Transcript:
        transcript = Transcript(record.asked, turns=list(record.turns))
        transcript.history, transcript.profile = await self._conversations.before(record)
        transcript.plan = self._reader.read(transcript.asked, transcript.history, transcript.profile)
        transcript.tools = await self._tools.offered([call.name for call in transcript.calls_due])
        if transcript.tools:
            tasks = [
                Task(kind="tool", name=c.name, arguments=c.usable_arguments) for c in transcript.calls_due
            ]
            progress = Progress(turn=len(record.turns), steps=list(steps_of(record.turns)), tasks=tasks)
            self._listeners[record.asked.key].show(progress)
            transcript.turns.append(Turn(runs=await self._tools.run_due(transcript), decision=Decision()))
        return transcript
