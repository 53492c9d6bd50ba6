"""The hours that a query is about, in words."""

from collections.abc import Sequence

from weather_tools.evaluator.rows import WEEK, clock_hours
from weather_tools.wording.voice import Voice
from weather_wire.query import Query
from weather_wire.questions import Period

MOST_LISTED = 2


def describe_selection(voice: Voice, query: Query, periods: Sequence[Period], parts: Sequence[Period]) -> str:
    """ "Monday 4 January to Sunday 10 January, on weekdays, 07:00 to 09:00"."""
    is_listed = len(parts) <= MOST_LISTED and bool(query.times or query.weekdays)
    words = (
        [voice.span(parts)] if is_listed else [voice.span(periods), *describe_days_and_hours(voice, query)]
    )
    details = [*words[1:], *[voice.say("query.in_daylight")] * query.daylight]
    return voice.say("query.qualified", when=words[0], details=", ".join(details)) if details else words[0]


def describe_days_and_hours(voice: Voice, query: Query) -> list[str]:
    return [*_days(voice, query), *_times(voice, query)]


def _days(voice: Voice, query: Query) -> list[str]:
    numbers = sorted(map(WEEK.index, set(query.weekdays)))
    names = [voice.language.entry("time.weekdays")[number] for number in numbers]
    if numbers == list(range(5)):
        return [voice.say("query.on_weekdays")]
    return [voice.say("advice.on", days=voice.language.listed(names)).strip()] if names else []


def _times(voice: Voice, query: Query) -> list[str]:
    ranges = [
        voice.say("weather.range", low=voice.time_of_day(start % 24), high=voice.time_of_day(end % 24))
        for start, end in sorted(map(clock_hours, query.times))
    ]
    return [voice.language.listed(ranges)] if ranges else []
