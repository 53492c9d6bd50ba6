"""The times of high and low water. They come from a global model, and are not for navigation."""

from collections.abc import Collection
from datetime import datetime, timedelta
from itertools import groupby
from math import fmod

from durable_agent.wire import Table
from weather_tools.calls.context import CallContext
from weather_tools.extras.section import Section
from weather_tools.hourly.gather import hourly_weather
from weather_tools.hourly.plan import FetchTarget
from weather_tools.hourly.series import Hourly
from weather_tools.weather.readings import HOUR
from weather_tools.weather.tides import Tide, tides_in
from weather_tools.wording.formatter import Formatter
from weather_tools.wording.tables import figure_cell, new_table, plain_column
from weather_wire.questions import Period

# Long enough to hold a high and a low water. A shorter period, such as "now", is stretched to this.
_ONE_TIDE = timedelta(hours=13)
_ROUNDED_TO_SECONDS = 600
MOST_LISTED = 44


def tides(context: CallContext, target: FetchTarget, measures: Collection[str] = ()) -> Section | None:
    formatter = context.formatter(target.place)
    periods = [Period(start=each.start, end=max(each.end, each.start + _ONE_TIDE)) for each in target.periods]
    (hourly,) = hourly_weather(context, [FetchTarget(target.place, periods)], ["sea_level"], warnings=False)
    if hourly is None:
        return None
    spans = [(each.start.timestamp(), each.end.timestamp()) for each in periods]
    if all(level is None for level in hourly.values("sea_level", spans[0][0], spans[-1][1])):
        return Section([formatter.say("tides.no_data")], {"tides": []})
    found = [
        tide for tide in _all_tides(hourly, formatter) if any(start <= tide.at < end for start, end in spans)
    ]
    context.notes.append(formatter.say("tides.caution"))
    if len(found) > MOST_LISTED:
        context.notes.append(formatter.say("tides.cut_short", count=MOST_LISTED))
    rows = [
        tide._asdict() | {"at": datetime.fromtimestamp(tide.at, formatter.zone)}
        for tide in found[:MOST_LISTED]
    ]
    lines = _lines(formatter, found[:MOST_LISTED]) or [formatter.say("tides.too_small")]
    return Section(lines, {"tides": rows}, _table(formatter, found))


def _table(formatter: Formatter, found: list[Tide]) -> Table:
    columns = [
        plain_column(formatter, "time", "time"),
        plain_column(formatter, "tide", "text"),
        plain_column(formatter, "sea_level", "number", formatter.unit("height").symbol),
    ]
    rows = [
        [
            datetime.fromtimestamp(tide.at, formatter.zone).isoformat(),
            formatter.say(f"table.{tide.kind}_tide"),
            figure_cell(formatter, "sea_level", tide.height_m),
        ]
        for tide in found
    ]
    return new_table(columns, rows)


def _all_tides(hourly: Hourly, formatter: Formatter) -> list[Tide]:
    margin = _ONE_TIDE.total_seconds()
    span = hourly.periods[0].start.timestamp() - margin, hourly.periods[-1].end.timestamp() + margin
    # In a zone such as India's, Open-Meteo labels the value for 00:30 as 00:00.
    late = fmod((formatter.now.utcoffset() or timedelta()).total_seconds(), HOUR)
    found = tides_in(hourly.times(*span).start + late, hourly.values("sea_level", *span))
    return [each._replace(at=round(each.at / _ROUNDED_TO_SECONDS) * _ROUNDED_TO_SECONDS) for each in found]


def _lines(formatter: Formatter, found: list[Tide]) -> list[str]:
    def describe(tide: Tide) -> str:
        height = formatter.figure(tide.height_m, "height")
        return formatter.say(f"tides.{tide.kind}", time=formatter.clock(tide.at), height=height)

    by_day = groupby(found, lambda tide: datetime.fromtimestamp(tide.at, formatter.zone).date())
    return [
        formatter.labelled(formatter.day(day), f"{', '.join(map(describe, each))}.") for day, each in by_day
    ]
