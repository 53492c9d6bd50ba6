"""The weather now."""

from weather_common.toolbox import tool
from weather_common.when import NOW
from weather_tools.arguments import Asks, InUnits, Limit, Picks, Places, Shows, choose_check
from weather_tools.fetching.errors import SourceError
from weather_tools.figures import reading_figures
from weather_tools.inquiry import Inquiry, Report
from weather_tools.sources import open_meteo
from weather_tools.weather.outlooks import summarise
from weather_tools.wording.comparisons import describe_pick
from weather_tools.wording.descriptions import describe_reading
from weather_tools.world import World
from weather_wire.tools import Call, ToolResult


@tool(reads_only=True)
def get_weather(
    world: World,
    call: Call,
    places: Places,
    check: Asks = None,
    measure: Shows = None,
    above: Limit = None,
    below: Limit = None,
    pick: Picks = None,
    units: InUnits = None,
) -> ToolResult:
    """The weather right now."""
    inquiry = Inquiry(world, call, places, units)
    test = choose_check(check, measure, above, below, inquiry.units)
    reports, contenders = [], {}
    try:
        fetched = open_meteo.forecasts(world.upstream, inquiry.places)
    except SourceError as error:
        for place in inquiry.places:
            inquiry.failed(place, error)
        return inquiry.result([])
    for place, forecast in zip(inquiry.places, fetched, strict=True):
        reading, voice = forecast.value.current, inquiry.voice(place)
        if reading is None or (outlook := summarise([reading])).is_empty:
            inquiry.failed(place, SourceError(open_meteo.SERVICE, "empty"))
            continue
        inquiry.use(forecast)
        contenders[place.name] = [outlook]
        text = describe_reading(voice, reading, measure or (test.measure if test else None))
        data = {"current": reading_figures(reading, voice.zone)}
        verdict = test.verdict([outlook]) if test else None
        reports.append(
            Report(place, f"{place.label}, {voice.say('time.now')}: {text}", NOW(voice.now), data, verdict)
        )
    lead = (
        describe_pick(voice, pick or "warmest", contenders)
        if len(contenders) > 1 and (pick or not test)
        else ""
    )
    return inquiry.result(reports, lead=lead, wants_verdict=test is not None)
