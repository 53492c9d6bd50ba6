"""Cuts periods into the rows of a reply, no more of them than can be read."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Literal

from weather_common.when.hours import Hours
from weather_common.when.phrases import HOUR, clock_period, period
from weather_tools.weather.outlooks import by_day
from weather_wire.questions import Period

Step = Literal["hour", "part_of_day", "day"]
_FINEST_FIRST: tuple[Step, ...] = ("hour", "part_of_day", "day")
_PARTS = (Hours(0, 6), Hours(6, 12), Hours(12, 18), Hours(18, 24))


def days_of(periods: list[Period], now: datetime) -> list[Period]:
    return [day for each in periods for day in by_day(each, now.tzinfo)]


def rows_of(
    periods: list[Period], wanted: Step, most: int, now: datetime
) -> tuple[Step | None, list[Period]]:
    """The finest step, from the wanted one up, that fits. None if not even the days do."""
    days = days_of(periods, now)
    # Hours that are over are left out, unless all are.
    since = now if periods[-1].end > now + HOUR else periods[0].start
    for step in _FINEST_FIRST[_FINEST_FIRST.index(wanted) :] if len(days) <= most else ():
        rows = (
            days
            if step == "day"
            else [row for day in days for row in _cut(day, step, now) if row.end > since]
        )
        if len(rows) <= most:
            return step, rows
    return None, days


def _cut(day: Period, step: Step, now: datetime) -> Iterator[Period]:
    if step == "hour":
        starts = (day.start + count * HOUR for count in range(-((day.start - day.end) // HOUR)))
        yield from (period(start, min(start + HOUR, day.end), now.tzinfo) for start in starts)
        return
    for date in (day.start.date(), day.start.date() + timedelta(days=1)):
        for part in (clock_period(date, date, hours, now.tzinfo) for hours in _PARTS):
            if part.start < day.end and day.start < part.end:
                yield Period(start=max(part.start, day.start), end=min(part.end, day.end))
