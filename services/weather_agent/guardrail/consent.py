"""Keeps text from outside, such as a warning's, from changing anything through the model."""

import re
from typing import Any

from durable_agent import Transcript
from durable_agent.wire import ToolSpec
from weather_agent.tools import OWN_TOOLS
from weather_gazetteer import fold

# Values that a tool's schema fixes, and that users say in other words.
_SAID_AS = {"metric": r"cel[sc]|centi|m[eé]tri|\bc\b", "imperial": r"fa\w*nh|imperial|\bf\b"}
_WORDS_OF_A_NAME = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")


def refusal_of_change(spec: ToolSpec, arguments: dict[str, Any], transcript: Transcript) -> str | None:
    is_built_in = any(spec.name == each.function.__name__ for each in OWN_TOOLS)
    if spec.reads_only or is_users_wish(spec.name, arguments, transcript, is_built_in):
        return None
    return "A change is made only on the user's own request, in the user's own words."


def is_users_wish(tool: str, arguments: dict[str, Any], transcript: Transcript, is_built_in: bool) -> bool:
    """Once outside text has been read, the user must have asked for both the tool and its arguments."""
    has_just_read = any(run.result.sources for run in transcript.runs)
    if not has_just_read and not any(exchange.quotes_others for exchange in transcript.history):
        return True
    planned = [each.usable_arguments for each in transcript.plan.calls if each.name == tool]
    if arguments in planned or tool in transcript.plan.wishes:
        return True
    last_questions = [exchange.question for exchange in transcript.history[-1:] if exchange.asks_user]
    said = fold(" ".join([*last_questions, transcript.asked.text]))
    values = [
        each
        for value in arguments.values()
        for each in (value if isinstance(value, list) else [value])
        if each is not None
    ]
    if not is_built_in:
        # The reader does not know this tool, so only its name, as in "open a ticket", can ask for it.
        return all(_is_said(str(each), said) for each in [*_WORDS_OF_A_NAME.findall(tool), *values])
    # A model may add the country to a place, after a comma.
    is_in_users_words = all(_is_said(str(value).partition(",")[0], said) for value in values)
    # "Weather in Paris" has the words for "my home is Paris", so with fresh outside text they are not enough.
    return is_in_users_words and (bool(planned) or not has_just_read)


def _is_said(value: str, said: str) -> bool:
    return re.search(_SAID_AS.get(value) or _as_words(value), said) is not None


def _as_words(value: str) -> str:
    """Not the "all" of "football". Scripts that have no spaces are matched anywhere."""
    return rf"(?<![a-z]){re.escape(fold(value))}(?![a-z])"
