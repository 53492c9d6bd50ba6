"""A model's reply, checked against what the real tools give for some calls."""

import asyncio
from datetime import UTC, datetime

from durable_agent import Asked, Plan, ToolCall, ToolResult, ToolRun, Transcript
from durable_agent.store.records import Decision, Turn
from durable_agent.wire.tools import ToolRequest


def run_of(tools, name, arguments, text=None, language="en"):
    """With `text`, the tool is not run and that is its result."""
    request = ToolRequest(arguments=arguments, call=tools.call(language=language))
    result = asyncio.run(tools.toolbox.run(name, request)) if text is None else ToolResult(text=text)
    return ToolRun(call=ToolCall(name=name, arguments=arguments), result=result, milliseconds=1)


def transcript_of(tools, question, ahead=(), chosen=(), language="en"):
    asked_at = datetime.fromtimestamp(tools.now, UTC)
    return Transcript(
        Asked(id="q", conversation="c", user="local", text=question, asked_at=asked_at),
        plan=Plan(calls=[run.call for run in ahead], language=language),
        tools=tools.toolbox.catalogue.tools,
        turns=[Turn(runs=list(runs), decision=Decision()) for runs in (ahead, chosen)],
    )
