"""Gets the weather of an inquiry's places, with their warnings fetched side by side."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from weather_common.when import NOW
from weather_common.when.hours import Hours
from weather_common.when.phrases import clock_period
from weather_tools.alerts.checking import Pending
from weather_tools.fetching.errors import SourceError
from weather_tools.figures import alert_figures
from weather_tools.inquiry import Inquiry, NothingToFetch
from weather_tools.side_by_side import side_by_side
from weather_tools.sources.chain import Gathered
from weather_tools.sources.open_meteo.forecast import FIRST_DAY, FORECAST_DAYS
from weather_tools.weather.needs import Ahead, Current, Need
from weather_tools.weather.outlooks import last_day, outlook_for
from weather_tools.weather.readings import Forecast, Outlook, Reading
from weather_tools.wording.alerts import describe_briefly
from weather_wire.questions import Period, Place

ALERT_WAIT_SECONDS = 1.8
LONGEST_PAST = timedelta(days=367)


class Stretch(NamedTuple):
    """The weather of one place, for the periods asked about."""

    forecast: Forecast
    periods: list[Period]
    is_past: bool
    days_beyond: int = 0
    """How many more days were asked about than the forecast reaches."""

    def outlooks(self, periods: list[Period], now: datetime) -> dict[Period, Outlook]:
        if not self.is_past:
            return {each: outlook_for(self.forecast, each, now.timestamp()) for each in periods}
        # Recent days still carry the chance that was forecast for them, but what counts is what fell.
        return {
            each: outlook_for(self.forecast, each)._replace(precipitation_chance_percent=None)
            for each in periods
        }


def current_weather(inquiry: Inquiry, fields: tuple[str, ...]) -> dict[Place, Reading]:
    periods = {place: NOW(inquiry.voice(place).now) for place in inquiry.places}
    found = _from_the_sources(inquiry, dict.fromkeys(periods, Current(inquiry.now, fields)), periods)
    return {place: forecast.current for place, forecast in found.items() if forecast.current}


def weather_for(
    inquiry: Inquiry, when: str, fields: tuple[str, ...] = (), looking_back: bool = False
) -> dict[Place, Stretch]:
    """The forecast or the past, whichever the words turn out to mean at each place."""
    past, ahead, beyond = {}, {}, {}
    for place in inquiry.places:
        periods, now = inquiry.periods(place, when, looking_back), inquiry.voice(place).now
        try:
            if periods[-1].end <= now or (looking_back and periods[0].start < now):
                past[place] = _recorded_part(inquiry, place, periods)
            else:
                ahead[place] = within_reach(inquiry, place, periods, FORECAST_DAYS)
                beyond[place] = _days_after(ahead[place][-1].end, periods)
        except NothingToFetch as problem:
            inquiry.problems.append(problem)
    needs = {
        place: Ahead(each, inquiry.voice(place).now.timestamp(), fields) for place, each in ahead.items()
    }
    found = {
        place: Stretch(each, ahead[place], False, beyond[place])
        for place, each in _from_the_sources(inquiry, needs, ahead).items()
    }
    records = side_by_side(
        lambda place: _dated(inquiry, place, past[place], Ahead(past[place], 0)), list(past)
    )
    for place, gathered in zip(past, records, strict=True):
        if _is_usable(inquiry, place, gathered):
            found[place] = Stretch(gathered.forecast, past[place], True)
    return {place: found[place] for place in inquiry.places if place in found}


def within_reach(inquiry: Inquiry, place: Place, periods: list[Period], days: int) -> list[Period]:
    """What is left of the periods from today up to the last day that is forecast."""
    voice = inquiry.voice(place)
    today = voice.now.date()
    reach = clock_period(today, today + timedelta(days=days - 1), Hours(0, 24), voice.zone)
    coming = [each for each in periods if each.end > reach.start]
    if not coming:
        raise NothingToFetch(voice.say("time.past", when=voice.period(periods[0])))
    if coming[0].start >= reach.end:
        raise NothingToFetch(voice.say("time.too_far", when=voice.period(coming[0]), days=days))
    if coming[-1].end > reach.end:
        inquiry.notes.append(voice.say("time.cut_short", last=voice.day(last_day(reach, voice.zone))))
    # A night that is under way keeps its evening.
    earliest = coming[0].start if coming[0].end - coming[0].start <= timedelta(hours=13) else reach.start
    return [
        Period(start=max(each.start, earliest), end=min(each.end, reach.end))
        for each in coming
        if each.start < reach.end
    ]


def _days_after(end: datetime, periods: list[Period]) -> int:
    left = (each.end - max(each.start, end) for each in periods if each.end > end)
    return sum(max(1, round(each / timedelta(days=1))) for each in left)


def _recorded_part(inquiry: Inquiry, place: Place, periods: list[Period]) -> list[Period]:
    voice = inquiry.voice(place)
    if periods[0].start.date() < FIRST_DAY:
        raise NothingToFetch(voice.say("time.too_early", year=FIRST_DAY.year))
    if periods[-1].end - periods[0].start > LONGEST_PAST:
        raise NothingToFetch(voice.say("time.too_long"))
    end = NOW(voice.now)[0].end
    return [Period(start=each.start, end=min(each.end, end)) for each in periods if each.start < end]


def _from_the_sources(
    inquiry: Inquiry, needs: Mapping[Place, Need], periods: Mapping[Place, list[Period]]
) -> dict[Place, Forecast]:
    pending = inquiry.world.alerts.start(list(needs), inquiry.now)
    found = {}
    for place, gathered in inquiry.world.sources.gather(needs).items():
        if inquiry.is_off_the_clock and not (gathered.used and needs[place].is_timely(gathered.forecast)):
            dated = _dated(inquiry, place, periods[place], needs[place])
            gathered = dated if dated.used else gathered
        if _is_usable(inquiry, place, gathered):
            found[place] = gathered.forecast
    add_warnings(inquiry, pending, periods)
    return found


def _dated(inquiry: Inquiry, place: Place, periods: list[Period], need: Need) -> Gathered:
    world, zone, gathered = inquiry.world, inquiry.voice(place).zone, Gathered()
    days = (
        periods[0].start.date(),
        last_day(periods[-1], zone),
        datetime.fromtimestamp(world.clock(), UTC).date(),
    )
    try:
        gathered.add(world.open_meteo.dated(world.upstream, place, *days), need, world.open_meteo)
    except SourceError as error:
        gathered.errors.append(error)
    return gathered


def _is_usable(inquiry: Inquiry, place: Place, gathered: Gathered) -> bool:
    if not gathered.used:
        inquiry.failed(place, gathered.errors)
    for fetched in gathered.used:
        inquiry.use(fetched)
    if gathered.used:
        note_wrong_settings(inquiry, gathered.errors)
    if gathered.used and gathered.is_from_earlier:
        voice, fetched_at = inquiry.voice(place), min(each.source.fetched_at for each in gathered.used)
        age = voice.duration(inquiry.world.clock() - fetched_at.timestamp())
        inquiry.notes.append(voice.say("source.from_earlier", place=place.name, age=age))
    return bool(gathered.used)


def note_wrong_settings(inquiry: Inquiry, errors: list[SourceError]) -> None:
    """An outage passes, but a wrong key would change the source for good with nobody knowing."""
    for error in (each for each in errors if each.is_of_settings):
        reason = inquiry.language.say(f"source.{error.fault}", name=error.service.name)
        inquiry.notes.append(inquiry.language.say("source.replaced", reason=reason))


def add_warnings(inquiry: Inquiry, pending: Pending, periods: Mapping[Place, list[Period]]) -> None:
    unchecked = []
    for place, everything in pending.within(ALERT_WAIT_SECONDS).items():
        checked, voice = everything.during(periods[place]), inquiry.voice(place)
        inquiry.leads += describe_briefly(voice, place, checked.alerts)
        inquiry.extra_data.setdefault(place, {}).update(alert_figures(checked, voice.zone))
        if checked.alerts and checked.fetched:
            inquiry.use(checked.fetched)
        if checked.status == "could_not_check":
            unchecked.append(place.area.name if place.area else place.name)
    if unchecked:
        inquiry.notes.append(
            inquiry.language.say("alerts.not_checked", places=inquiry.language.listed(unchecked))
        )
