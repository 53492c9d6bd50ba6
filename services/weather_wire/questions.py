"""A question and its answer, as they travel over HTTP and pub/sub."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, StringConstraints, field_validator

from weather_wire.limits import ID_CHARACTERS, QUESTION_CHARACTERS

LOCAL_USER = "local"

Id = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=ID_CHARACTERS, pattern=r"^[^\x00-\x1f\x7f]*$"
    ),
]
Status = Literal["queued", "running", "answered", "failed", "cancelled"]
Kind = Literal["weather", "question", "other"]


class Question(BaseModel):
    # A misspelt `conversation` must not quietly start a new one.
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    text: str
    id: Id | None = None
    conversation: Id | None = None
    user: Id | None = None
    asked_at: AwareDatetime | None = None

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


class Area(BaseModel, frozen=True):
    """A country, such as FR, or a first-level part of one, such as US.TX, by its GeoNames code."""

    code: str
    name: str

    @property
    def is_country(self) -> bool:
        return "." not in self.code


class Place(BaseModel):
    model_config = ConfigDict(frozen=True)

    asked: str
    name: str
    region: str | None = None
    country: str | None = None
    country_code: str | None = None
    latitude: float
    longitude: float
    timezone: str
    label: str
    """The name in full, as replies give it."""
    area: Area | None = None
    """What was asked about, when this town only stands for it."""


class Period(BaseModel):
    """From `start` up to `end`, each with the place's own UTC offset at that moment."""

    model_config = ConfigDict(frozen=True)

    start: AwareDatetime
    end: AwareDatetime


class Source(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    url: str
    fetched_at: AwareDatetime


class Failure(BaseModel):
    code: str
    message: str


class Check(BaseModel):
    """One test that code made, at one place."""

    place: str
    period: Period
    subject: str
    """The measure or the named check, such as `gusts` or `frost`."""
    test: str
    """The test in words, such as "gusts under 14 m/s throughout"."""
    holds: bool | None
    """None where the figures are missing."""
    value: float | None = None
    """The figure that decides it, in `unit`."""
    unit: str = ""
    at: AwareDatetime | None = None
    """The hour of that figure, unless it is a total."""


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


class Answer(BaseModel):
    id: str
    conversation: str
    user: str
    status: Status
    kind: Kind = "other"
    verdict: bool | None = None
    checks: list[Check] = []
    text: str = ""
    places: list[Place] = []
    periods: list[Period] = []
    steps: list[Step] = []
    sources: list[Source] = []
    usage: Usage = Usage()
    error: Failure | None = None

    @property
    def is_final(self) -> bool:
        return self.status not in ("queued", "running")


class Rejection(BaseModel):
    """What `weather.questions.rejected` carries."""

    reason: str
    id: str | None
    message: str
    """The message as it was published, cut to the body limit."""
