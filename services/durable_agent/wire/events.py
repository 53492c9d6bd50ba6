"""What `GET /v1/questions/{id}/events` sends. The last event, `answer`, is the Answer itself."""

from typing import Any, Literal

from pydantic import BaseModel

from durable_agent.wire.questions import Approval, Step


class Task(BaseModel):
    kind: Literal["tool", "model", "wait"]
    name: str
    arguments: dict[str, Any] = {}
    text: str = ""


class DoingEvent(BaseModel):
    """All that is under way now. It replaces the one before."""

    tasks: list[Task]


class StepEvent(Step):
    """A finished step. It replaces any with this index or a later one, which a crash has made void."""

    index: int


class TextEvent(BaseModel):
    """Keep the first `offset` characters of the text so far, counted in code points, and add these."""

    offset: int
    text: str


class WaitingEvent(BaseModel):
    """The question waits for approvals, or for a tool that takes long. The stream stays open.

    It replaces the one before, and one with no text says that the wait is over.
    """

    text: str = ""
    approvals: list[Approval] = []
