"""Whether one time or place is warmer, wetter or windier than another."""

from collections.abc import Iterator
from statistics import fmean
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from durable_agent import ToolError, tool
from weather_common.when.hours import Hours
from weather_common.when.phrases import clock_period
from weather_tools.arguments import InUnits, Places, WhenWords
from weather_tools.gathering import LONGEST_PAST, Stretch, weather_for
from weather_tools.hourly.normals import normals_for
from weather_tools.inquiry import Inquiry, Report
from weather_tools.sources.open_meteo.forecast import FORECAST_DAYS
from weather_tools.sources.open_meteo.normals import NORMAL_YEARS
from weather_tools.weather.measures import MEASURES
from weather_tools.weather.outlooks import last_day, outlook_for
from weather_tools.weather.readings import Outlook
from weather_tools.weather.timetable import days_of
from weather_tools.wording.spans import describe_span
from weather_tools.world import World
from weather_wire.questions import Period, Place
from weather_wire.tools import Call, ToolResult
from weather_wire.watches import MeasureName

Comparative = Literal["warmer", "colder", "wetter", "drier", "windier", "calmer", "sunnier"]
# The measure, and whether more of it makes the word true.
_MEANING: dict[Comparative, tuple[MeasureName, bool]] = {
    "warmer": ("temperature", True),
    "colder": ("temperature", False),
    "wetter": ("rain", True),
    "drier": ("rain", False),
    "windier": ("wind", True),
    "calmer": ("wind", False),
    "sunnier": ("cloud", False),
}
NORMAL = "normal"


class _Side(NamedTuple):
    place: Place
    label: str
    periods: list[Period]
    days: list[Outlook]
    days_beyond: int = 0


@tool(reads_only=True)
def compare_weather(
    world: World,
    call: Call,
    is_it: Comparative | None = None,
    places: Places = (),
    when: WhenWords = "today",
    than: Annotated[
        str | None, Field(description='Another time, or "normal". Leave out for two places')
    ] = None,
    units: InUnits = None,
) -> ToolResult:
    """Is it warmer (and so on) `when` than at another time, past or to come, than is normal for the dates,
    or in the first of two places than in the second? Gives the verdict and both sets of figures."""
    inquiry = Inquiry(world, call, places, units)
    fields = (*MEASURES[_MEANING[is_it or "warmer"][0]].reading_fields, "precipitation_mm")
    if than is None and len(inquiry.places) + len(inquiry.problems) != 2:
        raise ToolError(inquiry.language.say("compare.needs_two"))
    if than and than.lower() == NORMAL and not is_it and (far := _beyond_the_forecast(inquiry, when)):
        return inquiry.result([_typical(inquiry, *pair) for pair in _with_normals(inquiry, far)])
    sides = list(_sides(inquiry, weather_for(inquiry, when, fields)))
    if than is None:
        pairs = [(sides[0], sides[1])] if len(sides) == 2 else []
    elif than.lower() == NORMAL:
        pairs = list(_with_normals(inquiry, sides))
    else:
        others = _sides(inquiry, weather_for(inquiry, than, fields))
        pairs = [(side, other) for other in others for side in sides if side.place == other.place]
    reports = [_report(inquiry, is_it, *pair) for pair in pairs]
    result = inquiry.result(reports, wants_verdict=is_it is not None)
    result.places = list(dict.fromkeys(side.place for pair in pairs for side in pair))
    return result


def _sides(inquiry: Inquiry, stretches: dict[Place, Stretch]) -> Iterator[_Side]:
    for place, stretch in stretches.items():
        voice = inquiry.voice(place)
        # Whole days, hours gone by included, so that today can be set beside yesterday.
        days = [outlook_for(stretch.forecast, day) for day in days_of(stretch.periods, voice.now)]
        label = f"{place.label}, {voice.span(stretch.periods)}"
        yield _Side(place, label, stretch.periods, days, stretch.days_beyond)


def _beyond_the_forecast(inquiry: Inquiry, when: str) -> list[_Side]:
    """A side with no figures for each place, or none at all if the forecast reaches the time anywhere."""
    sides = []
    for place in inquiry.places:
        voice, periods = inquiry.voice(place), inquiry.periods(place, when)
        if (periods[0].start.date() - voice.now.date()).days < FORECAST_DAYS:
            return []
        # Normals are of whole days, whatever hours were asked about.
        days = clock_period(
            periods[0].start.date(), last_day(periods[-1], voice.zone), Hours(0, 24), voice.zone
        )
        if days.end - days.start > LONGEST_PAST:
            return []
        sides.append(_Side(place, f"{place.label}, {voice.period(days)}", [days], []))
    return sides


def _typical(inquiry: Inquiry, asked: _Side, normal: _Side) -> Report:
    voice = inquiry.voice(asked.place)
    inquiry.notes.append(voice.say("compare.not_a_forecast", days=FORECAST_DAYS))
    text = f"{asked.label}. {normal.label}: {describe_span(voice, normal.days)}"
    return Report(asked.place, text, asked.periods, {"is_typical": True})


def _with_normals(inquiry: Inquiry, sides: list[_Side]) -> Iterator[tuple[_Side, _Side]]:
    found = normals_for(inquiry, {side.place: side.periods for side in sides})
    for side in (each for each in sides if each.place in found):
        normals = found[side.place]
        voice = inquiry.voice(side.place)
        days = [normals.on(day.start.date()) for day in days_of(side.periods, voice.now)]
        label = voice.say("compare.normal", first=NORMAL_YEARS[0], last=NORMAL_YEARS[1])
        yield side, _Side(side.place, label, [], days)


def _report(inquiry: Inquiry, is_it: Comparative | None, one: _Side, other: _Side) -> Report:
    (name, is_more), voice = _MEANING[is_it or "warmer"], inquiry.voice(one.place)
    field, quantity, over_time = MEASURES[name]
    values = [[getattr(day, field) for day in side.days] for side in (one, other)]
    first = second = verdict = None
    lines = [f"{side.label}: {describe_span(voice, side.days, name)}" for side in (one, other)]
    if None not in values[0] + values[1]:
        is_total = over_time == "total" and len(one.days) == len(other.days)
        first, second = (round((sum if is_total else fmean)(each), 2) for each in values)
        # As shown, so that the verdict never rests on a difference that the reader cannot see.
        shown = [voice.figure(each, quantity) for each in (first, second)]
        verdict = shown[0] != shown[1] and (first > second) == is_more if is_it else None
        basis = voice.say(f"compare.{name}" + "_total" * is_total)
        lines.insert(0, voice.say("compare.against", basis=basis, first=shown[0], second=shown[1]))
    data = {"comparison": {"figure": field, "first": first, "second": second}}
    in_all = None if one.days_beyond or other.days_beyond else verdict
    return Report(one.place, "\n".join(lines), [*one.periods, *other.periods], data, in_all, verdict)
