"""A warning, as every feed is read into it."""

from typing import Literal, NamedTuple, Protocol

from weather_tools.fetching.endpoint import Fetched, Fetcher
from weather_wire.questions import Period, Place

Severity = Literal["unknown", "minor", "moderate", "severe", "extreme"]
SEVERITIES: tuple[Severity, ...] = ("unknown", "minor", "moderate", "severe", "extreme")
BY_COLOUR: dict[str, Severity] = {"yellow": "moderate", "orange": "severe", "red": "extreme"}

# No feed's warnings are reused for longer, whatever the setting for weather.
REUSE_SECONDS = 300


def severity_of(word: str | None) -> Severity:
    return next((each for each in SEVERITIES if each == (word or "").lower()), "unknown")


class Alert(NamedTuple):
    id: str
    event: str
    severity: Severity
    sender: str
    issued: float | None
    starts: float | None
    ends: float | None
    """When the hazard ends, which is not when the message about it expires."""
    areas: tuple[str, ...] = ()
    colour: str | None = None
    description: str = ""
    instruction: str = ""

    def is_over(self, now: float) -> bool:
        return self.ends is not None and self.ends <= now

    def touches(self, period: Period) -> bool:
        return not self.is_over(period.start.timestamp()) and (self.starts or 0) < period.end.timestamp()


class Found(NamedTuple):
    alerts: list[Alert]
    is_complete: bool = True
    """False if the feed has warnings that may or may not apply, or more than it gave."""


class Feed(Protocol):
    def covers(self, place: Place) -> bool: ...

    def alerts(self, fetcher: Fetcher, place: Place, now: float) -> Fetched[Found]:
        """For the place, or for all of the area that it stands for. Some may be over."""
