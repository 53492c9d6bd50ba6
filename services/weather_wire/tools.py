"""What the agent and a tools app say to each other."""

from typing import Any, Self

from pydantic import AwareDatetime, BaseModel

from weather_wire.profiles import Profile
from weather_wire.questions import Check, Failure, Period, Place, Source

UNAVAILABLE = "unavailable"
"""The error code of a tool that could not be run, or could not reach what it depends on."""
BAD_ARGUMENTS = "bad_arguments"
"""The error code of a call that did not fit the tool. Its message is for a model or a program."""


class ToolSpec(BaseModel):
    name: str
    description: str
    parameters: dict[str, Any]
    reads_only: bool
    """Whether it is safe to run before the model has asked for it."""
    is_for_models: bool = True
    """False where another tool does its work. A model is then not told of it, but may still call it."""


class Catalogue(BaseModel):
    tools: list[ToolSpec]


class Call(BaseModel):
    """Who a tool is running for. A tool gets it by declaring a parameter of this type."""

    user: str
    key: str
    """The same whenever this call is repeated, as after a crash, and different for every other call."""
    asked_at: AwareDatetime
    surroundings: list[Place] = []
    """The places that the conversation was last about."""
    named_places: list[str] = []
    """The `place` of every call in this turn, as written. They help to choose among namesakes."""
    profile: Profile = Profile()
    language: str = "en"
    question: str | None = None
    """Its id, for logs."""
    traceparent: str | None = None


class ToolRequest(BaseModel):
    arguments: dict[str, Any]
    call: Call


class ToolResult(BaseModel):
    text: str
    """Short sentences for the model, which are also the reply when there is no model."""
    data: dict[str, Any] = {}
    """Typed figures for programs."""
    leads: list[str] = []
    """Sentences of `text` that reach the user, ahead of all else, whatever the model makes of the rest."""
    notes: list[str] = []
    """The same, for after the reply."""
    verdict: bool | None = None
    checks: list[Check] = []
    places: list[Place] = []
    periods: list[Period] = []
    sources: list[Source] = []
    asks_user: bool = False
    """Whether `text` asks for something that only the user can supply."""
    choices: list[str] = []
    """The answers that `text` offers, when it asks the user to choose."""
    error: Failure | None = None

    @classmethod
    def failure(cls, code: str, message: str) -> Self:
        return cls(text=message, error=Failure(code=code, message=message))
