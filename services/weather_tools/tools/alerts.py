"""Official warnings."""

from datetime import timedelta
from typing import Annotated

from pydantic import Field

from durable_agent import tool
from weather_common.when import NOW
from weather_tools.alerts.checking import Checked
from weather_tools.arguments import Places, WhenWords
from weather_tools.figures import alert_figures
from weather_tools.inquiry import Inquiry, NothingToFetch, Report
from weather_tools.wording.alerts import describe_briefly, quote_details
from weather_tools.world import World
from weather_wire.questions import Period, Place
from weather_wire.tools import Call, ToolResult

WAIT_SECONDS = 20
USUAL_NOTICE = timedelta(days=3)


@tool(reads_only=True)
def get_alerts(
    world: World,
    call: Call,
    places: Places = (),
    when: WhenWords | None = None,
    hazard: Annotated[
        str | None, Field(max_length=40, description='One English word, such as "flood"')
    ] = None,
) -> ToolResult:
    """Official warnings in force or to come. For a state or a country, those of all of it."""
    inquiry = Inquiry(world, call, places)
    periods = {place: inquiry.periods(place, when) if when else [] for place in inquiry.places}
    if any(each and each[-1].end <= call.asked_at for each in periods.values()):
        raise NothingToFetch(inquiry.language.say("alerts.past"))
    reports = []
    for place, checked in world.alerts.start(inquiry.places, inquiry.now).within(WAIT_SECONDS).items():
        checked = checked.during(periods[place]) if when else checked
        if checked.status == "could_not_check" and not checked.alerts:
            named = place.model_copy(update={"label": _name(place)})
            inquiry.failed(named, [checked.error] if checked.error else [], "alerts.failed")
        else:
            reports.append(_report(inquiry, place, checked, periods[place], hazard))
    return inquiry.result(reports)


def _name(place: Place) -> str:
    return place.area.name if place.area else place.label


def _report(
    inquiry: Inquiry, place: Place, checked: Checked, periods: list[Period], hazard: str | None
) -> Report:
    voice = inquiry.voice(place)
    data, when = (
        alert_figures(checked, voice.zone),
        voice.span(periods) if periods else voice.say("alerts.whenever"),
    )
    if not checked.fetched:
        inquiry.notes.append(voice.say("alerts.not_covered", place=_name(place)))
        return Report(place, "", periods or NOW(voice.now), data)
    inquiry.use(checked.fetched)
    inquiry.quote(describe_briefly(voice, place, checked.alerts))
    if checked.status == "could_not_check":
        inquiry.notes.append(voice.say("alerts.incomplete", place=_name(place)))
    if periods and periods[0].start - voice.now > USUAL_NOTICE and not checked.alerts:
        inquiry.notes.append(voice.say("alerts.far_ahead"))
    if periods and periods[0].start.date() < voice.now.date():
        inquiry.notes.append(voice.say("alerts.past"))
    count = len(checked.alerts)
    lines = [voice.say(f"alerts.count.{min(count, 2)}", place=_name(place), count=count, when=when)]
    # Services word one hazard in many ways, so only a match, or no warning at all, is a sure answer.
    is_match = any(each.is_of(hazard or "") for each in checked.alerts)
    verdict = True if is_match else None if checked.alerts else False
    return Report(
        place,
        "\n".join([*lines, *quote_details(voice, checked.alerts)]),
        periods or NOW(voice.now),
        data,
        verdict,
    )
