"""ReAct, for a model that has no tool calling or is bad at it: each turn a thought and an action, as JSON."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from weather_agent.loop.transcript import Transcript
from weather_agent.models.calls_in_text import objects_in, parse_arguments
from weather_agent.models.language_model import LanguageModel
from weather_agent.models.prompt import system_prompt
from weather_agent.models.request import Called, Request, Said, result_text
from weather_agent.store.records import Decision, ToolCall
from weather_wire.tools import ToolSpec

REPLY = "reply"
_HOW_TO_ACT = """\
Write one JSON object each turn: a short thought, then one action. To call a tool:
{{"thought": "Nothing is fetched yet.", "action": {{"tool": "get_forecast", "arguments": \
{{"places": ["Perth"], "when": "tomorrow"}}}}}}
You then get an observation. To reply to the user:
{{"thought": "The result covers it.", "action": {{"tool": "reply", "arguments": {{"text": "..."}}}}}}
Leave out every argument that the question does not call for. The tools:
{tools}"""


class ReactModel(LanguageModel):
    def _request(self, transcript: Transcript, messages: Sequence[Said | Called]) -> Request:
        how_to_act = _HOW_TO_ACT.format(tools="\n".join(_signatures(transcript.tools)))
        said = [each for message in messages for each in _as_text(message)]
        return Request(
            system_prompt(self._instructions, how_to_act), said, reply_schema=_schema(transcript.tools)
        )

    def _interpret(self, decision: Decision, transcript: Transcript) -> None:
        step = next(
            (each for each in objects_in(decision.text) if isinstance(each.get("action"), dict)), None
        )
        if step is None:  # a server that ignored the schema
            super()._interpret(decision, transcript)
            decision.text = "" if decision.text.startswith("{") else decision.text
            return
        name, arguments = str(step["action"].get("tool")), parse_arguments(step["action"].get("arguments"))
        decision.thought, decision.text = str(step.get("thought") or ""), ""
        if name != REPLY:
            decision.calls = [ToolCall(name=name, arguments=arguments)]
        else:
            decision.text = str(
                arguments if isinstance(arguments, str) else arguments.get("text") or ""
            ).strip()


def _signatures(tools: Sequence[ToolSpec]) -> Iterator[str]:
    """A third of the length of their schemas, which matters to a small model. Each argument is told once."""
    told: dict[str, str] = {}
    for tool in tools:
        properties = tool.parameters.get("properties", {})
        yield f"- {tool.name}({', '.join(properties)}): {tool.description}"
        for name, schema in properties.items():
            kind = "|".join(map(str, schema["enum"])) if "enum" in schema else schema.get("type", "any")
            told.setdefault(name, f"- {name}: {kind}. {schema.get('description', '')}".rstrip())
    yield from ("Their arguments:", *told.values())


def _schema(tools: Sequence[ToolSpec]) -> dict[str, Any]:
    def exactly(**properties: Any) -> dict[str, Any]:
        return {
            "type": "object",
            "properties": properties,
            "required": list(properties),
            "additionalProperties": False,
        }

    choices = {REPLY: exactly(text={"type": "string"}), **{tool.name: tool.parameters for tool in tools}}
    actions = [
        exactly(tool={"type": "string", "enum": [name]}, arguments=each) for name, each in choices.items()
    ]
    schema = exactly(thought={"type": "string"}, action={"anyOf": actions})
    # A tool's references count from the root of whatever schema they end up in.
    definitions = {name: each for tool in tools for name, each in tool.parameters.get("$defs", {}).items()}
    return schema | ({"$defs": definitions} if definitions else {})


def _as_text(message: Said | Called) -> Iterator[Said]:
    if isinstance(message, Said):
        is_own = message.role == "assistant"
        yield _step("I can reply.", REPLY, {"text": message.text}) if is_own else message
        return
    for run in message.runs:
        yield _step(message.decision.thought, run.call.name, run.call.arguments)
        yield Said("user", f"Observation: {result_text(run)}")


def _step(thought: str, tool: str, arguments: object) -> Said:
    step = {"thought": thought, "action": {"tool": tool, "arguments": arguments}}
    return Said("assistant", json.dumps(step, ensure_ascii=False))
