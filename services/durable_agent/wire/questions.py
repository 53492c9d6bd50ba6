"""A question and its answer, as they travel over HTTP and pub/sub."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, StringConstraints, field_validator

from durable_agent.wire.extensible import Extensible
from durable_agent.wire.limits import ID_CHARACTERS, QUESTION_CHARACTERS
from durable_agent.wire.metadata import Metadata

LOCAL_USER = "local"

Id = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=ID_CHARACTERS, pattern=r"^[^\x00-\x1f\x7f]*$"
    ),
]
# A topic's name becomes part of a URL, and brokers differ in what else they allow.
Topic = Annotated[str, StringConstraints(max_length=200, pattern=r"^[A-Za-z0-9._-]*[A-Za-z0-9_-]$")]
Status = Literal["queued", "running", "answered", "failed", "cancelled"]


class Question(BaseModel):
    # A misspelt `conversation` must not quietly start a new one.
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    text: str
    id: Id | None = None
    conversation: Id | None = None
    user: Id | None = None
    asked_at: AwareDatetime | None = None
    metadata: Metadata | None = None
    """It is returned in the answer. No model or tool sees it."""
    reply_to: Topic | None = None
    """For a question by pub/sub, the topic for its answer."""

    @field_validator("text")
    @classmethod
    def _is_readable(cls, text: str) -> str:
        # PostgreSQL cannot store NUL, and a byte order mark is left over from a saved file.
        text = text.replace("\0", " ").replace("\ufeff", "").strip()
        if not text:
            raise ValueError("the question is empty")
        if len(text) > QUESTION_CHARACTERS:
            raise ValueError(f"a question may have at most {QUESTION_CHARACTERS:,} characters")
        return text

    @field_validator("asked_at")
    @classmethod
    def _is_plausible(cls, moment: datetime | None) -> datetime | None:
        if moment and not 1970 <= moment.year < 3000:
            raise ValueError("the year must be from 1970 to 2999")
        return moment


class Source(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    url: str
    fetched_at: AwareDatetime


class Failure(BaseModel):
    code: str
    message: str
    retry_at: AwareDatetime | None = Field(None, exclude_if=lambda moment: moment is None)
    """Given only if asking again before then is of no use."""


class Step(BaseModel):
    kind: Literal["tool", "model", "thought"]
    name: str
    arguments: dict[str, Any] = {}
    text: str = ""
    data: dict[str, Any] = {}
    error: Failure | None = None
    milliseconds: int


class Usage(BaseModel):
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


class Approval(BaseModel):
    """A tool call that runs only if its user approves it, with exactly these arguments."""

    id: str
    tool: str
    arguments: dict[str, Any]
    expires_at: AwareDatetime
    description: str = ""
    """What the call would do, if its tool has put that in words."""


class Answer(Extensible):
    id: str
    conversation: str
    user: str
    status: Status
    kind: str = "other"
    """`question` when it needs something from the user. An agent may add kinds of its own."""
    text: str = ""
    choices: list[str] = []
    """For a question back, the replies that it offers. Any one of them can be sent as the next question."""
    steps: list[Step] = []
    sources: list[Source] = []
    usage: Usage = Usage()
    metadata: dict[str, Any] = {}
    error: Failure | None = None
    approvals: list[Approval] = []
    """What the user must approve or refuse before the question can go on. Its status is still `running`."""
    fallback: Literal["model", "tools"] | None = None
    """What answered because the configured model was down: the fallback model, or the tools' sentences."""

    @property
    def is_final(self) -> bool:
        return self.status not in ("queued", "running")


class Rejection(BaseModel):
    """What is published for a message that was not accepted."""

    reason: str
    id: str | None
    message: str
    """The message as it was published, cut to the body limit."""
