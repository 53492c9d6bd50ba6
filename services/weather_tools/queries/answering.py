"""From a query to its result."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from weather_tools.evaluator.logic import any_of
from weather_tools.inquiry import Inquiry
from weather_tools.queries.amounts import amounts
from weather_tools.queries.comparing import compare
from weather_tools.queries.counting import which
from weather_tools.queries.degree_days import degree_days
from weather_tools.queries.extras import add_extras, only_extras
from weather_tools.queries.fetching import fetch_weather
from weather_tools.queries.planning import completed, is_only_extras, plan_stops
from weather_tools.queries.replies import Reply
from weather_tools.queries.searching import search
from weather_tools.queries.stop_weather import StopWeather
from weather_tools.queries.stops import Stop
from weather_tools.queries.telling import tell
from weather_tools.queries.typical import is_typical, typical
from weather_tools.queries.verdicts import whether
from weather_tools.world import World
from weather_wire.query import Ask, Query
from weather_wire.tools import Call, ToolResult

_ANSWERERS: dict[Ask, Callable[[Inquiry, Sequence[StopWeather]], Reply]] = {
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


def inquiry_for(world: World, call: Call, query: Query) -> Inquiry:
    return Inquiry(world, call, [stop.place for stop in query.stops], query.units)


def answer(inquiry: Inquiry, query: Query) -> ToolResult:
    return result_of(inquiry, query, reply_to(inquiry, query))


def reply_to(inquiry: Inquiry, asked: Query, only_forecast: bool = False) -> Reply:
    """With `only_forecast`, a period is not answered from the days before today, nor from what is usual."""
    query = completed(asked)
    if not (stops := plan_stops(inquiry, query, only_forecast)):
        raise inquiry.worst_problem()
    if is_only_extras(query):
        return only_extras(inquiry, stops)
    if not only_forecast and all(map(is_typical, stops)):
        return typical(inquiry, stops)
    reply = _from_weather(inquiry, stops)
    if query.ask == "last" and asked.when is None and not all(each.verdict for each in reply.reports):
        # A year of records costs twelve times what a month does, so it is fetched only when it is needed.
        return _from_weather(inquiry, plan_stops(inquiry, query.model_copy(update={"when": "past 365 days"})))
    return reply


def _from_weather(inquiry: Inquiry, stops: Sequence[Stop]) -> Reply:
    if not (weather := fetch_weather(inquiry, stops)):
        raise inquiry.worst_problem()
    return reply_from(inquiry, weather)


def reply_from(inquiry: Inquiry, weather: Sequence[StopWeather]) -> Reply:
    reply = _ANSWERERS[weather[0].stop.query.ask](inquiry, weather)
    add_extras(inquiry, weather, reply)
    return reply


def result_of(inquiry: Inquiry, query: Query, reply: Reply) -> ToolResult:
    """Only a yes-or-no question gets a verdict."""
    is_usual = any(report.data.get("is_typical") for report in reply.reports)
    is_yes_or_no = not is_usual and bool(
        query.conditions if query.ask in ("tell", "whether") else query.ask == "compare" and query.direction
    )
    is_yes_or_no &= not (query.ask == "compare" and reply.summary)
    reports = reply.reports if is_yes_or_no else [replace(each, verdict=None) for each in reply.reports]
    is_of_any_stop = is_yes_or_no and query.any_stop and any_of([each.verdict for each in reports]) is True
    summary = reply.summary
    if is_of_any_stop and len(reports) + len(inquiry.problems) > 1:
        names = [report.place.name for report in reports if report.verdict]
        summary = inquiry.language.say("query.places.yes", names=inquiry.language.listed(names))
    result = inquiry.result(reports, summary=summary, wants_verdict=is_yes_or_no, table=reply.table)
    result.verdict = True if is_of_any_stop else result.verdict
    return result
