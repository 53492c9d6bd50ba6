"""Air quality, pollen and UV, and the state of the sea."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from durable_agent import tool
from durable_agent.wire import Cell, Column, Table
from weather_common.when import NOW
from weather_tools.arguments import InUnits, Places, WhenWords
from weather_tools.hourly.gather import hourly_weather
from weather_tools.hourly.measures import MEASURES, POLLENS
from weather_tools.hourly.plan import Wanted
from weather_tools.hourly.series import Hourly
from weather_tools.inquiry import Inquiry, Report
from weather_tools.weather.bands import band
from weather_tools.weather.timetable import days_of
from weather_tools.wording.tables import (
    MOST_DAYS_BY_HOUR,
    are_dates,
    figure_cell,
    figure_column,
    hour_cells,
    new_table,
    plain_column,
    time_cells,
    time_columns,
    with_places,
)
from weather_tools.wording.voice import Voice, capitalised
from weather_tools.world import World
from weather_wire.questions import Period, Place
from weather_wire.tools import Call, ToolResult

MOST_ROWS = 32
AIR = ("european_aqi", "us_aqi", "pm2_5", "pm10", "ozone", "air_uv", *POLLENS)
SEA = ("waves", "wave_period", "swell", "sea_temperature")
# The units of the measures that a query cannot name, and that are never converted.
_UNITS = {"european_aqi": "", "us_aqi": "", "wave_period": "s"} | dict.fromkeys(
    ("pm2_5", "pm10", "ozone"), "µg/m³"
)

Figures = dict[str, float | None]
Describe = Callable[[Voice, Place, Figures], Iterator[str]]


@tool(reads_only=True)
def get_air(world: World, call: Call, places: Places = (), when: WhenWords = "now") -> ToolResult:
    """Air quality, pollen (in Europe) and UV index, up to 5 days ahead."""
    return _report(Inquiry(world, call, places), when, AIR, _air)


@tool(reads_only=True, is_for_models=False)
def get_sea(
    world: World, call: Call, places: Places = (), when: WhenWords = "now", units: InUnits = None
) -> ToolResult:
    """Waves, swell and water temperature off a coast. Not for navigation."""
    return _report(Inquiry(world, call, places, units), when, SEA, _sea)


def _report(inquiry: Inquiry, when: str, names: Sequence[str], describe: Describe) -> ToolResult:
    wanted = [Wanted(place, inquiry.periods(place, when)) for place in inquiry.places]
    reports, tables = [], []
    for hourly in filter(None, hourly_weather(inquiry, wanted, names, warnings=False)):
        place, voice = hourly.place, inquiry.voice(hourly.place)
        end = max(hourly.reach.values())
        rows = [day for day in days_of(hourly.periods, voice.now) if day.start.timestamp() < end]
        tables.append((place.label, _table(voice, hourly, names, rows)))
        if len(rows) * len(wanted) > MOST_ROWS:
            rows = [Period(start=rows[0].start, end=rows[-1].end)]
        figures = {row: _highest(hourly, names, row) for row in rows}
        lines = [
            voice.labelled(_when(voice, row), f"{', '.join(describe(voice, place, each))}.")
            for row, each in figures.items()
        ]
        data = {"periods": [{**row.model_dump(mode="json"), **each} for row, each in figures.items()]}
        reports.append(Report(place, voice.under_heading(place.label, lines), hourly.periods, data))
    return inquiry.result(reports, table=with_places(inquiry.voice(inquiry.places[0]), tables))


def _table(voice: Voice, hourly: Hourly, names: Sequence[str], days: list[Period]) -> Table:
    """Each hour of a short period, or the highest figures of each day of a longer one."""
    is_hourly = len(days_of(hourly.periods, voice.now)) <= MOST_DAYS_BY_HOUR
    is_by_date = not is_hourly and are_dates(days)
    rows: list[tuple[list[Cell], Iterable[float | None]]] = []
    for day in days:
        span = _remaining(hourly, day)
        if is_hourly:
            times = (hour_cells(voice.zone, at) for at in hourly.times(*span))
            rows += zip(times, zip(*(hourly.values(name, *span) for name in names), strict=True), strict=True)
        else:
            rows.append((time_cells(day, is_by_date), _highest(hourly, names, day).values()))
    return new_table(
        [*time_columns(voice, is_by_date), *(_column(voice, name) for name in names)],
        [[*times, *map(partial(figure_cell, voice), names, values)] for times, values in rows],
    )


def _column(voice: Voice, name: str) -> Column:
    if name in POLLENS:
        label = voice.say("table.pollen", plant=voice.say(f"air.plants.{name}"))
        return Column(key=name, label=capitalised(label), unit="/m³")
    if name in _UNITS:
        return plain_column(voice, name, "number", _UNITS[name])
    return figure_column(voice, "uv" if name == "air_uv" else name)


def _remaining(hourly: Hourly, row: Period) -> tuple[float, float]:
    """Of a period that is under way, only what is left counts."""
    start, end = row.start.timestamp(), row.end.timestamp()
    return max(start, hourly.now) if hourly.now < end else start, end


def _highest(hourly: Hourly, names: Sequence[str], row: Period) -> Figures:
    start, end = _remaining(hourly, row)
    known = {name: [each for each in hourly.values(name, start, end) if each is not None] for name in names}
    return {MEASURES[name].field: max(values, default=None) for name, values in known.items()}


def _when(voice: Voice, row: Period) -> str:
    return (
        voice.say("time.now") if [row] == NOW(voice.now) else voice.say("air.at_most", when=voice.period(row))
    )


def _banded(voice: Voice, name: str, value: float, shown: str) -> str:
    return voice.say(
        f"air.{name}", value=shown, band=voice.language.entry(f"air.bands.{name}")[band(name, value)]
    )


def _air(voice: Voice, place: Place, figures: Figures) -> Iterator[str]:
    scales = (
        ("european_aqi", "us_aqi") if place.timezone.startswith("Europe/") else ("us_aqi", "european_aqi")
    )
    indexes = [(name, value) for name in scales if (value := figures.get(name)) is not None]
    yield _banded(voice, *indexes[0], f"{indexes[0][1]:.0f}") if indexes else voice.say("air.no_index")
    if (particles := figures.get("pm2_5")) is not None:
        yield voice.say("air.pm2_5", value=f"{particles:.0f}")
    if (uv := figures.get("uv_index")) is not None:
        yield _banded(voice, "uv_index", uv, f"{uv:.0f}")
    counts = {plant: count for plant in POLLENS if (count := figures.get(plant)) is not None}
    present = [
        voice.say("air.pollen", plant=voice.say(f"air.plants.{plant}"), value=f"{count:.0f}")
        for plant, count in counts.items()
        if count >= 1
    ]
    yield from present or [voice.say("air.no_pollen" if counts else "air.pollen_unknown")]


def _sea(voice: Voice, _: Place, figures: Figures) -> Iterator[str]:
    if all(value is None for value in figures.values()):
        yield voice.say("air.no_sea")
    if (waves := figures.get("wave_height_m")) is not None:
        yield _banded(voice, "wave_height_m", waves, voice.figure(waves, "height"))
    if (seconds := figures.get("wave_period_s")) is not None:
        yield voice.say("air.wave_period", value=f"{seconds:.0f}")
    if (swell := figures.get("swell_height_m")) is not None:
        yield voice.say("air.swell", value=voice.figure(swell, "height"))
    if (water := figures.get("sea_temperature_c")) is not None:
        yield voice.say("air.water", value=voice.figure(water, "temperature"))
