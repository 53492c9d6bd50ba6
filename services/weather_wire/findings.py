"""What the agent and the tools app say to each other about watches. `WatchSpec` is stored, too."""

from typing import Any

from pydantic import BaseModel, field_serializer

from weather_wire.profiles import UnitChoice, Units
from weather_wire.questions import Check, Period, Place
from weather_wire.rules import Rule
from weather_wire.watches import OfficialWarning


class WatchSpec(BaseModel):
    """A rule at one of its places, with nothing left to look up. It names no user."""

    rule: Rule
    place: Place
    periods: list[Period] = []
    """Empty for a watch that stands."""
    ends_at: float | None = None
    """When the last hour that is watched is over, at any of the rule's places."""
    units: Units | UnitChoice
    language: str
    text: str
    """The whole rule in words, with all its places."""

    @field_serializer("rule")
    def _without_unset_fields(self, rule: Rule) -> dict[str, Any]:
        """Most fields of a rule are unset, and each check reads and writes it."""
        return rule.model_dump(mode="json", exclude_defaults=True)


class WatchSpecs(BaseModel):
    specs: list[WatchSpec]


class CheckRequest(BaseModel):
    spec: WatchSpec
    horizon: float | None = None
    """For a watch that is told at a chosen time: an event that starts later than this is not due yet."""
    wants_clear: bool = True
    """False if nothing has been told, so that nothing can be called off."""


class Span(BaseModel):
    start: float
    end: float


class Event(Span):
    """One frosty night, one gale, one warning."""

    kind: str = ""
    """A warning's name, or what the conditions are about, such as "dry,wind-"."""
    level: float = 0
    """One more than before is clearly worse."""
    text: str = ""
    figures: list[Check] = []
    warning: OfficialWarning | None = None
    ids: list[str] = []
    """For a warning, those of the messages that it is made of."""
    replaces: list[str] = []
    """The ids of earlier messages that these say they update."""
    tracking_numbers: list[str] = []
    """Where the service numbers its warnings. A number that is new is a new warning."""


class ClearSpan(Span):
    kind: str | None = None
    """The kind of event that it rules out. None for every kind."""


class Finding(BaseModel):
    text: str
    has_data: bool = True
    events: list[Event] = []
    apart_seconds: float = 0
    """What lies closer together than this is one event."""
    clear: list[ClearSpan] = []
    """When it is clearly the other way. A night of 1 °C is no freeze, but not clear of one."""
    credit: str = ""
    forecast: dict[str, Any] | None = None
    """For a briefing, whose hours are its only event."""
    warnings_digest: str | None = None
    """Of all the place's warnings, as a poll gives it. None if no feed answered."""


class WarningDigests(BaseModel):
    digests: list[str | None]
    """One for each place that was asked about, or None where its feed failed or was late."""


class Findings(BaseModel):
    findings: list[Finding]
    allowance_used: float = 0
    """The share of a free service's daily allowance that one fetch of this place's forecast takes."""
