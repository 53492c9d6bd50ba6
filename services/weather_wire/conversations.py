"""Conversations, as the HTTP API lists and shows them."""

from pydantic import AwareDatetime, BaseModel

from weather_wire.questions import Answer


class Exchange(BaseModel):
    question: str
    answer: Answer


class Conversation(BaseModel):
    id: str
    exchanges: list[Exchange]
    """The newest page, oldest first."""
    next: str | None
    """The cursor of the page before this one."""


class ConversationSummary(BaseModel):
    id: str
    title: str
    started_at: AwareDatetime


class ConversationList(BaseModel):
    conversations: list[ConversationSummary]
    next: str | None
