"""Adds official warnings, and remarks about the sources, to an inquiry."""

from collections.abc import Mapping

from weather_tools.alerts.checking import Pending
from weather_tools.fetching.errors import SourceError
from weather_tools.figures import alert_figures
from weather_tools.inquiry import Inquiry
from weather_tools.wording.alerts import describe_briefly
from weather_wire.questions import Period, Place

ALERT_WAIT_SECONDS = 1.8


def note_wrong_settings(inquiry: Inquiry, errors: list[SourceError]) -> None:
    """An outage passes, but a wrong key would change the source for good with nobody knowing."""
    for error in (each for each in errors if each.is_of_settings):
        reason = inquiry.language.say(f"source.{error.fault}", name=error.service.name)
        inquiry.notes.append(inquiry.language.say("source.replaced", reason=reason))


def add_warnings(inquiry: Inquiry, pending: Pending, periods: Mapping[Place, list[Period]]) -> None:
    unchecked = []
    for place, everything in pending.within(ALERT_WAIT_SECONDS).items():
        checked, voice = everything.during(periods[place]), inquiry.voice(place)
        inquiry.quote(describe_briefly(voice, place, checked.alerts))
        inquiry.extra_data.setdefault(place, {}).update(alert_figures(checked, voice.zone))
        if checked.alerts and checked.fetched:
            inquiry.use(checked.fetched)
        if checked.status == "could_not_check":
            unchecked.append(place.area.name if place.area else place.name)
    if unchecked:
        inquiry.notes.append(
            inquiry.language.say("alerts.not_checked", places=inquiry.language.listed(unchecked))
        )
