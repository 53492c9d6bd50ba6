"""The one way to get weather: hourly values of any measures, for any stops, past or to come."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

from weather_tools.fetching.endpoint import Fetched, Fetcher
from weather_tools.fetching.errors import SourceError
from weather_tools.hourly.plan import Plan, Wanted
from weather_tools.hourly.reach import check_dates, describe_heights, describe_reach, reach_of
from weather_tools.hourly.remarks import add_warnings, note_wrong_settings
from weather_tools.hourly.series import COMMON, Hourly, Series
from weather_tools.inquiry import Inquiry, NothingToFetch
from weather_tools.side_by_side import few_at_a_time
from weather_tools.sources.chain import Gathered
from weather_tools.sources.open_meteo.access import REQUESTS_AT_ONCE
from weather_tools.sources.open_meteo.hours import Request
from weather_tools.weather.needs import Ahead, Current, Need
from weather_tools.weather.readings import Forecast
from weather_wire.questions import Period, Place


@dataclass
class _Stop:
    """One stop, while its weather is being fetched."""

    plan: Plan
    hourly: Hourly
    used: list[Fetched[object]] = field(default_factory=list)
    errors: list[SourceError] = field(default_factory=list)
    is_from_earlier: bool = False


def hourly_weather(
    inquiry: Inquiry,
    wanted: Sequence[Wanted],
    measures: Collection[str],
    *,
    optional: Collection[str] = (),
    wind_height_m: float | None = None,
    current: bool = False,
    looking_back: bool = False,
    warnings: bool = True,
) -> list[Hourly | None]:
    """One result for each stop, or None, with the reason added to `inquiry.problems`.

    Sources are credited, and the inquiry's notes say what is beyond the forecast and which heights were used.
    Those of the measures that are `optional` are not worth asking a second source for.
    With `current`, the hour under way holds the latest reading. With `looking_back`, a period that is under
    way is read from the records and not from the forecast.
    """
    plans = (
        Plan(each, measures, inquiry.voice(each.place).now, wind_height_m, looking_back and not current)
        for each in wanted
    )
    stops = [_begin(inquiry, plan) for plan in plans]
    valid = [stop for stop in stops if stop]
    coming = _coming_periods([stop for stop in valid if warnings and stop.plan.is_forecast])
    pending = inquiry.world.alerts.start(list(coming), inquiry.now)
    _from_the_chain(inquiry, [stop for stop in valid if stop.plan.common], current, optional)
    _from_open_meteo(inquiry, valid)
    results = [_finish(inquiry, stop) if stop else None for stop in stops]
    add_warnings(inquiry, pending, coming)
    return results


def _begin(inquiry: Inquiry, plan: Plan) -> _Stop | None:
    place, periods, elevation_m = plan.wanted
    try:
        check_dates(plan, inquiry.voice(place))
    except NothingToFetch as problem:
        inquiry.problems.append(problem)
        return None
    hourly = Hourly(place, periods, plan.now.timestamp(), local_names=plan.local_names)
    hourly.elevation_m, hourly.wind_level_m = elevation_m, plan.wind_level_m
    return _Stop(plan, hourly)


def _coming_periods(stops: Sequence[_Stop]) -> dict[Place, list[Period]]:
    """By place, since an itinerary can come back to one."""
    periods = defaultdict[Place, list[Period]](list)
    for stop in stops:
        periods[stop.hourly.place] += stop.hourly.periods
    return {place: sorted(each, key=lambda period: period.start) for place, each in periods.items()}


def _from_the_chain(
    inquiry: Inquiry, stops: Sequence[_Stop], current: bool, optional: Collection[str]
) -> None:
    periods = _coming_periods(stops)
    needs = {
        stop.hourly.place: _need(stop.plan, inquiry.now, periods[stop.hourly.place], current, optional)
        for stop in stops
    }
    found = inquiry.world.sources.gather(needs)
    for stop in stops:
        gathered, need = found[stop.hourly.place], needs[stop.hourly.place]
        if gathered.used and (need.is_timely(gathered.forecast) or not inquiry.is_off_the_clock):
            _take(stop, gathered)
            note_wrong_settings(inquiry, gathered.errors)
        else:
            stop.errors += gathered.errors


def _need(plan: Plan, now: float, periods: list[Period], current: bool, optional: Collection[str]) -> Need:
    # Rain can be told from snow without an amount of snow. No station measures a chance, or new snow.
    spared = {
        "hail",
        *optional,
        *({"snow"} - set(plan.measures)),
        *(["rain_chance", "snow"] if current else []),
    }
    fields = tuple(COMMON[name] for name in plan.common if name not in spared)
    if current:
        return Current(now, fields)
    return Ahead([each for each in periods if each.end > plan.now], plan.now.timestamp(), fields)


def _take(stop: _Stop, gathered: Gathered) -> None:
    forecast, hourly = gathered.forecast, stop.hourly
    if forecast.current and not forecast.hours:
        hourly.observed_at = forecast.current.at
        this_hour = forecast.current._replace(at=hourly.hour_of(hourly.now))
        hourly.forecast.append(Series.of(Forecast(hours=[this_hour])))
    else:
        hourly.forecast.append(Series.of(forecast))
        hourly.days, hourly.from_chain = forecast.days, forecast
    stop.used += gathered.used
    stop.is_from_earlier |= gathered.is_from_earlier


class _Asker(NamedTuple):
    stop: _Stop
    layers: list[Series]
    """Where the reply goes: among the stop's records, or its forecasts."""


def _from_open_meteo(inquiry: Inquiry, stops: Sequence[_Stop]) -> None:
    askers = defaultdict[Request, list[_Asker]](list)
    for stop in stops:
        for request, layers in _requests(stop, inquiry.is_off_the_clock):
            askers[request].append(_Asker(stop, layers))
    batches = [
        (request, each[first : first + request.most_places])
        for request, each in askers.items()
        for first in range(0, len(each), request.most_places)
    ]
    outcomes = few_at_a_time(lambda batch: _fetch(inquiry, *batch), batches, REQUESTS_AT_ONCE)
    for (_, batch), (replies, error) in zip(batches, outcomes, strict=True):
        for (stop, layers), fetched in zip_longest(batch, replies):
            if fetched:
                layers.append(fetched.value)
                stop.used.append(fetched)
                stop.is_from_earlier |= error is not None
            elif error:
                stop.errors.append(error)


def _requests(stop: _Stop, is_off_the_clock: bool) -> Iterator[tuple[Request, list[Series]]]:
    plan, hourly = stop.plan, stop.hourly
    yield from ((each, hourly.recorded) for each in plan.record_requests())
    yield from ((each, hourly.forecast) for each in plan.forecast_requests(by_date=is_off_the_clock))
    # The chain has only the forecast as of now, which may not cover a question that is dated otherwise.
    if is_off_the_clock and plan.common and not stop.used:
        yield from ((each, hourly.forecast) for each in plan.requests(sorted(COMMON), plan.coming_dates))


def _fetch(
    inquiry: Inquiry, request: Request, batch: list[_Asker]
) -> tuple[list[Fetched[Series]], SourceError | None]:
    """If the service fails, its replies of the last few hours stand in."""
    world, places = inquiry.world, [each.stop.hourly.place for each in batch]
    today = datetime.fromtimestamp(world.clock(), UTC).date()
    fetch = partial(world.open_meteo_hours.fetch, request=request, places=places, today=today)
    failure = None
    fetchers: tuple[Fetcher, ...] = (world.upstream, world.upstream.recent)
    for fetcher in fetchers:
        try:
            return fetch(fetcher), failure
        except SourceError as error:
            failure = failure or error
    return [], failure


def _finish(inquiry: Inquiry, stop: _Stop) -> Hourly | None:
    plan, hourly, voice = stop.plan, stop.hourly, inquiry.voice(stop.hourly.place)
    if not stop.used and (stop.errors or plan.common):
        inquiry.failed(hourly.place, stop.errors)
        return None
    hourly.reach = reach_of(plan, hourly)
    try:
        hourly.beyond = describe_reach(plan, hourly, voice)
    except NothingToFetch as problem:
        inquiry.problems.append(problem)
        return None
    inquiry.notes += [*hourly.beyond, *describe_heights(plan, voice)]
    for fetched in stop.used:
        inquiry.use(fetched)
    hourly.sources, hourly.is_from_earlier = [each.source for each in stop.used], stop.is_from_earlier
    if stop.errors:
        inquiry.failed(hourly.place, stop.errors, "source.partly_failed")
    if stop.is_from_earlier:
        fetched_at = min(each.source.fetched_at for each in stop.used)
        age = voice.duration(inquiry.world.clock() - fetched_at.timestamp())
        inquiry.notes.append(voice.say("source.from_earlier", place=hourly.place.name, age=age))
    return hourly
