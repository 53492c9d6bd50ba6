"""Keeps text from outside, such as a warning's, from changing a user's records through the model."""

import re

from weather_agent.loop.transcript import Transcript
from weather_agent.store.records import ToolCall
from weather_gazetteer import fold

# Values that a tool's schema fixes, and that users say in other words.
_SAID_AS = {"metric": r"cel[sc]|centi|m[eé]tri|\bc\b", "imperial": r"fa\w*nh|imperial|\bf\b"}


def is_users_wish(call: ToolCall, transcript: Transcript) -> bool:
    has_just_read = any(run.result.sources for run in transcript.runs)
    if not has_just_read and not any(exchange.quotes_others for exchange in transcript.history):
        return True
    planned = [each.usable_arguments for each in transcript.plan.calls if each.name == call.name]
    if call.arguments in planned or call.name in transcript.plan.wishes:
        return True
    last_questions = [exchange.question for exchange in transcript.history[-1:] if exchange.asks_user]
    said = fold(" ".join([*last_questions, transcript.asked.text]))
    values = [
        each
        for value in call.usable_arguments.values()
        for each in (value if isinstance(value, list) else [value])
    ]
    is_in_users_words = all(_is_said(str(value), said) for value in values if value is not None)
    # "Weather in Paris" has the words for "my home is Paris", so with fresh outside text they are not enough.
    return is_in_users_words and (bool(planned) or not has_just_read)


def _is_said(value: str, said: str) -> bool:
    return re.search(_SAID_AS.get(value) or _as_words(value.partition(",")[0]), said) is not None


def _as_words(value: str) -> str:
    """Not the "all" of "football". Scripts that have no spaces are matched anywhere."""
    return rf"(?<![a-z]){re.escape(fold(value))}(?![a-z])"
