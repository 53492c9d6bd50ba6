"""The weather now."""

from durable_agent import tool
from weather_common.when import NOW
from weather_tools.arguments import Asks, InUnits, Limit, Picks, Places, Shows, Topic
from weather_tools.figures import reading_figures
from weather_tools.gathering import current_weather
from weather_tools.inquiry import Inquiry, Report
from weather_tools.weather.outlooks import outlook_of
from weather_tools.weather.readings import CURRENT_SECONDS
from weather_tools.wording.comparisons import describe_pick
from weather_tools.wording.descriptions import describe_reading
from weather_tools.world import World
from weather_wire.tools import Call, ToolResult


@tool(reads_only=True)
def get_weather(
    world: World,
    call: Call,
    places: Places = (),
    check: Asks = None,
    measure: Shows = None,
    above: Limit = None,
    below: Limit = None,
    pick: Picks = None,
    units: InUnits = None,
) -> ToolResult:
    """The weather right now."""
    inquiry = Inquiry(world, call, places, units)
    topic = Topic.of(inquiry.units, check, measure, above, below, pick)
    readings = current_weather(inquiry, topic.fields)
    reports = []
    for place, reading in readings.items():
        voice, age = inquiry.voice(place), inquiry.now - reading.at
        when = (
            voice.moment(reading.at)
            if inquiry.is_off_the_clock or age > CURRENT_SECONDS
            else voice.say("time.now")
        )
        if age > CURRENT_SECONDS:
            inquiry.notes.append(voice.say("source.old_reading", place=place.name, age=voice.duration(age)))
        text = f"{place.label}, {when}: {describe_reading(voice, reading, topic.measure)}"
        verdict = topic.verdict([outlook_of(reading)]) if age <= CURRENT_SECONDS else None
        reports.append(
            Report(place, text, NOW(voice.now), {"current": reading_figures(reading, voice.zone)}, verdict)
        )
    summary = ""
    if len(readings) > 1 and (pick or not topic.check):
        summary = describe_pick(
            voice, pick or "warmest", {place: [outlook_of(each)] for place, each in readings.items()}
        )
    return inquiry.result(reports, summary=summary, wants_verdict=topic.check is not None)
