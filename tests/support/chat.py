"""A conversation through the reader and the real tools, without Dapr."""

import asyncio
from datetime import UTC, datetime

from weather_agent.loop import answers
from weather_agent.loop.tools import Tools
from weather_agent.loop.transcript import Transcript
from weather_agent.models.no_model import NoModel
from weather_agent.own_tools.watches import change_watches, list_watches, set_watch
from weather_agent.store.records import Asked, Decision, Turn
from weather_agent.watches.desk import WatchDesk
from weather_common.toolbox import Toolbox
from weather_wire.profiles import Profile


class Chat:
    def __init__(self, tools, reader, desk=None):
        self._own = Toolbox((set_watch, list_watches, change_watches) if desk else (), {WatchDesk: desk})
        self._tools, self._reader, self._history = tools, reader, []
        self.profile = Profile()

    def __call__(self, text):
        asked_at = datetime.fromtimestamp(self._tools.now, UTC)
        asked = Asked(
            id=str(len(self._history)), conversation="c", user="local", text=text, asked_at=asked_at
        )
        plan = self._reader.read(asked, self._history, self.profile)
        transcript = Transcript(
            asked,
            self._history,
            self.profile,
            plan,
            [*self._tools.toolbox.catalogue.tools, *self._own.catalogue.tools],
        )
        answer = asyncio.run(self._answer(transcript))
        self._history.append(answers.to_remember(transcript, answer))
        return answer

    async def _answer(self, transcript):
        runs = await Tools(self._tools.toolbox, self._own).run_due(transcript)
        transcript.turns.append(Turn(runs=runs, decision=Decision()))
        transcript.turns[-1].decision = await NoModel().decide(transcript)
        if transcript.calls_due:
            return await self._answer(transcript)
        return answers.replied(transcript)
