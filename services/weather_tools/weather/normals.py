"""What is usual for a date."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import date
from statistics import fmean

from weather_tools.weather.readings import Outlook

# Thirty years of one date are too few to be smooth, so the days around it count too.
DAYS_EITHER_SIDE = 3
FEWEST_YEARS = 10
_FIELDS = ("low_c", "high_c", "precipitation_mm")


def _day_of_year(day: date) -> int:
    return day.replace(year=2000).timetuple().tm_yday


class Normals:
    def __init__(self, days: Mapping[date, Outlook]) -> None:
        values = defaultdict[tuple[int, str], list[float]](list)
        for day, outlook in days.items():
            for name in _FIELDS:
                if (value := getattr(outlook, name)) is not None:
                    values[_day_of_year(day), name].append(value)
        self._means = {key: fmean(each) for key, each in values.items() if len(each) >= FEWEST_YEARS}

    def on(self, day: date) -> Outlook:
        around = [
            (_day_of_year(day) + shift - 1) % 366 + 1
            for shift in range(-DAYS_EITHER_SIDE, DAYS_EITHER_SIDE + 1)
        ]
        means = {
            name: [self._means[each, name] for each in around if (each, name) in self._means]
            for name in _FIELDS
        }
        low, high, rain = (round(fmean(each), 1) if each else None for each in means.values())
        return Outlook(low_c=low, high_c=high, precipitation_mm=rain)
