"""How sure a forecast is, from the spread of an ensemble."""

from collections.abc import Collection, Iterator, Sequence
from math import ceil, inf

from durable_agent.wire import Cell, Table
from weather_tools.evaluator.hours import known
from weather_tools.extras.section import Section
from weather_tools.fetching.errors import SourceError
from weather_tools.hourly.measures import MEASURES
from weather_tools.hourly.plan import Wanted
from weather_tools.hourly.series import Series
from weather_tools.inquiry import Inquiry
from weather_tools.sources.open_meteo.ensemble import ENSEMBLE_DAYS
from weather_tools.weather.readings import HOUR
from weather_tools.weather.spread import FEWEST_RUNS, FIGURES, SMALLEST_AMOUNT, Spread, percentiles, spread_of
from weather_tools.weather.timetable import days_of
from weather_tools.wording.tables import (
    MOST_DAYS_BY_HOUR,
    are_dates,
    figure_cell,
    figure_column,
    hour_cells,
    new_table,
    time_cells,
    time_columns,
)
from weather_tools.wording.voice import Voice
from weather_wire.questions import Period

_PERCENTILES = ("p10", "median", "p90")
_SIDES = {"high_c": ("high",), "low_c": ("low",)}
USUAL = ("temperature", "precipitation")
# The measure whose spread speaks for each of those that a question can be about.
_JUDGED_BY = {
    **{figure.measure: figure.measure for figure in FIGURES.values()},
    **dict.fromkeys(("rain", "rain_chance"), "precipitation"),
    **dict.fromkeys(("feels_like", "ice"), "temperature"),
}


def certainty(inquiry: Inquiry, wanted: Wanted, measures: Collection[str] = ()) -> Section | None:
    voice = inquiry.voice(wanted.place)
    names = sorted({_JUDGED_BY[each] for each in measures if each in _JUDGED_BY} or USUAL)
    days = [day for day in days_of(wanted.periods, voice.now) if day.end > voice.now]
    if not days:
        return Section([voice.say("certainty.past")], {"certainty": []})
    days = [day for day in days if (day.start.date() - voice.now.date()).days < ENSEMBLE_DAYS]
    try:
        runs = _runs(inquiry, wanted, names) if days else []
    except SourceError as error:
        inquiry.failed(wanted.place, [error], "certainty.failed")
        return None
    spreads = {day: found for day in days if (found := dict(_spreads(runs, names, day, inquiry.now)))}
    if spreads:
        inquiry.notes.append(voice.say("certainty.method"))
    lines = [_line(voice, day, each) for day, each in spreads.items()]
    rows = [
        {**day.model_dump(mode="json"), **{field: spread._asdict() for field, spread in each.items()}}
        for day, each in spreads.items()
    ]
    if not spreads:
        return Section([voice.say("certainty.unknown")], {"certainty": []})
    is_short = len(days) <= MOST_DAYS_BY_HOUR
    table = _by_hour(voice, runs, names, days) if is_short else _by_day(voice, names, spreads)
    return Section(lines, {"certainty": rows}, table)


def _by_hour(voice: Voice, runs: Sequence[Series], names: list[str], days: list[Period]) -> Table:
    rows = []
    for day in days:
        hours = _hours_of(day, voice.now.timestamp())
        columns = [zip(*_values(runs, name, hours), strict=True) for name in names]
        for at, *of_each_measure in zip(hours, *columns, strict=True):
            row = hour_cells(voice.zone, at)
            for name, values in zip(names, map(known, of_each_measure), strict=True):
                row += _cells(voice, name, percentiles(values) if len(values) >= FEWEST_RUNS else None)
            rows.append(row)
    figures = [figure_column(voice, name, each) for name in names for each in _PERCENTILES]
    return new_table([*time_columns(voice, is_by_date=False), *figures], rows)


def _by_day(voice: Voice, names: list[str], spreads: dict[Period, dict[str, Spread]]) -> Table:
    measures = {field: figure.measure for field, figure in FIGURES.items() if figure.measure in names}
    is_by_date, rows = are_dates(spreads), []
    for day, of_day in spreads.items():
        row = time_cells(day, is_by_date)
        for field, name in measures.items():
            spread = of_day.get(field)
            row += _cells(voice, name, (spread.low, spread.median, spread.high) if spread else None)
        rows.append(row)
    figures = [
        figure_column(voice, name, *_SIDES.get(field, ()), each)
        for field, name in measures.items()
        for each in _PERCENTILES
    ]
    return new_table([*time_columns(voice, is_by_date), *figures], rows)


def _cells(voice: Voice, measure: str, values: Sequence[float] | None) -> list[Cell]:
    return [figure_cell(voice, measure, each) for each in values or (None, None, None)]


def _runs(inquiry: Inquiry, wanted: Wanted, names: list[str]) -> Sequence[Series]:
    world = inquiry.world
    return inquiry.use(world.ensemble.fetch(world.upstream, wanted.place, names, wanted.elevation_m))


def _hours_of(day: Period, since: float = -inf) -> range:
    """The start of each of the day's clock hours that is not over by `since`."""
    midnight = day.start.replace(hour=0, minute=0, second=0, microsecond=0).timestamp()
    start = max(day.start.timestamp(), since)
    return range(round(start - (start - midnight) % HOUR), ceil(day.end.timestamp()), HOUR)


def _values(runs: Sequence[Series], measure: str, hours: range) -> list[list[float | None]]:
    return [run.take(measure, hours.start, len(hours)) for run in runs]


def _spreads(
    runs: Sequence[Series], names: list[str], day: Period, now: float
) -> Iterator[tuple[str, Spread]]:
    for name in dict.fromkeys(each.measure for each in FIGURES.values() if each.measure in names):
        # As in a forecast, hours that are over count towards a day's low and high, and nothing else.
        values = _values(runs, name, _hours_of(day) if name == "temperature" else _hours_of(day, now))
        for field, figure in FIGURES.items():
            if figure.measure == name and (spread := spread_of(figure, values)):
                yield field, spread


def _line(voice: Voice, day: Period, spreads: dict[str, Spread]) -> str:
    text = voice.clauses(_describe(voice, *each) for each in spreads.items())
    return voice.labelled(voice.period(day), f"{text}.")


def _describe(voice: Voice, field: str, spread: Spread) -> str:
    quantity = MEASURES[FIGURES[field].measure].quantity
    said = {
        "sure": voice.say(f"certainty.confidence.{spread.confidence}"),
        "what": voice.say(f"certainty.figures.{field}"),
        "runs": spread.runs,
    }
    if spread.runs_with_any is None:
        low, high = voice.number(spread.low, quantity), voice.figure(spread.high, quantity)
        is_one_figure = low == voice.number(spread.high, quantity)
        return voice.say(
            "certainty.agreed" if is_one_figure else "certainty.range", low=low, high=high, **said
        )
    least, high = (voice.figure(each, quantity) for each in (SMALLEST_AMOUNT, spread.high))
    key = "certainty.amount" if spread.high >= SMALLEST_AMOUNT else "certainty.little"
    return voice.say(key, count=spread.runs_with_any, least=least, high=high, **said)
