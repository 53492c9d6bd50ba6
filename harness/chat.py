"""A conversation through the reader and the real tools, without Dapr."""

import asyncio
from datetime import UTC, datetime
from functools import partial

from durable_agent.loop.answers import Answers
from durable_agent.loop.model_step import follow_plan
from durable_agent.store.records import Asked, Decision, Turn
from durable_agent.tools.access import ToolAccess
from durable_agent.tools.mcp.servers import McpServers
from durable_agent.tools.runner import Tools
from durable_agent.tools.toolbox import Toolbox
from durable_agent.transcript import Transcript
from weather_agent.answers.finisher import WeatherFinisher
from weather_agent.planner import WeatherPlanner, call_fields
from weather_agent.tools.watches import change_watches, list_watches, set_watch
from weather_agent.watches.service import WatchService
from weather_agent.watches.watched_places import watched_places
from weather_gazetteer import Gazetteer, ensure_index
from weather_wire.profiles import Profile
from weather_wire.questions import Answer

FINISHER = WeatherFinisher(Gazetteer(ensure_index()))
ANSWERS = Answers(Answer, FINISHER)


class Chat:
    def __init__(self, tools, reader, watches=None, own=None, name="c"):
        of_watches = (set_watch, list_watches, change_watches) if watches else ()
        self._own, self._name = own or Toolbox(of_watches, {WatchService: watches}), name
        self._tools, self._planner, self._history = tools, WeatherPlanner(reader), []
        self._field_readers = [partial(watched_places, watches.watches)] if watches else []
        self.profile = Profile()

    def __call__(self, text):
        asked_at = datetime.fromtimestamp(self._tools.now, UTC)
        asked = Asked(
            id=f"{self._name}-{len(self._history)}",
            conversation=self._name,
            user="local",
            text=text,
            asked_at=asked_at,
        )
        transcript = Transcript(
            asked,
            self._history,
            self.profile,
            self._planner(asked, self._history, self.profile),
            [*self._tools.toolbox.catalogue.tools, *self._own.catalogue.tools],
        )
        answer = asyncio.run(self._answer(transcript))
        self._history.append(ANSWERS.exchange(transcript, answer))
        return answer

    async def _answer(self, transcript):
        runs = await Tools(
            self._tools.toolbox,
            self._own,
            McpServers({}, None),
            ToolAccess(),
            None,
            call_fields,
            self._field_readers,
        ).run_due(transcript)
        transcript.turns.append(Turn(runs=runs, decision=Decision()))
        transcript.turns[-1].decision = follow_plan(transcript)
        if transcript.calls_due:
            return await self._answer(transcript)
        return ANSWERS.replied(transcript)
