"""Times that count from the days of the question before: "the day after", "the evenings", "that Saturday"."""

import re
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from weather_agent.answers.results import WeatherExchange
from weather_agent.reader.reading import Reading
from weather_agent.reader.sentence import Sentence, as_one_time
from weather_agent.reader.topics import WEATHER
from weather_common.when import parse_when
from weather_common.when.hours import parse_hours
from weather_common.when.words import WEEKDAYS, plain


def in_earlier_days(
    sentence: Sentence, when: str | None, earlier: Reading, last: WeatherExchange
) -> str | None:
    """The time with its dates spelt out, if it is one that leans on those days."""
    if not (days := _days_of(earlier, last)):
        return None
    words = plain(when or "")
    if shifts := sentence.values("shifts"):
        edge = days[-1] if shifts[0].endswith("after") else days[0]
        return as_one_time([f"{shifts[0]} {edge}", *filter(None, [when])])
    if later := re.fullmatch(r"(\d+) (day|week) later", words):
        return str(days[0] + timedelta(**{f"{later[2]}s": int(later[1])}))
    # After a question about today or tonight, "in the morning" is the next one, as it is alone.
    if parse_hours(words) and days != [_asked_at(last).date()]:
        return f"{days[0]} to {days[-1]} {when}" if days[1:] else f"{days[0]} {when}"
    named = [day for day in days if WEEKDAYS[day.weekday()] in words.split()]
    if len(named) == 1 and sentence.points_back:
        dated = words.replace(WEEKDAYS[named[0].weekday()], str(named[0]))
        return dated if parse_when(dated) else None
    return None


def _asked_at(last: WeatherExchange) -> datetime:
    return last.asked_at.astimezone(ZoneInfo(last.places[0].timezone))


def _days_of(earlier: Reading, last: WeatherExchange) -> list[date]:
    if not last.places or not (when := parse_when(earlier.when or "today")):
        return []
    try:
        periods = when(_asked_at(last), earlier.asks.get(WEATHER, {}).get("tense") == "past")
    except (ValueError, OverflowError):
        return []
    # A night belongs to the day on which it starts.
    first, end = periods[0].start.date(), max(periods[-1].start, periods[-1].end - timedelta(hours=22)).date()
    return [first + timedelta(days=offset) for offset in range((end - first).days + 1)]
