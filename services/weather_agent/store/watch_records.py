"""The stored records of watches and notices. Like those in `records.py`, they are a file format."""

from pydantic import BaseModel

from weather_agent.store.records import Record, digest
from weather_wire.findings import Brief, Span
from weather_wire.questions import Place
from weather_wire.watches import Notice

WATCHED_PLACES_KEY = "watched-places"


def watch_key(user: str, watch_id: str) -> str:
    return f"watch-{digest(user, watch_id)}"


def users_watches_key(user: str) -> str:
    return f"watches-{digest(user)}"


def place_key(place: Place) -> str:
    return f"place-{digest(f'{place.latitude},{place.longitude}', place.area.code if place.area else '')}"


def notices_key(user: str) -> str:
    return f"notices-{digest(user)}"


def notice_key(user: str, number: int) -> str:
    """Also the id of the workflow that delivers it."""
    return f"{notices_key(user)}-{number}"


class Told(Span):
    """An event that the owner knows of."""

    kind: str
    level: float
    checks_clear: int = 0
    checks_milder: int = 0


class WatchRecord(Record):
    """Its times are Unix times."""

    id: str
    user: str
    brief: Brief
    created_at: float
    is_paused: bool = False
    checked_at: float | None = None
    result: str | None = None
    misses: int = 0
    """Checks in a row that got no data."""
    told: list[Told] = []
    briefed_until: float = 0
    notices: int = 0
    unsent: list[int] = []
    """The numbers of stored notices whose delivery may not have been started."""

    @property
    def key(self) -> str:
        return watch_key(self.user, self.id)

    @property
    def ends_at(self) -> float | None:
        return self.brief.periods[-1].end.timestamp() if self.brief.periods else None


class UsersWatches(Record):
    last_number: int = 0
    watches: dict[str, str] = {}
    """Each id, and a digest of what it watches for."""
    changed_by: dict[str, list[str]] = {}
    """The keys of the last tool calls, and the ids that each acted on."""


class PlaceRecord(Record):
    run: str
    watches: list[str] = []


class WatchedPlace(BaseModel):
    run: str
    allowance_used: float = 0


class WatchedPlaces(Record):
    places: dict[str, WatchedPlace] = {}


class NoticesHead(Record):
    count: int = 0


class NoticeRecord(Record):
    notice: Notice
    title: str
    sent_to: list[str] = []
