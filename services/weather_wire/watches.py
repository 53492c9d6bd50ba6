"""Watches, briefings and their notices, as users post and read them."""

from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, BaseModel, Field, model_validator

from weather_wire.profiles import Name, Units
from weather_wire.questions import Place

MeasureName = Literal[
    "temperature", "rain", "snow", "wind", "gusts", "humidity", "uv", "cloud", "visibility", "pressure"
]
Watchable = Literal[
    "freezing", "frost", "rain", "snow", "storm", "fog", "windy", "hot", "warm", "cold", "humid",
    "dry", "sunny",
]  # fmt: skip
Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
Figure = Annotated[float | None, Field(allow_inf_nan=False, ge=-1e6, le=1e6)]
WatchStatus = Literal["active", "paused", "failing", "overdue"]
NoticeKind = Literal["triggered", "worsened", "failing", "recovered", "briefing"]

_LIMIT = ("measure", "above", "below")
_FIELDS_OF_KIND = {
    "weather": ("check", *_LIMIT, "when", "ahead_hours"),
    "window": ("hours", "daylight", *_LIMIT, "when", "ahead_hours"),
    "alerts": ("severity", "hazard", "when"),
    "briefing": ("at", "days"),
}


class Rule(BaseModel, extra="forbid"):
    kind: Literal["weather", "window", "alerts", "briefing"] = "weather"
    place: Name | None = None
    check: Watchable | None = None
    measure: MeasureName | None = None
    above: Figure = None
    below: Figure = None
    units: Units | None = None
    when: Name | None = Field(None, description="The period that it ends with")
    ahead_hours: int | None = Field(None, ge=1, le=384, description="How far to look, if no `when`")
    hours: int | None = Field(None, ge=1, le=24, description="Dry hours in a row, for a window")
    daylight: bool | None = None
    severity: Literal["minor", "moderate", "severe", "extreme"] | None = None
    hazard: Annotated[Name, Field(max_length=40)] | None = None
    at: str | None = Field(None, pattern=r"^([01]?[0-9]|2[0-3]):[0-5][0-9]$", description="A briefing's time")
    days: list[Weekday] | None = Field(None, min_length=1, max_length=7)

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        given = {name for name, value in self if value is not None} - {"kind", "place", "units"}
        if stray := given - set(_FIELDS_OF_KIND[self.kind]):
            raise ValueError(f"a rule of the kind {self.kind} takes no {', '.join(sorted(stray))}")
        if self.kind == "weather" and self.has_limit == bool(self.check):
            raise ValueError("give either `check`, or `above` or `below`")
        if self.measure and not self.has_limit:
            raise ValueError("`measure` needs `above` or `below`")
        if self.above is not None and self.below is not None and self.above >= self.below:
            raise ValueError(
                "with both limits, `above` must be the lower. For either extreme, set two watches"
            )
        if self.kind == "briefing" and not self.at:
            raise ValueError("a briefing needs `at`")
        return self

    @property
    def has_limit(self) -> bool:
        return self.above is not None or self.below is not None


class Watch(BaseModel):
    id: str
    user: str
    text: str
    """The rule in words."""
    rule: Rule
    place: Place
    status: WatchStatus
    created_at: AwareDatetime
    ends_at: AwareDatetime | None
    last_check: AwareDatetime | None
    last_result: str | None
    next_check: AwareDatetime | None


class WatchList(BaseModel):
    watches: list[Watch]
    next: str | None
    notes: list[str] = []
    """Where notices go, and anything that holds checks back."""


class WatchChange(BaseModel, extra="forbid"):
    paused: bool


class Notice(BaseModel):
    id: str
    user: str
    watch: str
    kind: NoticeKind
    text: str
    at: AwareDatetime
    late: bool = False
    number: int = 0
    """Its place among its user's notices, from 1."""


class NoticeList(BaseModel):
    notices: list[Notice]
    next: str | None


class ChannelTrial(BaseModel):
    channel: str
    is_sent: bool


class Trial(BaseModel):
    channels: list[ChannelTrial]
