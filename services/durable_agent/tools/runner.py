"""Runs a turn's tool calls concurrently, each in the app that provides it."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from durable_agent.actions.service import Actions
from durable_agent.actions.transitions import has_to_wait
from durable_agent.process.telemetry import traceparent
from durable_agent.store.action_record import ActionRecord
from durable_agent.store.jobs import ANSWER_QUESTION, question_ref
from durable_agent.store.records import ToolCall, ToolRun
from durable_agent.tools import policy
from durable_agent.tools.access import ToolAccess
from durable_agent.tools.apps import PASSING_OUTAGE_SECONDS, ToolApps
from durable_agent.tools.errors import NeedsApproval, bad_arguments
from durable_agent.tools.json_arguments import decode_arguments
from durable_agent.tools.mcp.servers import McpServers
from durable_agent.tools.schema_check import checked_arguments
from durable_agent.tools.toolbox import Toolbox
from durable_agent.transcript import Transcript
from durable_agent.wire.tools import BAD_ARGUMENTS, Call, ToolRequest, ToolResult, ToolSpec, unknown_outcome

CALLS_A_TURN = 20

FieldReader = Callable[[Transcript], Awaitable[Mapping[str, Any]]]


@dataclass(frozen=True)
class Tools:
    apps: ToolApps
    own: Toolbox
    servers: McpServers
    access: ToolAccess
    actions: Actions
    call_fields: Callable[[Transcript], Mapping[str, Any]] | None = None
    field_readers: Sequence[FieldReader] = ()

    async def offered(self, called: Collection[str] = ()) -> list[ToolSpec]:
        """Returns no tools until the first tools app responds, or the model would invent facts."""
        specs, remote = await self.apps.offered(), await self.servers.offered(called)
        if {*called} - {spec.name for spec in (*specs, *self.own.catalogue.tools, *remote)}:
            # A call saved before a restart may belong to an app that has not responded yet.
            await asyncio.gather(
                *(self.apps.reaches(each, PASSING_OUTAGE_SECONDS) for each in self.apps.unheard)
            )
            specs = await self.apps.offered()
        elsewhere = [spec for spec in specs if spec.name not in self.own]
        if self.apps.first_app and not elsewhere:
            return []
        remote = [spec for spec in remote if self._source_of(spec.name) is self.servers]
        return [*elsewhere, *self.own.catalogue.tools, *remote]

    async def offered_in_turn(self, transcript: Transcript) -> list[ToolSpec]:
        """Hides the tools that the user may not call from the model. Calling one gives `not_allowed`."""
        specs, user = await self.offered([call.name for call in transcript.calls_due]), transcript.asked.user
        hidden = {"is_for_models": False}
        return [
            each if self.access.allows(user, each.name) else each.model_copy(update=hidden) for each in specs
        ]

    def _source_of(self, name: str) -> Toolbox | ToolApps | McpServers:
        """MCP servers come last, so that none can take the place of another tool."""
        if name in self.own:
            return self.own
        return self.servers if name in self.servers and name not in self.apps else self.apps

    async def run_stored(self, name: str, request: ToolRequest) -> ToolResult:
        """Runs a stored call, whose app may not have been discovered yet by this process."""
        if not (spec := next((each for each in await self.offered([name]) if each.name == name), None)):
            if self.apps.unheard or self.servers.may_come_to_offer(name):
                return unknown_outcome(f"The app that has {name} did not answer.", retry_seconds=1)
            return ToolResult.failure("unknown_tool", f"There is no longer a tool called {name}.")
        return await self.run_unless_held(spec, request, spec.needs_approval)

    async def run_unless_held(self, spec: ToolSpec, request: ToolRequest, needs_approval: bool) -> ToolResult:
        """Enforces access rules and approvals. Every call made for a user goes through this method."""
        if refusal := self.access.refusal(request.call.user, spec.name):
            return refusal
        if needs_approval and not request.call.is_approved:
            return _held(spec, request)
        return await self._source_of(spec.name).run(spec.name, request)

    async def run_due(self, transcript: Transcript) -> list[ToolRun]:
        """A call that has to wait comes back with the draft of an action, which is not yet stored."""
        fields = dict(self.call_fields(transcript)) if self.call_fields and transcript.calls_due else {}
        for read in self.field_readers if transcript.calls_due else ():
            fields.update(await read(transcript))

        async def run(position: int, call: ToolCall) -> ToolRun:
            started = time.monotonic()
            result, action = await self._attempt(call, position, transcript, fields)
            milliseconds = round((time.monotonic() - started) * 1000)
            return ToolRun(call=call, result=result, milliseconds=milliseconds, action=action)

        return await asyncio.gather(*(run(*numbered) for numbered in enumerate(transcript.calls_due)))

    async def _attempt(
        self, call: ToolCall, position: int, transcript: Transcript, fields: Mapping[str, Any]
    ) -> tuple[ToolResult, ActionRecord | None]:
        checked = _checked(call, position, transcript)
        if isinstance(checked, ToolResult):
            return checked, None
        spec, arguments = checked
        request = ToolRequest(arguments=arguments, call=_context(transcript, position, fields))
        result = await self.run_unless_held(spec, request, policy.needs_approval(spec, arguments, transcript))
        if not has_to_wait(result):
            return result, None
        subject = question_ref(transcript.asked).model_dump()
        return result, self.actions.draft(spec.name, request, result, ANSWER_QUESTION, subject)


def _held(spec: ToolSpec, request: ToolRequest) -> ToolResult:
    """Requests approval, after validating the arguments so that the user never approves an invalid call."""
    try:
        checked_arguments(request.arguments, spec)
    except ValueError as error:
        return bad_arguments(error)
    return NeedsApproval.for_tool(spec).as_result()


def _checked(
    call: ToolCall, position: int, transcript: Transcript
) -> tuple[ToolSpec, dict[str, Any]] | ToolResult:
    """The tool and its arguments, or else the result of a call that is not to be made."""
    specs = {spec.name: spec for spec in transcript.tools}
    if not (spec := specs.get(call.name)):
        known = ", ".join(each.name for each in transcript.tools_for_models)
        return ToolResult.failure(
            "unknown_tool", f"There is no tool called {call.name}. The tools are {known}."
        )
    if isinstance(call.arguments, str):
        return ToolResult.failure(BAD_ARGUMENTS, "The arguments must be one JSON object.")
    if position >= CALLS_A_TURN:
        return ToolResult.failure("too_many_calls", f"At most {CALLS_A_TURN} tool calls run in one turn.")
    try:
        # Decode here too, because the user must approve the real values and not every app uses a Toolbox.
        arguments = decode_arguments(call.arguments, spec.parameters)
    except ValueError as error:
        return bad_arguments(error)
    return policy.settled_result(call.name, call.arguments, transcript) or (spec, arguments)


def _context(transcript: Transcript, position: int, fields: Mapping[str, Any]) -> Call:
    asked = transcript.asked
    return Call(
        user=asked.user,
        # Providers reuse call ids, so the key is built from the question, the turn and the position.
        key=f"{asked.key}-{len(transcript.turns)}-{position}",
        asked_at=asked.asked_at,
        profile=transcript.profile,
        language=transcript.plan.language,
        question=asked.id,
        traceparent=traceparent(),
        **fields,
    )
