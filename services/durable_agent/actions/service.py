"""Starting actions, and taking their users' replies. No model and no tool is ever given this."""

import time
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from durable_agent.actions.transitions import Transitions
from durable_agent.dapr.waiting import GO
from durable_agent.dapr.workflows import Workflows
from durable_agent.errors import Conflict, NotFound
from durable_agent.store.action_record import ActionRecord
from durable_agent.store.actions import ActionStore
from durable_agent.store.jobs import ActionRef, action_job
from durable_agent.wire.tools import ToolRequest, ToolResult

ActionListener = Callable[[ActionRecord], Awaitable[bool]]
"""Told of a new status, at least once and before the action goes on. False drops the action."""


@dataclass(frozen=True)
class Actions:
    store: ActionStore
    workflows: Workflows
    transitions: Transitions
    listeners: dict[str, ActionListener] = field(default_factory=dict)
    clock: Callable[[], float] = time.time

    def draft(
        self,
        tool: str,
        request: ToolRequest,
        first: ToolResult | None = None,
        listener: str = "",
        subject: dict[str, Any] | None = None,
    ) -> ActionRecord:
        """An action that is not yet stored. `first` is the result of the attempt already made, if any."""
        record = self.transitions.draft(tool, request, self.clock(), first)
        return record.model_copy(update={"listener": listener, "subject": subject or {}})

    async def start(self, draft: ActionRecord) -> ActionRecord:
        """Once this returns, the action will be seen through. If it exists already, that one is given."""
        user, new = draft.call.user, draft.model_copy(update={"revision": 1})
        record = await self.store.change(user, draft.id, lambda old: old or new)
        assert record
        await self._ensure_running(user, draft.id)
        return record

    async def find(self, user: str, action_id: str) -> ActionRecord | None:
        (record,) = await self.store.look_up([ActionRef.of(user, action_id)])
        return record

    async def reply(self, user: str, action_id: str, is_approved: bool) -> ActionRecord:
        """The first reply counts. The same reply again changes nothing."""
        record = await self.store.change(
            user, action_id, lambda old: old and self.transitions.after_reply(old, is_approved, self.clock())
        )
        # The workflow reports it too. Doing so here means that the caller's next request already sees it.
        if not record or not await self.report(record):
            raise NotFound(f"There is no approval with the id {action_id}.")
        await self._ensure_running(user, action_id)
        await self.workflows.wake(ActionRef.of(user, action_id).key, GO)
        if record.status == "expired":
            raise Conflict(f"The approval {action_id} has expired, and {record.tool} was not run.")
        if not (record.call.is_approved if is_approved else record.status == "refused"):
            raise Conflict(f"It is too late for that: the action {action_id} is {record.status}.")
        return record

    async def report(self, record: ActionRecord) -> bool:
        """Tells its listener. If the action is no longer wanted, it is deleted and this gives False."""
        if not record.listener or await self.listeners[record.listener](record):
            return True
        await self.store.change(record.call.user, record.id, lambda _: None)
        return False

    async def erase(self, user: str, action_ids: Iterable[str]) -> None:
        """What has not begun will never run. A tool that is at work is not asked again."""
        for each in action_ids:
            await self.store.change(user, each, lambda _: None)
            # Its workflow holds nothing but a key, and ends when it finds the record gone.
            await self.workflows.wake(ActionRef.of(user, each).key, GO)

    async def _ensure_running(self, user: str, action_id: str) -> None:
        job = action_job(ActionRef.of(user, action_id))
        await self.workflows.ensure_started(job.workflow, job.instance, job.input, user)
