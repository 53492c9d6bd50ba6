"""OpenAI's Responses API, the only one on which its newest models take tools."""

import json
from collections.abc import Iterator
from typing import Any

from durable_agent.models.apis.failures import CUT_OFF, FILTERED, sort_failure
from durable_agent.models.apis.openai_client import OpenAiApi
from durable_agent.models.apis.strict import strictly
from durable_agent.models.calls_in_text import parse_arguments
from durable_agent.models.protocol import ModelError
from durable_agent.models.request import Request, TextMessage, ToolMessage, result_text
from durable_agent.store.records import Decision, ToolCall
from durable_agent.wire.questions import Usage


class Responses(OpenAiApi):
    async def complete(self, request: Request) -> Decision:
        body = {
            "model": self._choice.name,
            "instructions": request.system,
            "input": [item for message in request.messages for item in self._items(message)],
            "tools": [
                {
                    "type": "function",
                    "name": each.name,
                    "description": each.description,
                    **self._schema("parameters", each.parameters),
                }
                for each in request.tools
            ],
            # Nothing is kept at the provider, so the reasoning has to travel with the conversation.
            "store": False,
            "include": ["reasoning.encrypted_content"],
            "stream": self._choice.provider.streams or request.wants_stream,
        }
        if request.reply_schema:
            body["text"] = {
                "format": {
                    "type": "json_schema",
                    "name": "step",
                    **self._schema("schema", request.reply_schema),
                }
            }

        def hear(event: Any) -> None:
            match event:
                case {"type": "response.output_text.delta", "delta": str(piece)}:
                    request.on_text(piece)

        with self._translating_errors():
            last = (await self._post("/responses", body, hear))[-1]
            match last:
                case {"type": "error"}:  # the library raises only for one that has an `error` field
                    raise sort_failure(self._choice, 200, json.dumps(last), {})
            # A stream's last event holds the whole response.
            return self._decision(last if "output" in last else last["response"])

    def _schema(self, key: str, schema: dict[str, Any]) -> dict[str, Any]:
        return dict(
            zip((key, "strict"), strictly(schema, self._choice.provider.has_strict_schemas), strict=True)
        )

    def _items(self, message: TextMessage | ToolMessage) -> Iterator[dict[str, Any]]:
        if isinstance(message, TextMessage):
            yield {"role": message.role, "content": message.text}
            return
        if message.decision.model == self._choice.name and "output" in message.decision.extras:
            yield from message.decision.extras["output"]
        else:
            for call in message.decision.calls:
                yield {
                    "type": "function_call",
                    "call_id": call.id,
                    "name": call.name,
                    "arguments": json.dumps(call.usable_arguments),
                }
        for run in message.runs:
            yield {"type": "function_call_output", "call_id": run.call.id, "output": result_text(run)}

    def _decision(self, response: dict[str, Any]) -> Decision:
        if response.get("error"):
            raise sort_failure(self._choice, 200, json.dumps(response["error"]), {})
        if response["status"] == "incomplete":
            raise ModelError(
                FILTERED if "content_filter" in str(response.get("incomplete_details")) else CUT_OFF
            )
        if response["status"] != "completed":
            raise ValueError("the stream ended early")
        output, usage = response["output"], response.get("usage") or {}
        parts = (part for item in output if item["type"] == "message" for part in item["content"])
        calls = [
            ToolCall(id=item["call_id"], name=item["name"], arguments=parse_arguments(item["arguments"]))
            for item in output
            if item["type"] == "function_call"
        ]
        return Decision(
            text="".join(part.get("text") or part.get("refusal") or "" for part in parts),
            calls=calls,
            extras={"output": output} if calls else {},
            usage=Usage(
                model_calls=1,
                input_tokens=usage.get("input_tokens", 0),
                output_tokens=usage.get("output_tokens", 0),
            ),
        )
