"""From a reading to tool calls."""

from weather_agent.reader.reading import Reading
from weather_agent.reader.topics import WEATHER, Arguments
from weather_agent.store.records import ToolCall
from weather_common.when import NOW, parse_when

DAYS_AHEAD = "next 7 days"
_WITHOUT_UNITS = ("get_alerts", "get_air", "get_sun")
_ONLY_AHEAD = ("by", "advice")


def calls_for(reading: Reading) -> list[ToolCall]:
    return [_call(reading, tool, dict(arguments)) for tool, arguments in reading.asks.items()]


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
    shared = {
        "places": reading.places,
        "when": None if is_now else reading.when,
        "units": None if tool in _WITHOUT_UNITS else reading.units,
    }
    return ToolCall(
        name=tool, arguments={**{name: value for name, value in shared.items() if value}, **arguments}
    )
