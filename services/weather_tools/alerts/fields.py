"""Field types for reading feeds, in which almost anything can be null."""

from datetime import datetime
from typing import Annotated

from pydantic import BeforeValidator


def _timestamp(text: str | None) -> float | None:
    if not text:
        return None
    moment = datetime.fromisoformat(text)
    if moment.tzinfo is None:
        raise ValueError("a time with no UTC offset")
    return moment.timestamp()


Moment = Annotated[float | None, BeforeValidator(_timestamp)]
Text = Annotated[str, BeforeValidator(lambda value: " ".join(str(value or "").split()))]
