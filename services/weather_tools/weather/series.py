"""Hourly figures of the air and the sea, and the bands that they are told in."""

from bisect import bisect_left
from typing import NamedTuple

from weather_tools.weather.readings import from_this_hour
from weather_wire.questions import Period

AIR_DAYS = 7
SEA_DAYS = 16
POLLENS = ("alder", "birch", "grass", "mugwort", "olive", "ragweed")

# The last value of each band but the highest.
BANDS = {
    "european_aqi": (20, 40, 60, 80, 100),
    "us_aqi": (50, 100, 150, 200, 300),
    "uv_index": (2, 5, 7, 10),
    "wave_height_m": (0.1, 0.5, 1.25, 2.5, 4, 6),  # the Douglas sea scale
}


def band(name: str, value: float) -> int:
    return bisect_left(BANDS[name], value if name == "wave_height_m" else round(value))


class Series(NamedTuple):
    times: list[float]
    columns: dict[str, list[float | None]]

    def highest(self, period: Period, now: float) -> dict[str, float | None]:
        start = max(period.start.timestamp(), from_this_hour(min(now, period.end.timestamp())))
        rows = slice(bisect_left(self.times, start), bisect_left(self.times, period.end.timestamp()))
        return {
            name: max((value for value in column[rows] if value is not None), default=None)
            for name, column in self.columns.items()
        }
