"""Runs of hours in which something holds: the next rain, or the best time for a walk."""

from collections.abc import Callable, Iterator, Sequence
from statistics import fmean

from weather_tools.weather.readings import HOUR, Reading

PLEASANT_C = 19


def spells(hours: Sequence[Reading], holds: Callable[[Reading], bool | None]) -> Iterator[list[Reading]]:
    spell: list[Reading] = []
    for hour in hours:
        is_in = holds(hour)
        if spell and (not is_in or hour.at - spell[-1].at > HOUR):
            yield spell
            spell = []
        if is_in:
            spell.append(hour)
    if spell:
        yield spell


def best_window(candidates: Sequence[list[Reading]], length: int) -> list[Reading] | None:
    """The least likely to be wet, then the calmest and mildest. Between equals, the sooner."""
    windows = [
        spell[start : start + length] for spell in candidates for start in range(len(spell) - length + 1)
    ]
    return min(windows, key=lambda window: round(fmean(map(_discomfort, window))), default=None)


def _discomfort(hour: Reading) -> float:
    chill = 0 if hour.temperature_c is None else abs(hour.temperature_c - PLEASANT_C)
    return (hour.precipitation_chance_percent or 0) / 5 + (hour.wind_kmh or 0) / 5 + chill
