"""What the loop asks of a model."""

from typing import Protocol

from durable_agent.models.request import OnText, ignore
from durable_agent.store.records import Decision
from durable_agent.transcript import Transcript


class Model(Protocol):
    name: str

    async def decide(
        self, transcript: Transcript, on_text: OnText = ignore, is_followed: bool = False
    ) -> Decision:
        """`on_text` gets the reply in pieces, if it comes in pieces. For a follower, that is asked for."""


class ModelError(Exception):
    """The model cannot be had, and trying again will not help. The message says what would."""

    code = "model_failed"


class ModelBusy(ModelError):
    """A rate limit or an outage, which may pass."""

    code = "model_unavailable"

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class OverTokenCap(ModelError):
    code = "token_cap"


class PromptTooLong(ModelError):
    """It may fit without the conversation's history."""
