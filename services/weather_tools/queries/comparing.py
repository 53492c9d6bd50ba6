"""One place or time against another, or against what is normal, always at like hours."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from durable_agent import ToolError
from durable_agent.wire import Cell, Column, Table
from weather_tools.evaluator.daily import as_hours
from weather_tools.evaluator.hours import Figure, joined
from weather_tools.hourly.measures import MEASURES
from weather_tools.hourly.normals import normals_for
from weather_tools.inquiry import Inquiry, Report
from weather_tools.queries.amounts import figure_of_days
from weather_tools.queries.fetching import fetch_weather
from weather_tools.queries.planning import NORMAL, first_measure, plan_stops
from weather_tools.queries.replies import Reply, whole_period
from weather_tools.queries.stops import Row, StopWeather
from weather_tools.queries.tables import figure_column, plain_column
from weather_tools.queries.telling import details_of, summed_up
from weather_tools.sources.open_meteo.normals import NORMAL_YEARS
from weather_tools.weather.outlooks import is_whole_day
from weather_tools.wording.figures import describe_figures
from weather_tools.wording.rankings import describe_difference
from weather_tools.wording.spans import describe_span
from weather_tools.wording.voice import capitalised
from weather_wire.questions import Check, Period, Place


class Side(NamedTuple):
    place: Place
    name: str
    """What tells it from the other side."""
    line: str
    days: Sequence[Row]
    periods: list[Period]
    is_whole: bool = True


def compare(inquiry: Inquiry, weather: Sequence[StopWeather]) -> Reply:
    query = weather[0].stop.query
    if query.than == NORMAL:
        pairs = list(_with_normals(inquiry, weather))
    elif query.than:
        pairs = list(_with_other_time(inquiry, weather))
    elif len(weather) == 2:
        is_one_place = weather[0].stop.name == weather[1].stop.name
        first, second = (
            _side(inquiry, each, f"{each.stop.label}, {each.when}" if is_one_place else each.stop.name)
            for each in weather
        )
        pairs = [(weather[0], first, second)]
    elif inquiry.problems:
        raise inquiry.worst_problem()
    else:
        raise ToolError(inquiry.language.say("compare.needs_two"))
    compared = [_report(*pair) for pair in pairs]
    voice, measure = weather[0].stop.voice, first_measure(query)
    columns = [plain_column(voice, "place"), Column(key="side", label=voice.say("table.side"), kind="text")]
    table = Table(
        columns=[*columns, figure_column(voice, measure)], rows=[row for _, rows in compared for row in rows]
    )
    return Reply([report for report, _ in compared], table)


def _side(inquiry: Inquiry, weather: StopWeather, name: str) -> Side:
    is_brief = len(weather.parts) == 1 and not is_whole_day(weather.parts[0])
    text = details_of(inquiry, weather, 1).lines[0][1] if is_brief else summed_up(weather)
    line, is_whole = (
        f"{weather.stop.label}, {weather.when}: {text}",
        not (weather.days_beyond or weather.is_stale),
    )
    return Side(weather.stop.place, name, line, weather.days, weather.periods, is_whole)


def _with_other_time(
    inquiry: Inquiry, weather: Sequence[StopWeather]
) -> Iterator[tuple[StopWeather, Side, Side]]:
    query = weather[0].stop.query
    stops = tuple(stop.model_copy(update={"when": None}) for stop in query.stops)
    then = query.model_copy(update={"when": query.than, "stops": stops})
    pairs = []
    for each in weather:
        first, planned = each.parts[0], plan_stops(inquiry, then)
        # "Warmer now than yesterday" is about this hour yesterday, and not about yesterday's high.
        if (
            not is_whole_day(first)
            and not (query.times or query.past)
            and all(is_whole_day(stop.parts[0]) for stop in planned)
        ):
            times = (f"{first.start:%H:%M}-{first.end:%H:%M}",)
            planned = plan_stops(inquiry, then.model_copy(update={"times": times}))
        pairs += [(each, stop) for stop in planned if stop.label == each.stop.label][:1]
    others = {id(other.stop): other for other in fetch_weather(inquiry, [stop for _, stop in pairs])}
    for each, stop in pairs:
        if other := others.get(id(stop)):
            name = f"{each.stop.name} {each.when}" if each.stop.is_now else each.when
            yield each, _side(inquiry, each, name), _side(inquiry, other, other.when)


def _with_normals(
    inquiry: Inquiry, weather: Sequence[StopWeather]
) -> Iterator[tuple[StopWeather, Side, Side]]:
    voice, measure = weather[0].stop.voice, first_measure(weather[0].stop.query)
    if any(
        not is_whole_day(each.parts[0]) and len(each.parts) == 1 and not each.stop.is_past for each in weather
    ):
        raise ToolError(voice.say("query.typical.whole_days"))
    if any(each.stop.elevation_m is not None or each.stop.query.wind_height_m for each in weather):
        raise ToolError(voice.say("query.typical.no_heights"))
    normals = normals_for(inquiry, {each.stop.place: each.periods for each in weather}, [measure])
    for each in (each for each in weather if each.stop.place in normals):
        outlooks = [normals[each.stop.place].on(day.parts[0].start.date()) for day in each.days]
        days = [Row(day.parts, as_hours(outlook)) for day, outlook in zip(each.days, outlooks, strict=True)]
        text = describe_span(voice, outlooks, are_means=True)
        if measure not in ("temperature", "precipitation"):
            figures = describe_figures(voice, joined([day.hours for day in days]), [measure])
            text = f"{figures} {capitalised(text)}"
        label = voice.say("compare.normal", first=NORMAL_YEARS[0], last=NORMAL_YEARS[1])
        yield (
            each,
            _side(inquiry, each, each.when),
            Side(each.stop.place, voice.say("compare.usual"), f"{label}: {text}", days, []),
        )


def _report(weather: StopWeather, one: Side, other: Side) -> tuple[Report, list[list[Cell]]]:
    stop, voice, measure = weather.stop, weather.stop.voice, first_measure(weather.stop.query)
    quantity, summary = MEASURES[measure].quantity, MEASURES[measure].over_time
    if summary == "direction":
        raise ToolError(f"{measure} cannot be compared.")
    is_daily = summary == "total" and len(one.days) != len(other.days)
    first, second = (
        _value(figure_of_days(side.days, measure, summary), len(side.days) if is_daily else 1)
        for side in (one, other)
    )
    lines, verdict = [one.line, other.line], None
    # As shown, so that the verdict never rests on a difference that the reader cannot see.
    shown = [None if each is None else voice.rounded(each, quantity) for each in (first, second)]
    if first is not None and second is not None:
        basis = (
            "daily"
            if is_daily
            else "exact"
            if len(one.days[0].hours) == 1
            else summary + "_of_days" * (len(one.days) > 1)
        )
        lines.insert(
            0,
            describe_difference(voice, measure, (one.name, other.name), (first, second), basis, stop.is_past),
        )
        verdict = shown[0] != shown[1] and (first > second) == (stop.query.direction == "more")
    verdict = verdict if stop.query.direction else None
    in_all = verdict if one.is_whole and other.is_whole else None
    field = "high_c" if measure == "temperature" else MEASURES[measure].field
    data = {"comparison": {"figure": field, "first": first, "second": second}}
    report = Report(
        one.place,
        "\n".join(lines),
        [*one.periods, *other.periods],
        data,
        in_all,
        None if weather.is_stale else verdict,
    )
    report.other_places = [other.place]
    if direction := stop.query.direction:
        test = voice.say(
            f"compare.test.{direction}", measure=voice.say(f"measures.{measure}"), other=other.name
        )
        unit = voice.unit(quantity).symbol
        report.checks = [
            Check(
                place=stop.label,
                period=whole_period(weather),
                subject=measure,
                test=test,
                holds=in_all,
                value=shown[0],
                unit=unit,
            )
        ]
    return report, [
        [side.place.label, side.name, value] for side, value in zip((one, other), shown, strict=True)
    ]


def _value(figure: Figure, days: int) -> float | None:
    return round(figure.value / days, 2) if figure.value is not None and figure.is_complete else None
