"""A warning, as every feed is read into it."""

import re
from typing import Literal, NamedTuple, Protocol

from weather_gazetteer import fold
from weather_tools.fetching.endpoint import Fetched, Fetcher
from weather_wire.questions import Period, Place

Severity = Literal["unknown", "minor", "moderate", "severe", "extreme"]
SEVERITIES: tuple[Severity, ...] = ("unknown", "minor", "moderate", "severe", "extreme")
BY_COLOUR: dict[str, Severity] = {"yellow": "moderate", "orange": "severe", "red": "extreme"}

# No feed's warnings are reused for longer, whatever the setting for weather.
REUSE_SECONDS = 300
# How the services word each hazard.
_WORDED = {
    "wind": "wind|gale|gust|squall",
    "heat": "heat|high temperature",
    "cold": "cold|low temperature|chill",
    "freez": "freez|frost|\\bic[ey]\\b",
    "frost": "freez|frost",
    "snow": "snow|blizzard|winter",
    "rain": "rain|flood",
    "storm": "storm|lightning",
    "hurricane": "hurricane|tropical|typhoon",
}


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

    def is_of(self, hazard: str) -> bool:
        folded = fold(hazard)
        wording = next(
            (each for start, each in _WORDED.items() if folded.startswith(start)), re.escape(folded)
        )
        return re.search(wording, fold(self.event)) is not None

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
