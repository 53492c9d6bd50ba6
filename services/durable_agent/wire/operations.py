"""What an operator sees: failed and open questions, and the tokens that users have spent."""

from datetime import date

from pydantic import AwareDatetime, BaseModel

from durable_agent.wire.questions import Failure, Status, Usage


class QuestionSummary(BaseModel):
    id: str
    conversation: str
    user: str
    text: str
    status: Status
    accepted_at: AwareDatetime
    error: Failure | None = None


class QuestionList(BaseModel):
    questions: list[QuestionSummary]
    next: str | None


class UserUsage(Usage):
    user: str
    daily_tokens: int | None = None
    """The user's cap, if there is one."""


class UsageReport(BaseModel):
    day: date
    """In UTC."""
    users: list[UserUsage]
