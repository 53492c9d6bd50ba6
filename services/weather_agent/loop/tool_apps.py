"""The tools of other Dapr apps, learnt and called through service invocation."""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from weather_agent.dapr.sidecar import NoReply, Sidecar
from weather_agent.loop.transcript import Transcript
from weather_agent.store.records import ToolCall, ToolRun
from weather_wire.tools import UNAVAILABLE, Call, Catalogue, ToolRequest, ToolResult, ToolSpec

log = logging.getLogger(__name__)

Reply = TypeVar("Reply", bound=BaseModel)

CALL_SECONDS = 60
PASSING_OUTAGE_SECONDS = 20
RETRY_SECONDS = 0.25
RELEARN_AFTER_SECONDS = 10
CALLS_A_TURN = 20


class ToolApps:
    def __init__(self, sidecar: Sidecar, app_ids: Sequence[str]) -> None:
        self._sidecar = sidecar
        self._catalogues: dict[str, list[ToolSpec]] = {app_id: [] for app_id in app_ids}
        self._learning: asyncio.Task[list[str]] | None = None
        self._relearn_at = 0.0

    async def offered(self) -> list[ToolSpec]:
        """The tools last heard of. A question waits for the list only when there is none yet."""
        knows_none = not any(self._catalogues.values())
        if not self._learning or (
            self._learning.done() and (knows_none or time.monotonic() > self._relearn_at)
        ):
            self._relearn_at = time.monotonic() + RELEARN_AFTER_SECONDS
            self._learning = asyncio.create_task(self.learn(PASSING_OUTAGE_SECONDS))
        if knows_none:
            await asyncio.shield(self._learning)
        return [spec for _, spec in self._by_name().values()]

    async def learn(self, seconds: float) -> list[str]:
        """Asks every app for its tools, and returns the ids of those that did not say."""

        async def has_answered(app_id: str) -> bool:
            if catalogue := await self._invoke(app_id, "tools", None, Catalogue, seconds):
                self._catalogues[app_id] = catalogue.tools
            return catalogue is not None

        answered = await asyncio.gather(*map(has_answered, self._catalogues))
        return [app_id for app_id, has in zip(self._catalogues, answered, strict=True) if not has]

    async def run_due(self, transcript: Transcript) -> list[ToolRun]:
        asked = transcript.asked
        surroundings = next((each.places for each in reversed(transcript.history) if each.places), [])

        async def run(position: int, call: ToolCall) -> ToolRun:
            # Providers reuse their call ids, so the key is made of what cannot repeat.
            key = f"{asked.key}-{len(transcript.turns)}-{position}"
            context = Call(user=asked.user, key=key, asked_at=asked.asked_at, surroundings=surroundings)
            started = time.monotonic()
            result = await self._result_of(call, context, position)
            return ToolRun(call=call, result=result, milliseconds=round((time.monotonic() - started) * 1000))

        return await asyncio.gather(*(run(*numbered) for numbered in enumerate(transcript.calls_due)))

    async def _result_of(self, call: ToolCall, context: Call, position: int) -> ToolResult:
        known = self._by_name()
        if call.name not in known:
            return ToolResult.failure(
                "unknown_tool", f"There is no tool called {call.name}. The tools are {', '.join(known)}."
            )
        if isinstance(call.arguments, str):
            return ToolResult.failure("bad_arguments", "The arguments must be one JSON object.")
        if position >= CALLS_A_TURN:
            return ToolResult.failure("too_many_calls", f"At most {CALLS_A_TURN} tool calls run in one turn.")
        app_id, _ = known[call.name]
        request = ToolRequest(arguments=call.arguments, call=context)
        result = await self._invoke(app_id, f"tools/{call.name}", request, ToolResult, CALL_SECONDS)
        return result or ToolResult.failure(
            UNAVAILABLE, f"The {app_id} app did not answer. Try again shortly."
        )

    def _by_name(self) -> dict[str, tuple[str, ToolSpec]]:
        """Where two apps offer one name, the one listed later wins."""
        return {spec.name: (app_id, spec) for app_id, specs in self._catalogues.items() for spec in specs}

    async def _invoke(
        self, app_id: str, method: str, body: BaseModel | None, expected: type[Reply], seconds: float
    ) -> Reply | None:
        """None if the app failed. If it is this app's own sidecar that is away, Outage repeats the turn.

        Retrying is not left to a Dapr resiliency policy: when an app is killed in the middle of a call,
        Dapr reports an empty 200, which no policy retries.
        """
        give_up_at = time.monotonic() + min(seconds, PASSING_OUTAGE_SECONDS)
        while True:
            try:
                response = await self._sidecar.invoke(app_id, method, body, seconds)
            except NoReply:
                log.warning("%s did not answer %s in time", app_id, method)
                return None
            with suppress(ValidationError):
                if response.is_ok:
                    return expected.model_validate_json(response.body)
            if 400 <= response.status < 500 or time.monotonic() > give_up_at:
                log.warning(
                    "%s answered %s with %d: %s", app_id, method, response.status, response.body[:300]
                )
                return None
            await asyncio.sleep(RETRY_SECONDS)
