"""Works out a query's stops: the place, the periods and the tests of each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from durable_agent import ToolError
from weather_language.when import NOW, parse_when
from weather_language.when.hours import Hours
from weather_language.when.phrases import HOUR, clock_period, period
from weather_tools.calls.context import CallContext, Unanswerable
from weather_tools.evaluator.conditions import Test, WrongUnit, has_durations, tests_of
from weather_tools.evaluator.rows import selected
from weather_tools.evaluator.spells import Window
from weather_tools.hourly.measures import MEASURES
from weather_tools.queries.stops import Stop
from weather_tools.weather.outlooks import LONGEST_NIGHT, is_whole_day, start_of_day
from weather_tools.wording.formatter import Formatter
from weather_units.choices import combined, unit_named
from weather_wire import query as wire
from weather_wire.profiles import UnitChoice
from weather_wire.query import Query
from weather_wire.questions import Period, Place

NORMAL = "normal"
BEST_HOURS = 2
LONGEST = timedelta(days=367)
_SEARCHES = {"next": "next 16 days", "last": "past 30 days", "best": "next 7 days"}
_NEEDS_CONDITIONS = ("whether", "next", "last", "which", "count")


def completed(query: Query) -> Query:
    """Fills in the query's defaults. Raises ToolError for fields that cannot go together."""
    ask = (
        "tell"
        if is_only_extras(query)
        else "whether"
        if query.ask == "tell" and query.conditions
        else query.ask
    )
    if ask in _NEEDS_CONDITIONS and not query.conditions:
        raise ToolError(f'`ask` "{ask}" needs `conditions`.')
    if ask == "compare" and query.conditions:
        raise ToolError('`ask` "compare" takes no `conditions`.')
    than = NORMAL if (query.than or "").lower() == NORMAL else query.than
    if than not in (None, NORMAL) and ask != "compare":
        raise ToolError('Another time in `than` needs `ask` "compare".')
    is_ranked = ask == "compare" and not than and len(query.stops) > 2
    changes = (
        {"ask": "lowest" if query.direction == "less" else "highest", "by": "place"} if is_ranked else {}
    )
    query = query.model_copy(update={"ask": ask, "than": than, "past": query.past or ask == "last"} | changes)
    is_now = query.when is not None and parse_when(query.when) is NOW
    is_a_search = ask in _SEARCHES and (ask, query.by) != ("best", "place")
    if query.when is None or (is_now and (is_a_search or than == NORMAL or query.by == "quarter_hour")):
        return query.model_copy(update={"when": _usual_period(query)})
    return query


def is_only_extras(query: Query) -> bool:
    """Whether it can be answered with no weather at all."""
    return bool(query.measures) and {*query.measures} <= {"sun", "moon", "tides"} and not query.conditions


def first_measure(query: Query) -> str:
    """The measure that is totalled, ranked or compared."""
    default = "rain" if query.ask == "total" else "temperature"
    return next((name for name in query.measures if name in MEASURES), default)


def _usual_period(query: Query) -> str:
    is_of_a_day = query.by or query.times or query.daylight or query.than == NORMAL or query.past
    is_of_a_moment = MEASURES[first_measure(query)].over_time != "total" and not {*query.measures} - {
        *MEASURES
    }
    if query.by == "month" or (query.than == NORMAL and query.ask in ("next", "last")):
        return "last year" if query.past and not query.than else "this year"
    if query.by == "quarter_hour":
        return "next 2 hours"
    if query.ask in _SEARCHES:
        return _SEARCHES[query.ask]
    is_of_one_day = query.ask in ("tell", "compare", "whether", "total", "average") or (
        query.ask in ("highest", "lowest", "which") and query.by in ("hour", "place")
    )
    if query.weekdays or not is_of_one_day or (query.by == "day" and query.ask == "tell"):
        return "past 7 days" if query.past else "next 7 days"
    return "now" if query.ask in ("tell", "compare") and is_of_a_moment and not is_of_a_day else "today"


def plan_stops(context: CallContext, query: Query, from_today: bool = False) -> list[Stop]:
    """A stop with no hours to tell of is left out, with the reason added to `context.problems`."""
    stops = []
    for place, asked in _places(context, query):
        try:
            stops.append(_plan(context, query, place, asked, from_today))
        except Unanswerable as problem:
            context.problems.append(problem)
    return stops


def _places(context: CallContext, query: Query) -> Iterator[tuple[Place, wire.Stop]]:
    seen = set()
    for stop in query.stops or [wire.Stop()]:
        for place in context.places_of.get(stop.place, ()):
            if (key := (place.label, stop.when, stop.elevation_m)) not in seen:
                seen.add(key)
                yield place, stop


def _plan(context: CallContext, query: Query, place: Place, asked: wire.Stop, from_today: bool) -> Stop:
    formatter = in_units_of_limits(context.formatter(place), query)
    try:
        tests = tests_of(query, formatter.unit_table)
    except WrongUnit as error:
        raise ToolError(str(error)) from None
    is_best = query.ask == "best" and not has_durations(query) and query.by in (None, "hour")
    window = Window(tests, BEST_HOURS if is_best else query.hours, query.any_condition)
    looks_back = query.past and (query.than != NORMAL or query.ask == "compare")
    periods = context.periods(place, asked.when or query.when or "today", looks_back)
    if periods[-1].end - periods[0].start > LONGEST:
        raise Unanswerable(formatter.say("time.too_long"))
    if periods[-1].end - periods[0].start == HOUR:  # A single moment is taken as the start of the window.
        periods = [period(periods[0].start, periods[0].start + window.length * HOUR, formatter.zone)]
    is_past = periods[-1].end <= formatter.now or (query.past and periods[0].start < formatter.now)
    if query.ask == "compare" and periods == [_today(formatter)]:
        is_past = False  # The other day is whole, so today must be whole too.
    if query.than != NORMAL or query.ask == "compare":
        periods = (
            _past_part(periods, query, formatter)
            if is_past
            else _coming_part(periods, query, tests, formatter, from_today)
        )
    if not (parts := selected(periods, query, formatter.zone)):
        raise Unanswerable(formatter.say("query.no_hours", when=formatter.span(periods)))
    counts_elapsed = is_past or _counts_elapsed(query, parts, formatter)
    elevation_m = place.summit_m if asked.elevation_m is None else asked.elevation_m
    return Stop(place, elevation_m, formatter, query, tests, window, periods, parts, is_past, counts_elapsed)


def in_units_of_limits(formatter: Formatter, query: Query) -> Formatter:
    """Someone who gives a limit in knots wants the wind in knots, unless they say otherwise."""
    if not (
        limits := [each for each in query.conditions if each.measure and each.unit and not each.restated]
    ):
        return formatter
    named = query.units if isinstance(query.units, UnitChoice) else combined(query.units)
    taken = {"temperature": named.temperature, "speed": named.wind, "rain": named.rain}
    # A bare limit beside it is then in the same unit, as in "wind under 10 and gusts under 15 knots".
    units = {
        quantity: unit
        for each in limits
        if not taken.get(quantity := MEASURES[each.measure or ""].quantity)
        and (unit := unit_named(each.unit or "", quantity))
    }
    return replace(formatter, other_units=tuple(units.items()))


def _midnight(formatter: Formatter) -> datetime:
    return start_of_day(formatter.now.date(), formatter.zone)


def _today(formatter: Formatter) -> Period:
    return clock_period(formatter.now.date(), formatter.now.date(), Hours(0, 24), formatter.zone)


def _past_part(periods: list[Period], query: Query, formatter: Formatter) -> list[Period]:
    goes_by_days = query.ask == "degree_days" or (
        query.ask == "compare" and periods[-1].end >= _today(formatter).end
    )
    is_of_whole_days = goes_by_days and periods[0].start < _midnight(formatter)
    end = _midnight(formatter) if is_of_whole_days else NOW(formatter.now)[0].end
    # "When did it last rain?" includes today, although "the past 30 days" does not.
    if (
        query.ask == "last"
        and periods[-1].end == _midnight(formatter)
        and periods[-1].end - periods[-1].start > 26 * HOUR
    ):
        periods = [*periods[:-1], Period(start=periods[-1].start, end=end)]
    return [Period(start=each.start, end=min(each.end, end)) for each in periods if each.start < end]


def _coming_part(
    periods: list[Period], query: Query, tests: list[Test], formatter: Formatter, from_today: bool
) -> list[Period]:
    """A question about what will happen leaves out the days that are over. A total keeps them."""
    is_of_totals = (
        query.ask == "whether" and not has_durations(query) and all(each.is_total for each in tests)
    )
    if not from_today and (
        is_of_totals or query.by == "month" or query.ask not in ("whether", "next", "best")
    ):
        return periods
    midnight = _midnight(formatter)
    # A night that is under way keeps its evening.
    return [
        each
        if each.start >= midnight or each.end - each.start <= LONGEST_NIGHT
        else Period(start=midnight, end=each.end)
        for each in periods
        if each.end > midnight
    ]


def _counts_elapsed(query: Query, parts: list[Period], formatter: Formatter) -> bool:
    began_before_today = (
        parts[0].start < _midnight(formatter) and parts[-1].end - parts[0].start > LONGEST_NIGHT
    )
    is_of_highs_and_lows = (
        query.ask in ("highest", "lowest", "average")
        and MEASURES[first_measure(query)].quantity == "temperature"
        and is_whole_day(parts[0])
    )
    # What is left of today would always have the least sun, so a day that is under way is ranked whole.
    ranks_days = query.by in ("day", "night") or (
        query.by is None and MEASURES[first_measure(query)].over_time == "total" and len(query.stops) < 2
    )
    is_ranked_whole = (
        query.ask in ("highest", "lowest") and ranks_days and len(parts) > 1 and formatter.now < parts[0].end
    )
    return (
        began_before_today
        or is_of_highs_and_lows
        or is_ranked_whole
        or query.ask in ("compare", "degree_days")
    )


def with_room_for_window(asked: Query, stops: Sequence[Stop]) -> Query | None:
    """A wider query, if no period was given and the default one is too short for the hours in a row."""
    query, window = stops[0].query, stops[0].window
    has_a_period = asked.when is not None or any(each.when for each in asked.stops)
    if has_a_period or query.ask != "whether" or not has_durations(query):
        return None
    if all(_hours_open(each) >= window.length for each in stops):
        return None
    wider = {"when": f"past {window.reach} hours"} if query.past else {"ask": "next"}
    return completed(asked.model_copy(update=wider))


def _hours_open(stop: Stop) -> float:
    since = stop.parts[0].start if stop.counts_elapsed else stop.formatter.now
    return sum((each.end - max(each.start, since)) / HOUR for each in stop.parts if each.end > since)
