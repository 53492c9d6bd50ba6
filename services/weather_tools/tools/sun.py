"""Sunrise and sunset."""

from durable_agent import tool
from weather_tools.calls.backends import Backends
from weather_tools.calls.context import CallContext, Report
from weather_tools.extras.sun import sun
from weather_tools.hourly.plan import FetchTarget
from weather_tools.tools.arguments import Places, WhenWords
from weather_tools.wording.tables import with_places
from weather_wire.tools import Call, ToolResult


@tool(reads_only=True, is_for_models=False)
def get_sun(backends: Backends, call: Call, places: Places = (), when: WhenWords = "today") -> ToolResult:
    """Sunrise, sunset and hours of daylight, for any date."""
    context = CallContext(backends, call, places)
    reports, tables = [], []
    for place in context.places:
        periods = context.periods(place, when)
        lines, data, table = sun(context, FetchTarget(place, periods))
        reports.append(
            Report(place, context.formatter(place).under_heading(place.label, lines), periods, data)
        )
        tables.append((place.label, table))
    return context.result(reports, table=with_places(context.formatter(context.places[0]), tables))
