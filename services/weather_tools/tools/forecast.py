"""The weather to come."""

from weather_common.toolbox import tool
from weather_tools.arguments import Asks, InUnits, Limit, Picks, Places, Shows, WhenWords, choose_check
from weather_tools.fetching.errors import SourceError
from weather_tools.figures import outlook_figures
from weather_tools.inquiry import Inquiry, Report
from weather_tools.sources import open_meteo
from weather_tools.weather.outlooks import by_day, outlook_for
from weather_tools.wording.descriptions import describe_outlook
from weather_tools.world import World
from weather_wire.tools import Call, ToolResult


@tool(reads_only=True)
def get_forecast(
    world: World,
    call: Call,
    places: Places,
    when: WhenWords = "today",
    check: Asks = None,
    measure: Shows = None,
    above: Limit = None,
    below: Limit = None,
    pick: Picks = None,
    units: InUnits = None,
) -> ToolResult:
    """The forecast, up to 16 days ahead."""
    inquiry = Inquiry(world, call, places, units)
    test = choose_check(check, measure, above, below, inquiry.units)
    reports = []
    try:
        fetched = open_meteo.forecasts(world.upstream, inquiry.places)
    except SourceError as error:
        for place in inquiry.places:
            inquiry.failed(place, error)
        return inquiry.result([])
    for place, forecast in zip(inquiry.places, fetched, strict=True):
        voice, periods = inquiry.voice(place), inquiry.periods(place, when)
        rows = {
            day: outlook_for(forecast.value, day, voice.now.timestamp())
            for p in periods
            for day in by_day(p, voice.zone)
        }
        inquiry.use(forecast)
        lines = [
            f"{voice.period(day)}: {describe_outlook(voice, each, day, measure)}"
            for day, each in rows.items()
        ]
        text = f"{place.label}, {lines[0]}" if len(lines) == 1 else "\n".join([f"{place.label}:", *lines])
        data = {"periods": [outlook_figures(each, day, voice.zone) for day, each in rows.items()]}
        reports.append(
            Report(place, text, periods, data, test.verdict(list(rows.values())) if test else None)
        )
    return inquiry.result(reports, wants_verdict=test is not None)
