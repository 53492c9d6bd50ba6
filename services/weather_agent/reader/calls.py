"""From a reading to tool calls."""

import re
from contextlib import suppress
from datetime import datetime, timedelta

from durable_agent import ToolCall
from weather_agent.reader.reading import Reading
from weather_agent.reader.topics import WEATHER, Arguments
from weather_common.when import NOW, parse_when
from weather_common.when.words import MONTHS, plain

DAYS_AHEAD = "next 7 days"
DAYS_BACK = "past 14 days"
_PAST_ANY_FORECAST = timedelta(days=16)
_PART_OF_A_DAY = re.compile(r"morning|noon|evening|night|\d[ap]m")
_WITHOUT_UNITS = ("get_alerts", "get_air", "get_sun")
_ONLY_AHEAD = ("by", "advice")


def calls_for(reading: Reading, now: datetime) -> list[ToolCall]:
    asks = reading.asks
    if _is_past_any_forecast(reading, now):
        asks = {"compare_weather": {"than": "normal"}}
    return [_call(reading, tool, dict(arguments)) for tool, arguments in asks.items()]


def _is_past_any_forecast(reading: Reading, now: datetime) -> bool:
    """For "Lisbon in May", what is usual is all that can be told."""
    words = reading.when or ""
    is_ahead = [*reading.asks] == [WEATHER] and reading.asks[WEATHER].get("tense") != "past"
    if is_ahead and {*plain(words).split()} & {"month", *MONTHS} and (when := parse_when(words)):
        with suppress(ValueError, OverflowError):  # the tool will ask which date is meant
            return when(now)[0].start - now > _PAST_ANY_FORECAST
    return False


def _call(reading: Reading, tool: str, arguments: Arguments) -> ToolCall:
    is_now = reading.when is None or parse_when(reading.when) is NOW
    tense = arguments.pop("tense", None)
    if tool == WEATHER and tense == "past":
        tool, arguments = (
            "get_history",
            {name: value for name, value in arguments.items() if name not in _ONLY_AHEAD},
        )
    elif tool == WEATHER:
        is_about_the_day = (tense == "future" and not reading.when) or any(
            name in arguments for name in _ONLY_AHEAD
        )
        tool = "get_weather" if is_now and not is_about_the_day else "get_forecast"
    if tool == "get_forecast" and "pick" in arguments and is_now and len(reading.places) < 2:
        arguments["when"] = DAYS_AHEAD  # "Which day is the warmest?"
    if is_now and _PART_OF_A_DAY.search(arguments.get("than", "")):
        arguments["when"] = "now"  # "Is it colder than this morning?" is not about today's high
    shared = {
        "places": reading.places,
        "when": None if is_now else reading.when,
        "units": None if tool in _WITHOUT_UNITS else reading.units,
    }
    return ToolCall(
        name=tool, arguments={**{name: value for name, value in shared.items() if value}, **arguments}
    )
