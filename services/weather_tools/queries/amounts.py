"""Totals, averages and extremes, and which day or place comes first."""

from collections.abc import Sequence
from itertools import compress

from durable_agent import ToolError
from weather_tools.calls.context import CallContext, Report
from weather_tools.evaluator.hours import Figure, Summary, figure_of, joined, mean
from weather_tools.hourly.measures import MEASURES
from weather_tools.queries.counting import row_name
from weather_tools.queries.fetching import shown_measures
from weather_tools.queries.planning import first_measure
from weather_tools.queries.replies import Reply
from weather_tools.queries.stop_weather import Row, StopWeather
from weather_tools.queries.tables import table_by
from weather_tools.queries.telling import details_of, step_of
from weather_tools.queries.verdicts import truths_of_rows
from weather_tools.weather.outlooks import is_whole_day
from weather_tools.wording.formatter import capitalised
from weather_tools.wording.rankings import Contender, describe_ranking
from weather_tools.wording.tests import describe_tests
from weather_wire.query import Query, Step


def amounts(context: CallContext, weather: Sequence[StopWeather]) -> Reply:
    query, measure = weather[0].stop.query, first_measure(weather[0].stop.query)
    if query.ask == "total" and MEASURES[measure].over_time != "total":
        raise ToolError(f'{measure} has no total. Use `ask` "average", "highest" or "lowest".')
    if MEASURES[measure].over_time == "direction" and query.ask != "average":
        raise ToolError(f"{measure} cannot be ranked.")
    is_of_places = len(weather) > 1 and query.ask in ("highest", "lowest") and query.by in (None, "place")
    reports = [_report(context, each, len(weather), is_of_places) for each in weather]
    summary = _rank_places(weather, measure) if is_of_places else ""
    return Reply(reports, table_by(context, weather, step_of(weather[0])), summary)


def daily_summary(query: Query, measure: str) -> Summary:
    """The figure that days are ranked by: the coldest has the lowest low, and the calmest the lowest peak."""
    if MEASURES[measure].quantity == "temperature" and query.ask in ("highest", "lowest"):
        return "most" if query.ask == "highest" else "least"
    return MEASURES[measure].over_time


def figure_of_days(days: Sequence[Row], measure: str, summary: Summary) -> Figure:
    """The total, or else the mean of each day's figure, so that one odd hour does not decide a week."""
    figures = [figure_of(day.hours, measure, summary) for day in days]
    values = [each.value for each in figures if each.value is not None]
    value = None if not values else sum(values) if summary == "total" else mean(values)
    return Figure(value, summary, None, bool(figures) and all(each.is_complete for each in figures))


def _counted(weather: StopWeather, rows: Sequence[Row]) -> tuple[list[Row], bool]:
    """The rows that meet the query's conditions, and whether that is known for each."""
    truths = truths_of_rows(weather, rows)
    return list(compress(rows, truths)), None not in truths


def _report(context: CallContext, weather: StopWeather, stops: int, is_of_places: bool) -> Report:
    stop = weather.stop
    if is_of_places and (stop.is_now or not _is_of_single_hours(stop.query)):
        details = details_of(context, weather, stops)
        return Report(
            stop.place,
            stop.formatter.under_heading(stop.label, details.texts(stop.formatter)),
            weather.periods,
            details.data,
        )
    measures = shown_measures(stop) if stop.query.ask == "total" else [first_measure(stop.query)]
    answers = [
        _answer(weather, each)
        for each in measures
        if each == measures[0] or MEASURES[each].over_time == "total"
    ]
    details, lead = details_of(context, weather, stops, measures), " ".join(text for text, _ in answers)
    text = (
        "\n".join([lead, *details.texts(stop.formatter)])
        if details.lines[1:]
        else f"{lead} {capitalised(details.lines[0][1])}"
    )
    figure = answers[0][1]
    value = {"figure": MEASURES[measures[0]].field, "value": figure.value and round(figure.value, 2)}
    return Report(
        stop.place,
        text,
        weather.periods,
        details.data | {"amount": value | {"is_complete": figure.is_complete}},
    )


def _is_of_single_hours(query: Query) -> bool:
    return query.by in (None, "hour") and MEASURES[first_measure(query)].over_time != "total"


def place_and_time(weather: StopWeather) -> dict[str, str]:
    stop, when = weather.stop, weather.when
    if stop.tests:
        tests = describe_tests(stop.formatter, stop.tests, stop.window, stop.query.any_condition)
        when = stop.formatter.say("query.on_days_with", when=when, tests=tests)
    return {"place": stop.label, "when": when}


def _answer(weather: StopWeather, measure: str) -> tuple[str, Figure]:
    formatter, query = weather.stop.formatter, weather.stop.query
    days, is_known = _counted(weather, weather.days)
    if not days and is_known:
        return formatter.say("query.amount.no_days", **place_and_time(weather)), Figure(None, "total")
    if (
        query.ask in ("highest", "lowest")
        and not _is_of_single_hours(query)
        and len(weather.rows(_ranked_by(query))) > 1
    ):
        return _rank_rows(weather, measure)
    figure = _figure(query, days, measure)
    figure = figure._replace(is_complete=figure.is_complete and is_known)
    name = formatter.say(f"measures.{measure}")
    if figure.value is None:
        return weather.headed(formatter.say("weather.not_given", measure=name)), figure
    key = (
        "total"
        if figure.summary == "total"
        else query.ask
        if figure.at or query.ask == "average"
        else f"{query.ask}_of_all"
    )
    key += "_of_days" * (key == "average" and MEASURES[measure].over_time == "total")
    value, time = formatter.figure(figure.value, MEASURES[measure].quantity), formatter.moment(figure.at or 0)
    text = capitalised(
        formatter.say(f"query.amount.{key}", value=value, time=time, measure=name, **place_and_time(weather))
    )
    return text if figure.is_complete else f"{text} {formatter.say('weather.partial')}", figure


def _figure(query: Query, days: Sequence[Row], measure: str) -> Figure:
    hours, over_time = joined([day.hours for day in days]), MEASURES[measure].over_time
    if query.ask == "average" and over_time == "total":  # The average of an amount is per day.
        total = figure_of_days(days, measure, "total")
        return total._replace(value=total.value and total.value / len(days), summary="mean")
    if over_time in ("total", "direction"):
        return figure_of(hours, measure, over_time)
    return figure_of(
        hours, measure, "most" if query.ask == "highest" else "least" if query.ask == "lowest" else "mean"
    )


def _ranked_by(query: Query) -> Step:
    return "day" if query.by in (None, "place", "quarter_hour") else query.by or "day"


def _rank_rows(weather: StopWeather, measure: str) -> tuple[str, Figure]:
    stop, step = weather.stop, _ranked_by(weather.stop.query)
    rows, is_known = _counted(weather, weather.rows(step))
    summary = daily_summary(stop.query, measure)
    figures = [
        figure_of_days([day for day in weather.days if day.parts[0] in row.parts], measure, summary)
        if step == "month"
        else figure_of(row.hours, measure, summary)
        for row in rows
    ]
    # Beside whole days, a day of which the period covers only some hours is no fair rival.
    has_whole_days = step == "day" and any(is_whole_day(row.parts[0]) for row in rows)
    contenders = [
        Contender(row_name(weather, step, row), each, has_whole_days and not is_whole_day(row.parts[0]))
        for row, each in zip(rows, figures, strict=True)
    ]
    is_mean = step == "month" and summary != "total"
    text, figure = describe_ranking(
        stop.formatter, stop.query, measure, contenders, stop.is_past, is_mean, place_and_time(weather)
    )
    return text, figure._replace(is_complete=figure.is_complete and is_known)


def _rank_places(weather: Sequence[StopWeather], measure: str) -> str:
    stop, query = weather[0].stop, weather[0].stop.query
    is_of_hours, summary = _is_of_single_hours(query), daily_summary(query, measure)
    names = [each.stop.name for each in weather]
    contenders = []
    for each in weather:
        days = _counted(each, each.days)[0]
        figure = _figure(query, days, measure) if is_of_hours else figure_of_days(days, measure, summary)
        name = each.stop.name if names.count(each.stop.name) == 1 else f"{each.stop.label}, {each.when}"
        contenders.append(Contender(name, figure))
    is_mean = not is_of_hours and summary != "total" and any(len(each.days) > 1 for each in weather)
    return describe_ranking(stop.formatter, query, measure, contenders, stop.is_past, is_mean)[0]
