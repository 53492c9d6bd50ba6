"""The stored records of watches and notices. Like those in `records.py`, they are a file format."""

from collections.abc import Iterable

from pydantic import BaseModel

from durable_agent.extensions import Job, Record, digest
from weather_wire.findings import Brief, Span
from weather_wire.questions import Place
from weather_wire.watches import Notice

WATCH_PLACE = "watch_place"
WATCHED_PLACES_KEY = "watched-places"
# Enough to share a place's cost fairly, and few enough to keep the list of all places small.
USERS_LISTED = 8


def watch_key(user: str, watch_id: str) -> str:
    return f"watch-{digest(user, watch_id)}"


def users_watches_key(user: str) -> str:
    return f"watches-{digest(user)}"


def user_tag(user: str) -> str:
    """Stands for a user in the lists that all users share."""
    return digest(user)[:10]


def place_key(place: Place) -> str:
    return f"place-{digest(f'{place.latitude},{place.longitude}', place.area.code if place.area else '')}"


def notices_key(user: str) -> str:
    return f"notices-{digest(user)}"


def notice_key(user: str, number: int) -> str:
    """Also the id of the workflow that delivers it."""
    return f"{notices_key(user)}-{number}"


class PlaceInput(BaseModel):
    """The input of a watched place's workflow."""

    place: str
    run: str
    """New each time the place gets its first watch, so that it never counts on a workflow that is ending."""

    @property
    def instance(self) -> str:
        return f"{self.place}-{self.run}"

    def job(self) -> Job:
        return Job.of(WATCH_PLACE, self.instance, self)


class Told(Span):
    """An event that the owner knows of."""

    kind: str
    level: float
    checks_clear: int = 0
    checks_milder: int = 0
    ids: list[str] = []
    """For a warning, those of its latest messages."""
    tracking_numbers: list[str] = []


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
    warnings_digest: str | None = None
    """Of its place's warnings at the last check."""
    briefed_until: float = 0
    notices: int = 0
    unsent: list[int] = []
    """The numbers of stored notices whose delivery may not have been started."""
    overflow: list[Notice] = []
    """Notices that did not fit in one transaction with the rest, and are still to be stored."""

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
    call_order: list[str] = []
    """Those keys, oldest first. Dapr does not keep the order of an object's keys."""


class Watchers(BaseModel):
    """Who watches a place and for what, so that its watches need not be read to find out."""

    users: list[str] = []
    forecast_users: list[str] = []
    wants_warnings: bool = True
    """True for a place that was stored without it, until its next check finds out."""

    @classmethod
    def of(cls, watches: Iterable[WatchRecord]) -> "Watchers":
        return cls(wants_warnings=False).including(watches)

    def including(self, watches: Iterable[WatchRecord]) -> "Watchers":
        added = [(user_tag(each.user), each.brief.rule.kind) for each in watches]
        on_forecasts = (user for user, kind in added if kind in ("weather", "window"))
        return Watchers(
            users=list(dict.fromkeys([*self.users, *(user for user, _ in added)]))[:USERS_LISTED],
            forecast_users=list(dict.fromkeys([*self.forecast_users, *on_forecasts]))[:USERS_LISTED],
            wants_warnings=self.wants_warnings or any(kind == "alerts" for _, kind in added),
        )


class PlaceRecord(Record):
    run: str
    watches: list[str] = []
    watchers: Watchers = Watchers()


class WatchedPlace(BaseModel):
    run: str
    allowance_used: float = 0
    watchers: Watchers = Watchers()


class WatchedPlaces(Record):
    places: dict[str, WatchedPlace] = {}


class NoticesHead(Record):
    count: int = 0


class NoticeRecord(Record):
    notice: Notice
    title: str
    sent_to: list[str] = []
    failed_at: float | None = None
    """When a channel last refused it."""
