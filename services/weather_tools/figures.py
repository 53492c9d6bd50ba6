"""Readings and outlooks as the typed figures of a step's `data`. They are metric, as their names say."""

from datetime import datetime, tzinfo
from typing import Any

from weather_tools.weather.readings import Outlook, Reading
from weather_wire.questions import Period


def reading_figures(reading: Reading, zone: tzinfo) -> dict[str, Any]:
    return reading._asdict() | {"at": _iso(reading.at, zone)}


def outlook_figures(outlook: Outlook, period: Period, zone: tzinfo) -> dict[str, Any]:
    figures = outlook._asdict() | {
        "wet_from": _iso(outlook.wet_from, zone),
        "wet_until": _iso(outlook.wet_until, zone),
    }
    del figures["conditions"]
    return {"start": period.start.isoformat(), "end": period.end.isoformat(), **figures}


def _iso(timestamp: float | None, zone: tzinfo) -> str | None:
    return None if timestamp is None else datetime.fromtimestamp(timestamp, zone).isoformat()
