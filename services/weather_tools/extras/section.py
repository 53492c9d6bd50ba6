"""What every extra gives back."""

from datetime import date
from typing import Any, NamedTuple

from weather_tools.hourly.plan import Wanted
from weather_tools.inquiry import Inquiry
from weather_tools.weather.timetable import days_of

MOST_DAYS = 32


class Section(NamedTuple):
    lines: list[str]
    """Sentences to go under the place's heading."""
    data: dict[str, Any]
    """To be merged into the place's figures."""


def dates_to_list(inquiry: Inquiry, wanted: Wanted) -> list[date]:
    """Of too many days, only the first and the last."""
    voice = inquiry.voice(wanted.place)
    dates = list(dict.fromkeys(day.start.date() for day in days_of(wanted.periods, voice.now)))
    if len(dates) <= max(2, MOST_DAYS // len(inquiry.places)):
        return dates
    inquiry.notes.append(voice.say("sun.left_out"))
    return [dates[0], dates[-1]]
