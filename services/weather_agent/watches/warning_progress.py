"""How far this process has got with each watched place's warnings."""

from collections.abc import Collection
from dataclasses import dataclass

# Longer than any run of retries that is likely to succeed.
LATE_SECONDS = 120


@dataclass
class _Place:
    up_to_date_at: float
    digest: str | None = None
    """Of the warnings that all its watches have seen, or are being checked against."""


class WarningProgress:
    def __init__(self) -> None:
        self._places: dict[str, _Place] = {}

    def follow(self, places: Collection[str], now: float) -> None:
        self._places = {where: self._places.get(where) or _Place(now) for where in places}

    def confirm(self, where: str, digest: str, now: float) -> bool:
        """Whether the place's watches have all seen these warnings. If so, it is up to date."""
        if (place := self._places.get(where)) and place.digest == digest:
            place.up_to_date_at = now
            return True
        return False

    def begin_check(self, where: str, digest: str) -> None:
        self._places[where].digest = digest

    def saw(self, where: str, digest: str | None) -> None:
        """A check that failed, or saw other warnings than the last poll, is made again after the next."""
        if (place := self._places.get(where)) and place.digest != digest:
            place.digest = None

    def is_late(self, where: str, now: float) -> bool:
        """Whether it has not been up to date lately, be the feed, the poll or a check at fault."""
        return where in self._places and now - self._places[where].up_to_date_at > LATE_SECONDS

    def count_late(self, now: float) -> int:
        return sum(self.is_late(where, now) for where in self._places)
