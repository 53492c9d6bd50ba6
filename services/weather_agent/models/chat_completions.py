"""Any server that speaks OpenAI's chat completions."""

import asyncio
import json
import time
from collections.abc import Iterator
from typing import Any

import httpx2
import openai
from pydantic import BaseModel, Field, ValidationError
from pydantic_core import from_json

from weather_agent.loop.transcript import Transcript
from weather_agent.models.failures import translate
from weather_agent.models.prompt import question_with_context, result_text, system_prompt
from weather_agent.models.protocol import ModelBusy, ModelError
from weather_agent.store.records import Decision, ToolCall
from weather_common.settings import ModelChoice
from weather_wire.questions import Usage
from weather_wire.tools import ToolSpec

# Some providers insist on getting these back, and others reject them, so they go only to their sender.
RETURNED_FIELDS = {"reasoning_content", "reasoning_details", "extra_content"}


class _Function(BaseModel):
    name: str
    arguments: str | dict[str, Any] | None = None


class _Call(BaseModel, extra="allow"):
    id: str | None = None
    function: _Function


class _Message(BaseModel, extra="allow"):
    content: str | None = None
    refusal: str | None = None
    tool_calls: list[_Call] | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(BaseModel):
    """The library does not check replies, and compatible servers vary."""

    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class ChatCompletions:
    def __init__(self, choice: ModelChoice, instructions: str, seconds: float) -> None:
        self._choice = choice
        self._system = system_prompt(instructions)
        self._seconds = seconds
        # Given no key, the library would send OPENAI_API_KEY to this server, whosever it is.
        # Retries are left to the workflow, whose waits survive a crash.
        self._client = openai.AsyncOpenAI(
            base_url=choice.url, api_key=choice.key or "none", max_retries=0, timeout=None
        )

    async def decide(self, transcript: Transcript) -> Decision:
        started = time.monotonic()
        completion = await self._complete(
            {
                "model": self._choice.name,
                "messages": list(self._messages(transcript)),
                "tools": [_tool(spec) for spec in transcript.tools],
            }
        )
        decision = _decision(completion, turn=len(transcript.turns))
        decision.model, decision.milliseconds = self._choice.name, round((time.monotonic() - started) * 1000)
        return decision

    async def close(self) -> None:
        await self._client.close()

    async def _complete(self, request: dict[str, Any]) -> _Completion:
        try:
            async with asyncio.timeout(self._seconds):
                response = await self._client.post("/chat/completions", body=request, cast_to=httpx2.Response)
            return _Completion.model_validate_json(response.content)
        except TimeoutError:
            raise ModelError(
                f"The model gave no reply within {self._seconds:g} s (WEATHER_MODEL_SECONDS)."
            ) from None
        except openai.APIError as error:
            raise translate(error, self._choice) from None
        except ValidationError:
            raise ModelBusy("The model server's reply was not a chat completion.") from None

    def _messages(self, transcript: Transcript) -> Iterator[dict[str, Any]]:
        yield {"role": "system", "content": self._system}
        for exchange in transcript.history:
            yield {"role": "user", "content": exchange.question}
            yield {"role": "assistant", "content": exchange.reply}
        yield {"role": "user", "content": question_with_context(transcript)}
        for turn, following in zip(transcript.turns, transcript.turns[1:], strict=False):
            yield _assistant_message(turn.decision, is_own=turn.decision.model == self._choice.name)
            for run in following.runs:
                yield {"role": "tool", "tool_call_id": run.call.id, "content": result_text(run.result)}


def _tool(spec: ToolSpec) -> dict[str, Any]:
    return {"type": "function", "function": spec.model_dump(include={"name", "description", "parameters"})}


def _assistant_message(decision: Decision, is_own: bool) -> dict[str, Any]:
    calls = [
        {
            "id": call.id,
            "type": "function",
            # Some servers fail on every later request once broken arguments are in the conversation.
            "function": {
                "name": call.name,
                "arguments": json.dumps(call.arguments if isinstance(call.arguments, dict) else {}),
            },
            **(call.extras if is_own else {}),
        }
        for call in decision.calls
    ]
    extras = decision.extras if is_own else {}
    return {"role": "assistant", "content": decision.text, "tool_calls": calls, **extras}


def _decision(completion: _Completion, turn: int) -> Decision:
    choice, usage = completion.choices[0], completion.usage or _Usage()
    message = choice.message
    calls = [
        ToolCall(
            id=call.id or f"call_{turn}_{position}",
            name=call.function.name,
            arguments=_arguments(call.function.arguments),
            extras=call.model_dump(include=RETURNED_FIELDS),
        )
        for position, call in enumerate(message.tool_calls or [])
    ]
    text = (message.content or message.refusal or "").strip()
    if not calls and choice.finish_reason == "length":
        raise ModelError("The model's reply was cut off by its token limit.")
    if not calls and not text:
        raise ModelBusy("The model's reply was empty.")
    return Decision(
        text=text,
        calls=calls,
        extras=message.model_dump(include=RETURNED_FIELDS),
        usage=Usage(
            model_calls=1, input_tokens=usage.prompt_tokens or 0, output_tokens=usage.completion_tokens or 0
        ),
    )


def _arguments(written: str | dict[str, Any] | None) -> dict[str, Any] | str:
    if not isinstance(written, str):
        return written or {}
    try:
        parsed = from_json(written.strip() or "{}", allow_inf_nan=False)
    except ValueError:
        return written
    return parsed if isinstance(parsed, dict) else written
