"""Readings and outlooks as the typed figures of a step's `data`. They are metric, as their names say."""

from datetime import datetime, tzinfo
from typing import Any

from weather_tools.alerts.checking import Checked
from weather_tools.weather.readings import Outlook, Reading
from weather_wire.questions import Period

MOST_ALERTS = 10
ALERT_CHARACTERS = 1_000


def reading_figures(reading: Reading, zone: tzinfo) -> dict[str, Any]:
    return reading._asdict() | {"at": _iso(reading.at, zone)}


def outlook_figures(outlook: Outlook, period: Period, zone: tzinfo) -> dict[str, Any]:
    figures = outlook._asdict() | {
        "wet_from": _iso(outlook.wet_from, zone),
        "wet_until": _iso(outlook.wet_until, zone),
    }
    del figures["conditions"]
    return {"start": period.start.isoformat(), "end": period.end.isoformat(), **figures}


def alert_figures(checked: Checked, zone: tzinfo) -> dict[str, Any]:
    alerts = [
        {
            **alert._asdict(),
            **{name: _iso(getattr(alert, name), zone) for name in ("issued", "starts", "ends")},
            **{name: getattr(alert, name)[:ALERT_CHARACTERS] for name in ("description", "instruction")},
            "areas": alert.areas[:MOST_ALERTS],
        }
        for alert in checked.alerts[:MOST_ALERTS]
    ]
    return {"alerts_status": checked.status, "alerts": alerts, "alerts_count": len(checked.alerts)}


def _iso(timestamp: float | None, zone: tzinfo) -> str | None:
    return None if timestamp is None else datetime.fromtimestamp(timestamp, zone).isoformat()
