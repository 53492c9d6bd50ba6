"""Runs a turn's tool calls, side by side, each in the app that offers it."""

import asyncio
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from durable_agent.process.telemetry import traceparent
from durable_agent.store.records import ToolCall, ToolRun
from durable_agent.tools.apps import PASSING_OUTAGE_SECONDS, ToolApps
from durable_agent.tools.json_arguments import decode_arguments
from durable_agent.tools.toolbox import Toolbox, bad_arguments
from durable_agent.transcript import ToolGuardrail, Transcript
from durable_agent.wire.tools import BAD_ARGUMENTS, Call, ToolRequest, ToolResult, ToolSpec

CALLS_A_TURN = 20


@dataclass(frozen=True)
class Tools:
    apps: ToolApps
    own: Toolbox
    guardrail: ToolGuardrail | None = None
    call_fields: Callable[[Transcript], Mapping[str, Any]] | None = None

    async def offered(self, called: Collection[str] = ()) -> list[ToolSpec]:
        """None at all while the first tools app is unknown, since a model without it would make facts up."""
        specs = await self.apps.offered()
        if {*called} - {spec.name for spec in (*specs, *self.own.catalogue.tools)}:
            # A call saved before a restart may be for an app that is just slow to be heard from.
            await asyncio.gather(
                *(self.apps.reaches(each, PASSING_OUTAGE_SECONDS) for each in self.apps.unheard)
            )
            specs = await self.apps.offered()
        elsewhere = [spec for spec in specs if spec.name not in self.own]
        return [*elsewhere, *self.own.catalogue.tools] if elsewhere or not self.apps.first_app else []

    async def run(self, name: str, request: ToolRequest) -> ToolResult:
        return await (self.own if name in self.own else self.apps).run(name, request)

    async def run_due(self, transcript: Transcript) -> list[ToolRun]:
        async def run(position: int, call: ToolCall) -> ToolRun:
            started = time.monotonic()
            result = await self._result_of(call, position, transcript)
            return ToolRun(call=call, result=result, milliseconds=round((time.monotonic() - started) * 1000))

        return await asyncio.gather(*(run(*numbered) for numbered in enumerate(transcript.calls_due)))

    async def _result_of(self, call: ToolCall, position: int, transcript: Transcript) -> ToolResult:
        specs = {spec.name: spec for spec in transcript.tools}
        if not (spec := specs.get(call.name)):
            return ToolResult.failure(
                "unknown_tool", f"There is no tool called {call.name}. The tools are {', '.join(specs)}."
            )
        if isinstance(call.arguments, str):
            return ToolResult.failure(BAD_ARGUMENTS, "The arguments must be one JSON object.")
        if position >= CALLS_A_TURN:
            return ToolResult.failure("too_many_calls", f"At most {CALLS_A_TURN} tool calls run in one turn.")
        try:
            # Here too, because the guard must see the real values, and not every app has a Toolbox.
            arguments = decode_arguments(call.arguments, spec.parameters)
        except ValueError as error:
            return bad_arguments(error)
        if self.guardrail and (refusal := self.guardrail(spec, arguments, transcript)):
            return ToolResult.failure("not_asked_for", refusal)
        return await self.run(
            call.name,
            ToolRequest(
                arguments=arguments,
                call=_context(transcript, position, self.call_fields(transcript) if self.call_fields else {}),
            ),
        )


def _context(transcript: Transcript, position: int, fields: Mapping[str, Any]) -> Call:
    asked = transcript.asked
    return Call(
        user=asked.user,
        # Providers reuse their call ids, so the key is made of what cannot repeat.
        key=f"{asked.key}-{len(transcript.turns)}-{position}",
        asked_at=asked.asked_at,
        profile=transcript.profile,
        language=transcript.plan.language,
        question=asked.id,
        traceparent=traceparent(),
        **fields,
    )
