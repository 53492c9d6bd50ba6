"""Finding a time: when something next happens, and when is best for being out."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from typing import Annotated

from pydantic import Field

from durable_agent import ToolError, tool
from weather_common.when.phrases import period
from weather_tools.arguments import Asks, InUnits, Limit, Places, Shows, Topic, WhenWords, in_metric
from weather_tools.figures import outlook_figures
from weather_tools.gathering import Stretch, weather_for
from weather_tools.inquiry import Inquiry, Report
from weather_tools.weather.checks import CHECKS, Check
from weather_tools.weather.outlooks import outlook_of, summarise
from weather_tools.weather.readings import HOUR, Reading, from_this_hour
from weather_tools.weather.spells import best_window, spells
from weather_tools.weather.sun import is_daylight
from weather_tools.wording.descriptions import describe_outlook
from weather_tools.wording.voice import Voice
from weather_tools.world import World
from weather_wire.questions import Place
from weather_wire.tools import Call, ToolResult
from weather_wire.watches import MeasureName

Bound = Annotated[float | None, Field(allow_inf_nan=False, description="In `units`")]


@tool(reads_only=True)
def find_next(
    world: World,
    call: Call,
    places: Places = (),
    check: Asks = None,
    measure: Shows = None,
    above: Limit = None,
    below: Limit = None,
    when: WhenWords = "next 16 days",
    units: InUnits = None,
) -> ToolResult:
    """When `check` next holds, or `measure` next passes a limit. For "when will it stop", check dry."""
    inquiry = Inquiry(world, call, places, units)
    topic = Topic.of(inquiry.units, check, measure, above, below)
    if not (test := topic.check):
        raise ToolError("Give `check`, or `above` or `below`.")
    reports = []
    for place, stretch in weather_for(inquiry, when, topic.fields).items():
        voice = inquiry.voice(place)

        hours = list(_hours_left(stretch, voice))
        what = _what(voice, topic, check, above, below)
        spell = next(spells(hours, partial(_holds, test, place if check == "sunny" else None)), None)
        if spell:
            reports.append(
                _spell(voice, place, stretch, spell, voice.say("next.found", what=what), topic.measure)
            )
        else:
            # Only as far as there are figures: no data is not good news.
            last = next((hour for hour in reversed(hours) if test.on(outlook_of(hour)) is not None), None)
            until = voice.moment(last.at + HOUR) if last else ""
            text = voice.say("next.none", what=what, until=until) if last else voice.say("cannot_tell")
            reports.append(Report(place, f"{place.label}: {text}", stretch.periods))
    return inquiry.result(reports)


@tool(reads_only=True)
def find_window(
    world: World,
    call: Call,
    places: Places = (),
    hours: Annotated[int, Field(ge=1, le=24)] = 2,
    when: WhenWords = "next 3 days",
    dry: bool = True,
    daylight: bool = True,
    min_temperature: Bound = None,
    max_temperature: Bound = None,
    max_wind: Bound = None,
    units: InUnits = None,
) -> ToolResult:
    """The best run of `hours` hours for an activity, within the given limits."""
    inquiry = Inquiry(world, call, places, units)
    lowest, highest = (
        in_metric(each, "temperature", inquiry.units) for each in (min_temperature, max_temperature)
    )
    windiest = in_metric(max_wind, "wind", inquiry.units)

    def suits(hour: Reading) -> bool | None:
        if hour.temperature_c is None or (windiest is not None and hour.wind_kmh is None):
            return None
        is_too_cold = lowest is not None and hour.temperature_c < lowest
        is_too_hot = highest is not None and hour.temperature_c > highest
        is_too_windy = windiest is not None and (hour.wind_kmh or 0) > windiest
        return not (is_too_cold or is_too_hot or is_too_windy) and (
            not dry or CHECKS["dry"].on(outlook_of(hour))
        )

    reports = []
    for place, stretch in weather_for(inquiry, when, ("wind_kmh",)).items():
        voice = inquiry.voice(place)
        left = [hour for hour in _hours_left(stretch, voice) if hour.at >= voice.now.timestamp() - HOUR / 4]
        usable = [hour for hour in left if not daylight or is_daylight(place, hour.at + HOUR / 2)]
        if window := best_window(list(spells(usable, suits)), hours):
            reports.append(_spell(voice, place, stretch, window, voice.say("window.found"), "wind"))
            reports[-1].verdict = True
        else:
            is_sure = all(each.is_complete for each in stretch.outlooks(stretch.periods, voice.now).values())
            is_sure &= None not in map(suits, usable)
            text = voice.say("window.none", hours=hours, when=voice.span(stretch.periods))
            text = text if is_sure else f"{text} {voice.say('weather.partial')}"
            verdict = False if is_sure and not stretch.days_beyond else None
            reports.append(Report(place, f"{place.label}: {text}", stretch.periods, verdict=verdict))
    return inquiry.result(reports)


def _holds(test: Check, in_daylight_at: Place | None, hour: Reading) -> bool | None:
    return test.on(outlook_of(hour)) and (
        not in_daylight_at or is_daylight(in_daylight_at, hour.at + HOUR / 2)
    )


def _hours_left(stretch: Stretch, voice: Voice) -> Iterator[Reading]:
    since = 0 if stretch.is_past else from_this_hour(voice.now.timestamp())
    for each in stretch.periods:
        yield from stretch.forecast.hours_between(max(each.start.timestamp(), since), each.end.timestamp())


def _what(voice: Voice, topic: Topic, check: str | None, above: float | None, below: float | None) -> str:
    limits = voice.limits(topic.measure or "temperature", above, below)
    return voice.language.listed(limits) or voice.say(f"next.checks.{check}")


def _spell(
    voice: Voice,
    place: Place,
    stretch: Stretch,
    hours: list[Reading],
    heading: str,
    measure: MeasureName | None,
) -> Report:
    start, end = (datetime.fromtimestamp(each, UTC) for each in (hours[0].at, hours[-1].at + HOUR))
    found, outlook = period(start, end, voice.zone), summarise(hours)
    # Where the forecast ends, the spell need not.
    is_open = not stretch.forecast.hours_between(end.timestamp(), end.timestamp() + HOUR) and len(hours) > 24
    when = voice.say("watch.from_on", time=voice.moment(hours[0].at)) if is_open else voice.period(found)
    text = f"{place.label}, {heading} {when}: {describe_outlook(voice, outlook, found, measure)}"
    return Report(place, text, stretch.periods, {"found": outlook_figures(outlook, found, voice.zone)})
