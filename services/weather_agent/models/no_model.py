"""With no model set, the reader decides and the tools' own sentences answer."""

from weather_agent.loop.answers import tools_own_words
from weather_agent.loop.transcript import Transcript
from weather_agent.models.request import OnText, ignore
from weather_agent.store.records import Decision


class NoModel:
    name = ""

    async def decide(
        self, transcript: Transcript, on_text: OnText = ignore, is_followed: bool = False
    ) -> Decision:
        done = [run.call for run in transcript.runs]
        if calls := [call for call in transcript.plan.calls if call not in done]:
            return Decision(calls=calls)
        return Decision(text=tools_own_words(transcript.runs) or transcript.plan.reply)
