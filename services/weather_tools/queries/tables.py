"""Rows as the table of a result's `data`, converted and rounded as its text is."""

from collections.abc import Iterator, Sequence
from datetime import time

from durable_agent.wire import Cell, Column, Table
from weather_tools.evaluator.hours import Summary, figure_of
from weather_tools.evaluator.rows import grouped
from weather_tools.hourly.measures import MEASURES
from weather_tools.inquiry import Inquiry
from weather_tools.queries.fetching import shown_measures
from weather_tools.queries.stop_weather import Row, StopWeather
from weather_tools.weather.outlooks import is_whole_day
from weather_tools.wording.figures import has_range
from weather_tools.wording.voice import Voice
from weather_wire.query import Step

MOST_ROWS = 10_000
"""Every day of a year for 20 places, or every hour of it for one."""
USUAL_MEASURES = ("temperature", "precipitation")

Listed = Sequence[tuple[StopWeather, Sequence[Row]]]


def table_by(inquiry: Inquiry, weather: Sequence[StopWeather], step: Step | None) -> Table:
    if step in ("hour", "part"):
        count = sum(len(grouped(each.parts, step, each.stop.voice.zone)) for each in weather[:1]) * len(
            weather
        )
        if count > MOST_ROWS:
            inquiry.notes.append(inquiry.language.say("query.table_by_day", rows=MOST_ROWS))
            step = "day"
    return table_of(
        [(each, each.rows(step)) for each in weather], is_hourly=step == "hour" or weather[0].stop.is_now
    )


def table_of(listed: Listed, is_hourly: bool = False) -> Table:
    stop = listed[0][0].stop
    figures = list(_figures(shown_measures(stop) or USUAL_MEASURES, is_hourly))
    is_by_date = all(
        len(row.parts) == 1 and is_whole_day(row.parts[0]) and row.parts[0].end.time() <= time(1)
        for _, rows in listed
        for row in rows
    )
    times = ("date",) if is_by_date else ("start", "end")
    columns = [
        plain_column(stop.voice, "place"),
        *(plain_column(stop.voice, key) for key in times),
        *(figure_column(stop.voice, measure, side) for measure, _, side in figures),
    ]
    rows = [
        [
            label,
            *_times(row, is_by_date),
            *(_cell(weather, row, measure, summary) for measure, summary, _ in figures),
        ]
        for weather, rows in listed
        for label in [weather.stop.label]
        for row in rows
    ]
    return Table.model_construct(columns=columns, rows=rows)


def plain_column(voice: Voice, key: str) -> Column:
    return Column(key=key, label=voice.say(f"table.{key}"), kind="text" if key == "place" else "time")


def figure_column(voice: Voice, measure: str, side: str = "") -> Column:
    """`side` is "low" or "high", for a measure that has a column for each."""
    name = voice.say(f"measures.{measure}")
    label = voice.say(f"table.{side}", measure=name) if side else name
    unit = voice.unit(MEASURES[measure].quantity).symbol
    return Column(key=f"{measure}_{side}".rstrip("_"), label=label[0].upper() + label[1:], unit=unit)


def _figures(measures: Sequence[str], is_hourly: bool) -> Iterator[tuple[str, Summary, str]]:
    for measure in measures:
        if has_range(measure) and not is_hourly:
            yield from ((measure, "least", "low"), (measure, "most", "high"))
        else:
            yield measure, MEASURES[measure].over_time, ""


def _times(row: Row, is_by_date: bool) -> list[str]:
    start, end = row.parts[0].start, row.parts[-1].end
    return [start.date().isoformat()] if is_by_date else [start.isoformat(), end.isoformat()]


def _cell(weather: StopWeather, row: Row, measure: str, summary: Summary) -> Cell:
    """Empty unless every hour is known, as the total or the peak of half a day would pass for the whole."""
    figure = figure_of(weather.with_elapsed(row) if measure == "temperature" else row.hours, measure, summary)
    if figure.value is None or not figure.is_complete:
        return None
    return weather.stop.voice.rounded(figure.value, MEASURES[measure].quantity, keeps_decimals=True)
