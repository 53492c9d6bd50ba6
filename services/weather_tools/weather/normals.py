"""What is usual for a date."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import date
from statistics import fmean
from typing import Any

from weather_tools.weather.readings import Outlook

# Thirty years of one date are too few to be smooth, so the days around it count too.
DAYS_EITHER_SIDE = 3
FEWEST_YEARS = 10
WET_DAY_MM = 1
_FIGURES = Outlook._fields[Outlook._fields.index("low_c") : Outlook._fields.index("wet_from")]


def _day_of_year(day: date) -> int:
    return day.replace(year=2000).timetuple().tm_yday


class Normals:
    def __init__(self, days: Mapping[date, Outlook]) -> None:
        self.days = days
        """Each recorded day, for counting how often something happened."""
        self._by_day_of_year = defaultdict[int, list[Outlook]](list)
        for day, outlook in days.items():
            self._by_day_of_year[_day_of_year(day)].append(outlook)
        self._means: dict[int, Outlook] = {}

    def around(self, day: date) -> list[Outlook]:
        """That date and the days on either side of it, in every year."""
        shifts = range(-DAYS_EITHER_SIDE, DAYS_EITHER_SIDE + 1)
        dates = ((_day_of_year(day) + shift - 1) % 366 + 1 for shift in shifts)
        return [each for number in dates for each in self._by_day_of_year.get(number, ())]

    def on(self, day: date) -> Outlook:
        if (number := _day_of_year(day)) not in self._means:
            columns = dict(zip(Outlook._fields, zip(*self.around(day), strict=True), strict=False))
            means: dict[str, Any] = {name: _mean(columns.get(name, ()), digits=1) for name in _FIGURES}
            self._means[number] = Outlook(**means)
        return self._means[number]

    def wet_share(self, day: date) -> float | None:
        """How often that date is wet, from 0 to 1."""
        amounts = (each.precipitation_mm for each in self.around(day))
        return _mean(tuple(None if each is None else each >= WET_DAY_MM for each in amounts), digits=3)


def _mean(values: tuple[float | None, ...], digits: int) -> float | None:
    known = [each for each in values if each is not None]
    return round(fmean(known), digits) if len(known) >= FEWEST_YEARS * 2 * DAYS_EITHER_SIDE else None
