"""The engine's tool call and tool result, with the weather's own fields."""

from durable_agent import wire
from weather_wire.profiles import Profile
from weather_wire.questions import Check, Period, Place


class Call(wire.Call, extra="ignore"):
    profile: Profile = Profile()
    surroundings: list[Place] = []
    """The places that the conversation was last about."""
    named_places: list[str] = []
    """The places named by all of the turn's calls, which help to disambiguate each other."""
    watched_places: list[Place] = []
    """The places of the user's watches, which are favoured over their namesakes."""


class ToolResult(wire.ToolResult, extra="ignore"):
    verdict: bool | None = None
    checks: list[Check] = []
    places: list[Place] = []
    periods: list[Period] = []
