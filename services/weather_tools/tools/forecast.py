"""The weather over a stretch of time, to come or past."""

from typing import Annotated

from pydantic import Field

from durable_agent import tool
from weather_tools.arguments import Asks, InUnits, Limit, Picks, Places, Shows, Topic, WhenWords
from weather_tools.gathering import weather_for
from weather_tools.inquiry import Inquiry
from weather_tools.tabulating import tabulate
from weather_tools.weather.timetable import Step
from weather_tools.world import World
from weather_wire.tools import Call, ToolResult


@tool(reads_only=True)
def get_forecast(
    world: World,
    call: Call,
    places: Places = (),
    when: WhenWords = "today",
    by: Step = "day",
    check: Asks = None,
    measure: Shows = None,
    above: Limit = None,
    below: Limit = None,
    pick: Picks = None,
    advice: Annotated[bool, Field(description="What to wear, bring or do")] = False,
    units: InUnits = None,
) -> ToolResult:
    """The forecast, up to 16 days ahead, with any official warnings."""
    inquiry = Inquiry(world, call, places, units)
    topic = Topic.of(inquiry.units, check, measure, above, below, pick)
    fields = (*topic.fields, *["uv_index"] * advice)
    return tabulate(inquiry, weather_for(inquiry, when, fields), by, topic, advice)


@tool(reads_only=True)
def get_history(
    world: World,
    call: Call,
    places: Places = (),
    when: WhenWords = "yesterday",
    check: Asks = None,
    measure: Shows = None,
    above: Limit = None,
    below: Limit = None,
    pick: Picks = None,
    units: InUnits = None,
) -> ToolResult:
    """Past weather, back to 1940, for up to a year at a time."""
    inquiry = Inquiry(world, call, places, units)
    topic = Topic.of(inquiry.units, check, measure, above, below, pick)
    return tabulate(inquiry, weather_for(inquiry, when, topic.fields, looking_back=True), "day", topic)
