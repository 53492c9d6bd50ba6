"""How far each measure is known, and the sentences that say what lies beyond."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from weather_tools.hourly.measures import MEASURES, WIND_LEVELS_M, Api, fetched_for
from weather_tools.hourly.plan import Plan
from weather_tools.hourly.series import Hourly
from weather_tools.inquiry import NothingToFetch
from weather_tools.sources.open_meteo.hours import APIS
from weather_tools.weather.readings import HOUR
from weather_tools.wording.voice import Voice

LONGEST_PAST = timedelta(days=367)


def check_dates(plan: Plan, voice: Voice) -> None:
    first_day = min((APIS[MEASURES[name].api].first_day for name in plan.names), default=plan.start.date())
    if plan.start.date() < first_day:
        raise NothingToFetch(voice.say("time.too_early", year=first_day.year))
    if min(plan.end, plan.now) - plan.start > LONGEST_PAST:
        raise NothingToFetch(voice.say("time.too_long"))


def reach_of(plan: Plan, hourly: Hourly) -> dict[str, float]:
    """Where a measure's values end. If there are none at all, where they usually would."""

    def end_of(name: str) -> float:
        known = max((each.end_of(name) for each in hourly.forecast), default=0)
        is_known = known > hourly.now and hourly.observed_at is None
        return known if is_known else plan.midnight(MEASURES[name].days).timestamp()

    ends = {name: end_of(name) for name in plan.names}
    return {
        name: min(ends[each] for each in fetched_for([plan.local_names.get(name, name)]))
        for name in plan.measures
    }


def describe_reach(plan: Plan, hourly: Hourly, voice: Voice) -> list[str]:
    """Says where each kind of forecast ends, if that is too soon. Raises if none reaches the time at all."""
    ends: dict[Api, float] = {}
    for name, end in hourly.reach.items():
        ends[MEASURES[name].api] = max(end, ends.get(MEASURES[name].api, end))
    if "forecast" in ends and (days := [day for day, each in hourly.days.items() if not each.is_empty]):
        ends["forecast"] = max(
            ends["forecast"], plan.midnight((max(days) - plan.now.date()).days + 1).timestamp()
        )
    # An amount is not known for a reply's very last hour, which is not worth a remark.
    short = {api: end for api, end in ends.items() if plan.has_future and end + HOUR < plan.end.timestamp()}
    sentences = [_describe_end(plan, voice, api, end) for api, end in short.items()]
    if ends and max(ends.values()) <= plan.start.timestamp():
        raise NothingToFetch(" ".join(sentences or [_describe_end(plan, voice, *ends.popitem())]))
    return sentences


def _describe_end(plan: Plan, voice: Voice, api: Api, end: float) -> str:
    last = datetime.fromtimestamp(end - 2 * HOUR, voice.zone).date()
    section = "time" if api == "forecast" else f"reach.{api}"
    if end > plan.start.timestamp():
        return voice.say(f"{section}.cut_short", last=voice.day(last))
    when, days = voice.period(plan.wanted.periods[0]), (last - plan.now.date()).days + 1
    return voice.say(f"{section}.too_far", when=when, days=days)


def describe_heights(plan: Plan, voice: Voice) -> Iterator[str]:
    if (elevation := plan.wanted.elevation_m) is not None:
        height = voice.figure(elevation, "altitude")
        yield voice.say("reach.elevation", place=plan.wanted.place.name, height=height)
    if plan.wind_height_m is not None:
        level, asked, lowest = (
            voice.figure(each, "altitude")
            for each in (plan.wind_level_m, plan.wind_height_m, WIND_LEVELS_M[0])
        )
        kind = "exact" if level == asked else "above" if plan.wind_level_m > plan.wind_height_m else "below"
        yield voice.say(f"reach.wind_level.{kind}", level=level, asked=asked)
        if "gusts" in plan.measures and level != lowest:
            yield voice.say("reach.gusts_estimated", level=lowest)
