"""For one hour: whether a rule holds, whether it clearly does not, and how bad it is."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from weather_common.units import UNITS
from weather_tools.weather.checks import CHECKS, Check, limit
from weather_tools.weather.measures import MEASURES
from weather_tools.weather.outlooks import outlook_of
from weather_tools.weather.readings import HOUR, Outlook, Reading
from weather_tools.weather.sun import is_daylight
from weather_wire.findings import Brief
from weather_wire.query import CheckName as Watchable
from weather_wire.query import MeasureName

# In metric units: how far a forecast must move to be clearly different. Less than this is wobble.
CLEAR_CHANGE: dict[MeasureName, float] = {
    **{"temperature": 3, "wind": 12, "gusts": 15, "rain": 10, "snow": 5},
    **{"humidity": 15, "uv": 2, "cloud": 30, "visibility": 2, "pressure": 8},
}
# Each check's measure, and whether more of it is worse.
_GOES_BY: dict[Watchable, tuple[MeasureName, int]] = {
    **dict.fromkeys(("freezing", "frost", "cold"), ("temperature", -1)),
    **dict.fromkeys(("hot", "warm"), ("temperature", 1)),
    **{"windy": ("wind", 1), "humid": ("humidity", 1), "fog": ("visibility", -1)},
    **{"rain": ("rain", 1), "snow": ("snow", 1)},
}
_WET_CHECKS = ("rain", "snow", "storm")
UNLIKELY_PERCENT = 15
PLAINLY_WET_MM = 0.5
TOTAL_HOURS = 24


class Judged(NamedTuple):
    hour: Reading
    holds: bool | None
    is_clear: bool
    level: float


class Topic(NamedTuple):
    check: Check | None
    measure: MeasureName | None

    @property
    def fields(self) -> tuple[str, ...]:
        """Those of a reading that must be known, besides the usual ones."""
        return MEASURES[self.measure].reading_fields if self.measure else ()


def topic_of(brief: Brief) -> Topic:
    rule = brief.rule
    if rule.check:
        check = CHECKS[rule.check]  # type: ignore[index]
        return Topic(check, _GOES_BY[rule.check][0] if rule.check in _GOES_BY else check.measure)
    if not rule.has_limit:
        return Topic(None, None)
    measure = rule.measure or "temperature"
    unit = UNITS[brief.units][MEASURES[measure].quantity]
    above, below = (
        None if each is None else round(unit.to_metric(each), 2) for each in (rule.above, rule.below)
    )
    return Topic(limit(measure, above, below), measure)


def judge(brief: Brief, hours: Sequence[Reading]) -> Iterator[Judged]:
    rule, topic = brief.rule, topic_of(brief)
    direction = (
        _GOES_BY[rule.check][1]
        if rule.check in _GOES_BY
        else (rule.above is not None) - (rule.below is not None)
    )
    is_total = topic.measure is not None and MEASURES[topic.measure].over_time == "total"
    totals = _totals(hours, MEASURES[topic.measure].field) if topic.measure and is_total else None
    for position, hour in enumerate(hours):
        outlook = outlook_of(hour)
        summed = _with(outlook, topic.measure, totals[position]) if totals else outlook
        value = _value(summed, topic.measure)
        step = CLEAR_CHANGE[topic.measure] * direction if topic.measure else 0
        holds = _holds(brief, topic.check, hour, summed if rule.has_limit else outlook)
        if rule.check in _WET_CHECKS:
            is_clear = not hour.is_wet and (hour.precipitation_chance_percent or 0) < UNLIKELY_PERCENT
        elif rule.kind == "window" or rule.check in ("dry", "sunny"):
            is_clear = (hour.precipitation_mm or 0) >= PLAINLY_WET_MM
        elif step and value is not None and topic.check:
            nudged = value * 2 if is_total else value + step
            is_clear = topic.check.on(_with(summed, topic.measure, nudged)) is False
        else:
            is_clear = False
        level = value / step if step and value is not None and rule.kind == "weather" else 0
        yield Judged(hour, holds, is_clear and holds is False, level)


def _holds(brief: Brief, check: Check | None, hour: Reading, outlook: Outlook) -> bool | None:
    if (brief.rule.daylight or brief.rule.check == "sunny") and not is_daylight(
        brief.place, hour.at + HOUR / 2
    ):
        return False
    tests = [*filter(None, [check]), *[CHECKS["dry"]] * (brief.rule.kind == "window")]
    results = [test.on(outlook) for test in tests]
    return False if False in results else None if None in results else True


def _totals(hours: Sequence[Reading], field: str) -> list[float | None]:
    """A limit on rain or snow is for 24 hours. Each wet hour gets the most of any such run that it is in."""
    amounts = [getattr(hour, field) for hour in hours]
    running = [0, *accumulate(each or 0 for each in amounts)]
    ahead = [running[min(start + TOTAL_HOURS, len(hours))] - running[start] for start in range(len(hours))]
    return [
        amount and round(max(ahead[max(0, position - TOTAL_HOURS + 1) : position + 1]), 2)
        for position, amount in enumerate(amounts)
    ]


def _value(outlook: Outlook, measure: MeasureName | None) -> float | None:
    return getattr(outlook, MEASURES[measure].field) if measure else None


def _with(outlook: Outlook, measure: MeasureName | None, value: float | None) -> Outlook:
    fields = ("low_c", "high_c") if measure in ("temperature", None) else (MEASURES[measure].field,)
    return outlook._replace(**dict.fromkeys(fields, value))
