"""What a question asks for, before it is turned into tool calls."""

from typing import Any

from pydantic import BaseModel

from durable_agent import ToolCall


class Reading(BaseModel):
    """Stored with each exchange, so that a follow-up can take over what it leaves unsaid."""

    language: str = "en"
    places: list[str] = []
    when: str | None = None
    units: str | None = None
    asks: dict[str, dict[str, Any]] = {}
    """For each tool, its arguments other than those above. The weather tools all stand under `weather`."""
    preference: dict[str, Any] | None = None
    orders: list[ToolCall] = []
    """Calls that set or change watches."""
