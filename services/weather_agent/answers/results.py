"""Reads the weather's own fields out of the engine's records, which carry them unread."""

from collections.abc import Iterable

from durable_agent import ExchangeRecord, ToolRun
from weather_wire.questions import Place
from weather_wire.tools import ToolResult


class WeatherExchange(ExchangeRecord):
    places: list[Place] = []


def result_of(run: ToolRun) -> ToolResult:
    return ToolResult.of(run.result)


def places_of(runs: Iterable[ToolRun]) -> list[Place]:
    return list(dict.fromkeys(place for run in runs for place in result_of(run).places))
