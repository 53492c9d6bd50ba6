"""Sunrise and sunset."""

from datetime import date, timedelta

from weather_common.toolbox import tool
from weather_tools.arguments import Places, WhenWords
from weather_tools.inquiry import Inquiry, Report
from weather_tools.weather.sun import SunDay, sun_on
from weather_tools.weather.timetable import days_of
from weather_tools.wording.voice import Voice, under_heading
from weather_tools.world import World
from weather_wire.tools import Call, ToolResult

MOST_ROWS = 32


@tool(reads_only=True)
def get_sun(world: World, call: Call, places: Places = (), when: WhenWords = "today") -> ToolResult:
    """Sunrise, sunset and hours of daylight, for any date."""
    inquiry = Inquiry(world, call, places)
    reports = []
    for place in inquiry.places:
        voice, periods = inquiry.voice(place), inquiry.periods(place, when)
        dates = list(dict.fromkeys(day.start.date() for day in days_of(periods, voice.now)))
        if len(dates) > max(2, MOST_ROWS // len(inquiry.places)):
            dates = [dates[0], dates[-1]]
            inquiry.notes.append(voice.say("sun.left_out"))
        days = {day: sun_on(place, day) for day in dates}
        lines = [_line(voice, day, sun) for day, sun in days.items()]
        text = under_heading(place.label, lines)
        reports.append(
            Report(
                place, text, periods, {"days": [{"date": day, **sun._asdict()} for day, sun in days.items()]}
            )
        )
    return inquiry.result(reports)


def _line(voice: Voice, day: date, sun: SunDay) -> str:
    events = (("sunrise", sun.sunrise), ("sunset", sun.sunset))
    parts = [
        voice.say(f"sun.{name}", time=voice.clock(moment.timestamp() + 30))
        for name, moment in events
        if moment
    ]
    if sun.sunrise and sun.sunset:
        minutes = round(
            (sun.sunset.timestamp() - sun.sunrise.timestamp()) % timedelta(days=1).total_seconds() / 60
        )
        parts.append(voice.say("sun.daylight", hours=minutes // 60, minutes=minutes % 60))
    polar = voice.say("sun.always_up" if sun.is_up_at_noon else "sun.never_up")
    return f"{voice.day(day)}: {', '.join(parts) or polar}."
