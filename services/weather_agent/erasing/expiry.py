"""Erases the conversations of a user who has set `keep_days`. One workflow a user."""

import time
from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

from dapr.ext.workflow import DaprWorkflowContext
from pydantic import BaseModel

from weather_agent.dapr.waiting import GO, THROUGH_OUTAGES, wait_for_go
from weather_agent.dapr.workflows import Workflows
from weather_agent.erasing.eraser import Eraser
from weather_agent.store.conversations import Conversations
from weather_agent.store.profiles import Profiles
from weather_agent.store.records import digest

EXPIRE_CONVERSATIONS = "expire_conversations"
SWEEP = "sweep_conversations"
DAY = 86_400


class Owner(BaseModel):
    user: str


def expire_conversations(context: DaprWorkflowContext, owner: Owner) -> Generator[Any, Any, None]:
    seconds = yield context.call_activity(SWEEP, input=owner, retry_policy=THROUGH_OUTAGES)
    if seconds is not None:
        yield from wait_for_go(context, seconds)
        context.continue_as_new(owner)


@dataclass(frozen=True)
class Expiry:
    profiles: Profiles
    conversations: Conversations
    eraser: Eraser
    workflows: Workflows

    async def start(self, user: str) -> None:
        instance = f"expiry-{digest(user)}"
        await self.workflows.ensure_started(EXPIRE_CONVERSATIONS, instance, Owner(user=user))
        await self.workflows.wake(instance, GO)

    async def sweep(self, owner: Owner) -> float | None:
        """The seconds until the next sweep, or None if the user no longer wants any."""
        if not (days := (await self.profiles.get(owner.user)).keep_days):
            return None
        oldest_kept, cursor = time.time() - days * DAY, None
        while True:
            page = await self.eraser.index.newest(owner.user, cursor)
            for each in page.conversations:
                if each.started_at.timestamp() < oldest_kept:
                    await self._erase_if_idle(owner.user, each.id, oldest_kept)
            if not (cursor := page.next):
                return min(DAY / 4, max(2, days * DAY / 4))

    async def _erase_if_idle(self, user: str, conversation: str, oldest_kept: float) -> None:
        records = [each.record for each in await self.conversations.page(user, conversation, None)]
        times = (each.asked.accepted_at or each.asked.asked_at.timestamp() for each in records)
        if records and all(each.answer for each in records) and max(times) < oldest_kept:
            await self.eraser.erase_unless_resumed(user, conversation, records[-1].position + 1)
