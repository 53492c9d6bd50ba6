"""With no model set, the reader decides and the tools' own sentences answer."""

from weather_agent.loop.answers import tools_own_words
from weather_agent.loop.transcript import Transcript
from weather_agent.models.request import OnText, ignore
from weather_agent.store.records import Decision, ToolRun
from weather_common.languages import language
from weather_wire.tools import BAD_ARGUMENTS, ToolResult


class NoModel:
    name = ""

    async def decide(
        self, transcript: Transcript, on_text: OnText = ignore, is_followed: bool = False
    ) -> Decision:
        done = [run.call for run in transcript.runs]
        if calls := [call for call in transcript.plan.calls if call not in done]:
            return Decision(calls=calls)
        runs = [_in_plain_words(run, transcript.plan.language) for run in transcript.runs]
        return Decision(text=tools_own_words(runs) or transcript.plan.reply)


def _in_plain_words(run: ToolRun, language_code: str) -> ToolRun:
    """A validator's message names fields that the user never wrote. It stays in the answer's steps."""
    if not (run.result.error and run.result.error.code == BAD_ARGUMENTS):
        return run
    plain = language(language_code).say("endings.bad_arguments")
    return run.model_copy(update={"result": ToolResult(text=plain)})
