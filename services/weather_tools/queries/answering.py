"""From a query to its result."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from weather_tools.calls.backends import Backends
from weather_tools.calls.context import CallContext
from weather_tools.evaluator.logic import any_of
from weather_tools.queries.amounts import amounts
from weather_tools.queries.comparing import compare
from weather_tools.queries.counting import which
from weather_tools.queries.degree_days import degree_days
from weather_tools.queries.extras import add_extras, only_extras
from weather_tools.queries.fetching import fetch_weather
from weather_tools.queries.planning import completed, is_only_extras, plan_stops, with_room_for_window
from weather_tools.queries.replies import Reply
from weather_tools.queries.searching import search
from weather_tools.queries.stop_weather import StopWeather
from weather_tools.queries.stops import Stop
from weather_tools.queries.tables import hourly_table
from weather_tools.queries.telling import tell
from weather_tools.queries.typical import is_typical, typical
from weather_tools.queries.whether import whether
from weather_tools.wording.tables import table_data
from weather_wire.query import Ask, Query
from weather_wire.tools import Call, ToolResult

_ANSWERERS: dict[Ask, Callable[[CallContext, Sequence[StopWeather]], Reply]] = {
    "tell": tell,
    "whether": whether,
    "which": which,
    "count": which,
    "next": search,
    "last": search,
    "best": search,
    "total": amounts,
    "average": amounts,
    "highest": amounts,
    "lowest": amounts,
    "degree_days": degree_days,
    "compare": compare,
}


def context_for(backends: Backends, call: Call, query: Query) -> CallContext:
    return CallContext(
        backends, call, [stop.place for stop in query.stops], query.units, query.named_measures
    )


def answer(context: CallContext, query: Query) -> ToolResult:
    return result_of(context, query, reply_to(context, query))


def reply_to(context: CallContext, asked: Query, only_forecast: bool = False) -> Reply:
    """With `only_forecast`, a period is not answered from the days before today, nor from what is usual."""
    query = completed(asked)
    if not (stops := plan_stops(context, query, only_forecast)):
        raise context.worst_problem()
    if not only_forecast and (wider := with_room_for_window(asked, stops)):
        return _from_weather(context, plan_stops(context, wider))
    if is_only_extras(query):
        return only_extras(context, stops)
    if not only_forecast and all(map(is_typical, stops)):
        return typical(context, stops)
    reply = _from_weather(context, stops)
    if query.ask == "last" and asked.when is None and not all(each.verdict for each in reply.reports):
        # A year of records costs twelve times what a month does, so it is fetched only when it is needed.
        return _from_weather(context, plan_stops(context, query.model_copy(update={"when": "past 365 days"})))
    return reply


def _from_weather(context: CallContext, stops: Sequence[Stop]) -> Reply:
    if not (weather := fetch_weather(context, stops)):
        raise context.worst_problem()
    return replace(reply_from(context, weather), hourly_table=hourly_table(weather))


def reply_from(context: CallContext, weather: Sequence[StopWeather]) -> Reply:
    reply = _ANSWERERS[weather[0].stop.query.ask](context, weather)
    add_extras(context, weather, reply)
    return reply


def result_of(context: CallContext, query: Query, reply: Reply) -> ToolResult:
    """Only a yes-or-no question gets a verdict."""
    is_usual = any(report.data.get("is_typical") for report in reply.reports)
    is_yes_or_no = not is_usual and bool(
        query.conditions if query.ask in ("tell", "whether") else query.ask == "compare" and query.direction
    )
    is_yes_or_no &= not (query.ask == "compare" and reply.summary)
    reports = reply.reports if is_yes_or_no else [replace(each, verdict=None) for each in reply.reports]
    is_of_any_stop = is_yes_or_no and query.any_stop and any_of([each.verdict for each in reports]) is True
    summary = reply.summary
    if is_of_any_stop and len(reports) + len(context.problems) > 1:
        names = [report.place.name for report in reports if report.verdict]
        summary = context.language.say("query.places.yes", names=context.language.listed(names))
    result = context.result(reports, summary=summary, wants_verdict=is_yes_or_no, table=reply.table)
    if reply.hourly_table:
        result.data["hourly_table"] = table_data(reply.hourly_table)
    result.verdict = True if is_of_any_stop else result.verdict
    return result
