"""Conversations, as the HTTP API lists and shows them."""

from typing import Any, Generic, TypeVar

from pydantic import AwareDatetime, BaseModel

from durable_agent.wire.questions import Answer

AnswerType = TypeVar("AnswerType", bound=Answer)


class _NamedPlainly(BaseModel):
    @classmethod
    def model_parametrized_name(cls, params: tuple[Any, ...]) -> str:
        """The API's schema then has `Conversation`, and not `Conversation[Answer]`."""
        return cls.__name__


class Exchange(_NamedPlainly, Generic[AnswerType]):
    question: str
    answer: AnswerType


class Conversation(_NamedPlainly, Generic[AnswerType]):
    id: str
    exchanges: list[Exchange[AnswerType]]
    """The newest page, oldest first."""
    next: str | None
    """The cursor of the page before this one."""


class ConversationSummary(BaseModel):
    id: str
    title: str
    started_at: AwareDatetime
    last_asked_at: AwareDatetime | None = None
    """When its latest question was asked. It is worked out for each listing, and not stored."""


class ConversationList(BaseModel):
    conversations: list[ConversationSummary]
    next: str | None
