"""What the agent and the tools app say to each other about watches. `Brief` is stored, too."""

from pydantic import BaseModel

from weather_wire.profiles import Units
from weather_wire.questions import Period, Place
from weather_wire.rules import Rule


class Brief(BaseModel):
    """A rule with nothing left to look up. It names no user, so equal ones are checked once."""

    rule: Rule
    place: Place
    periods: list[Period] = []
    """Empty for a watch that stands."""
    units: Units
    language: str
    text: str


class Span(BaseModel):
    start: float
    end: float


class Event(Span):
    """One frosty night, one gale, one warning."""

    kind: str = ""
    level: float = 0
    """One more than before is clearly worse."""
    text: str = ""
    ids: list[str] = []
    """For a warning, those of the messages that it is made of."""
    replaces: list[str] = []
    """The ids of earlier messages that these say they update."""
    tracking_numbers: list[str] = []
    """Where the service numbers its warnings. A number that is new is a new warning."""


class Finding(BaseModel):
    text: str
    has_data: bool = True
    events: list[Event] = []
    apart_seconds: float = 0
    """What lies closer together than this is one event."""
    clear: list[Span] = []
    """When it is clearly the other way. A night of 1 °C is no freeze, but not clear of one."""
    credit: str = ""
    warnings_digest: str | None = None
    """Of all the place's warnings, as a poll gives it. None if no feed answered."""


class WarningDigests(BaseModel):
    digests: list[str | None]
    """One for each place that was asked about, or None where its feed failed or was late."""


class Findings(BaseModel):
    findings: list[Finding]
    allowance_used: float = 0
    """The share of a free service's daily allowance that one fetch of this place's forecast takes."""
