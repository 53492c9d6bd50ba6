"""The places, days and hours that a claim or a fact is about."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from weather_agent.guardrail.mentions import Mention, later

Hours = tuple[tuple[float, float], ...]


class Scope(NamedTuple):
    """The places, days and hours that something is about. An empty field matches anything."""

    places: frozenset[str] = frozenset()
    days: frozenset[date] = frozenset()
    hours: Hours = ()

    @classmethod
    def of(cls, mentions: Sequence[Mention]) -> "Scope":
        if len(mentions) == 1:
            return cls(
                mentions[0].places, mentions[0].days, (mentions[0].hours,) if mentions[0].hours else ()
            )
        timed = [each for each in mentions if each.clock] or mentions
        return cls(
            frozenset(place for each in mentions for place in each.places),
            frozenset(day for each in mentions for day in each.days),
            tuple(each.hours for each in timed if each.hours),
        )

    def over(self, other: "Scope") -> "Scope":
        """Fills this scope's empty fields from `other`. Hours are not inherited if both scopes name days."""
        if not any(other):
            return self
        if not any(self):
            return other
        hours = self.hours or (() if self.days and other.days else other.hours)
        if not self.days and other.is_night() and all(0 < start < 6 for start, _ in hours):
            # After "tonight", 04:00 is on the next day.
            hours = tuple((start + 24, min(end, 7) + 24) for start, end in hours)
        return Scope(self.places or other.places, self.days or other.days, hours)

    def meets(self, other: "Scope") -> bool:
        if self.places and other.places and self.places.isdisjoint(other.places):
            return False
        if not (self.days and other.days and self.days.isdisjoint(other.days)):
            return True
        is_other_night = self.is_night() and other.is_night()
        return not (is_other_night or self.days_touched().isdisjoint(other.days_touched()))

    def is_night(self) -> bool:
        return bool(self.hours) and all(start >= 16 and end > 24 for start, end in self.hours)

    def days_touched(self) -> frozenset[date]:
        is_overnight = self.hours and any(end > 24 for _, end in self.hours)
        return self.days | later(self.days, 1) if is_overnight else self.days
