"""Cuts periods into days."""

from datetime import datetime

from weather_tools.weather.outlooks import by_day
from weather_wire.questions import Period


def days_of(periods: list[Period], now: datetime) -> list[Period]:
    return [day for each in periods for day in by_day(each, now.tzinfo)]
