"""Yes-or-no questions, answered from figures. Where the figures are missing, the answer is None."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from weather_tools.weather.measures import MEASURES
from weather_tools.weather.readings import RAINY, SEVERITY, SNOWY, Condition, Outlook
from weather_wire.query import MeasureName

CheckName = Literal[
    "rain", "umbrella", "dry", "snow", "storm", "fog", "sunny", "cloudy", "windy", "hot", "warm", "cold",
    "freezing", "frost", "humid", "coat", "sunscreen", "nice",
]  # fmt: skip

LIKELY_PERCENT = 50


@dataclass(frozen=True)
class Check:
    test: Callable[[Outlook], bool | None]
    measure: MeasureName | None = None
    """The figure that a reply must show to back its verdict."""
    needs: Literal["any", "all", "most"] = "any"
    """How many of several days must pass."""

    def verdict(self, outlooks: Sequence[Outlook], days_unknown: int = 0) -> bool | None:
        results = [*map(self.on, outlooks), *[None] * days_unknown]
        enough = {"any": 1, "all": len(results), "most": len(results) // 2 + 1}[self.needs]
        if results and results.count(True) >= enough:
            return True
        return False if results and results.count(True) + results.count(None) < enough else None

    def on(self, outlook: Outlook) -> bool | None:
        result = self.test(outlook)
        # Missing hours cannot undo what the others show, but they could hide it.
        is_proven = outlook.is_complete or (self.needs, result) in (("any", True), ("all", False))
        return result if is_proven else None


def limit(measure: MeasureName, above: float | None = None, below: float | None = None) -> Check:
    """Whether a measure goes over one figure, under another, or between the two."""

    def test(outlook: Outlook) -> bool | None:
        highest: float | None = getattr(outlook, MEASURES[measure].field)
        lowest = outlook.low_c if measure == "temperature" else highest
        if highest is None or lowest is None:
            return None
        return (above is None or highest > above) and (below is None or lowest < below)

    return Check(test, measure)


def _figure(field: str, passes: Callable[[float], bool]) -> Callable[[Outlook], bool | None]:
    return lambda outlook: None if (value := getattr(outlook, field)) is None else passes(value)


def _occurs(*conditions: Condition) -> Callable[[Outlook], bool | None]:
    return lambda outlook: not outlook.conditions.isdisjoint(conditions) if outlook.conditions else None


def _is_wet(outlook: Outlook) -> bool | None:
    if (outlook.precipitation_chance_percent or 0) >= LIKELY_PERCENT or (
        outlook.precipitation_mm or 0
    ) >= 0.1:
        return True
    if outlook.condition is None:
        return None if outlook.precipitation_mm is None else False
    return SEVERITY[outlook.condition] >= SEVERITY[Condition.DRIZZLE]


def _is_dry(outlook: Outlook) -> bool | None:
    return None if (is_wet := _is_wet(outlook)) is None else not is_wet


def _rains(outlook: Outlook) -> bool | None:
    is_all_snow = outlook.condition in SNOWY and outlook.conditions.isdisjoint(RAINY)
    return False if is_all_snow else _is_wet(outlook)


def _snows(outlook: Outlook) -> bool | None:
    if outlook.snowfall_cm or outlook.conditions & SNOWY:
        return True
    return None if outlook.snowfall_cm is None and not outlook.conditions else False


def _sky_is(*conditions: Condition) -> Callable[[Outlook], bool | None]:
    return lambda outlook: None if outlook.condition is None else outlook.condition in conditions


def _needs_coat(outlook: Outlook) -> bool | None:
    felt = outlook.low_c if outlook.feels_like_low_c is None else outlook.feels_like_low_c
    if felt is None or outlook.high_c is None:
        return None
    # A day's low comes before dawn, when few are out, so the middle of the range counts.
    return (felt + outlook.high_c) / 2 < 15 or _is_wet(outlook)


def _is_nice(outlook: Outlook) -> bool | None:
    if outlook.high_c is None:
        return None
    return 15 <= outlook.high_c < 32 and (outlook.wind_kmh or 0) < 30 and _is_dry(outlook)


_SUNNY = (Condition.CLEAR, Condition.MOSTLY_CLEAR)

CHECKS: dict[CheckName, Check] = {
    "rain": Check(_rains),
    "umbrella": Check(_rains),
    "dry": Check(_is_dry, needs="all"),
    "snow": Check(_snows),
    "storm": Check(_occurs(Condition.THUNDERSTORM)),
    "fog": Check(_occurs(Condition.FOG), "visibility"),
    "sunny": Check(_sky_is(*_SUNNY), needs="most"),
    "cloudy": Check(_sky_is(*(each for each in Condition if each not in _SUNNY)), "cloud", needs="most"),
    "windy": Check(_figure("wind_kmh", lambda speed: speed >= 29), "wind"),  # Beaufort 5
    "hot": Check(_figure("high_c", lambda high: high >= 28)),
    "warm": Check(_figure("high_c", lambda high: high >= 20), needs="most"),
    "cold": Check(lambda o: None if o.low_c is None or o.high_c is None else (o.low_c + o.high_c) / 2 < 10),
    "freezing": Check(_figure("low_c", lambda low: low <= 0)),
    "frost": Check(_figure("low_c", lambda low: low <= 2)),  # the ground is colder than the air at 2 m
    "humid": Check(_figure("humidity_percent", lambda percent: percent >= 70), "humidity"),
    "coat": Check(_needs_coat),
    "sunscreen": Check(_figure("uv_index", lambda index: index >= 3), "uv"),
    "nice": Check(_is_nice, "wind", needs="most"),
}
