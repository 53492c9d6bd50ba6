"""Sunrise and sunset."""

from durable_agent import tool
from weather_tools.arguments import Places, WhenWords
from weather_tools.extras.sun import sun
from weather_tools.hourly.plan import Wanted
from weather_tools.inquiry import Inquiry, Report
from weather_tools.wording.tables import with_places
from weather_tools.world import World
from weather_wire.tools import Call, ToolResult


@tool(reads_only=True, is_for_models=False)
def get_sun(world: World, call: Call, places: Places = (), when: WhenWords = "today") -> ToolResult:
    """Sunrise, sunset and hours of daylight, for any date."""
    inquiry = Inquiry(world, call, places)
    reports, tables = [], []
    for place in inquiry.places:
        periods = inquiry.periods(place, when)
        lines, data, table = sun(inquiry, Wanted(place, periods))
        reports.append(Report(place, inquiry.voice(place).under_heading(place.label, lines), periods, data))
        tables.append((place.label, table))
    return inquiry.result(reports, table=with_places(inquiry.voice(inquiry.places[0]), tables))
