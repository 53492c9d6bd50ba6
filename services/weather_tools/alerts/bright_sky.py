"""The German weather service's warnings, through Bright Sky: https://brightsky.dev/docs/"""

from pydantic import BaseModel

from weather_tools.alerts.alert import REUSE_SECONDS, Alert, Found, severity_of
from weather_tools.alerts.fields import Moment, Text
from weather_tools.fetching.endpoint import Endpoint, Fetched, Fetcher
from weather_tools.fetching.errors import Service
from weather_wire.questions import Place

SENDER = "Deutscher Wetterdienst"
SERVICE = Service(f"{SENDER}, through Bright Sky", "https://brightsky.dev/")


class _Alert(BaseModel):
    alert_id: Text
    status: Text = "actual"
    response_type: Text = ""
    severity: Text = ""
    event_en: Text = ""
    event_de: Text = ""
    description_en: Text = ""
    instruction_en: Text = ""
    effective: Moment = None
    onset: Moment = None
    expires: Moment = None


class _Location(BaseModel):
    name: Text = ""


class _Reply(BaseModel):
    alerts: list[_Alert]
    location: _Location = _Location()


def parse_alerts(body: bytes) -> Found:
    reply = _Reply.model_validate_json(body)
    real = (each for each in reply.alerts if each.status == "actual" and each.response_type != "allclear")
    return Found([_alert(each, reply.location.name) for each in real])


def _alert(message: _Alert, area: str) -> Alert:
    return Alert(
        id=message.alert_id,
        event=message.event_en or message.event_de,
        severity=severity_of(message.severity),
        sender=SENDER,
        issued=message.effective,
        starts=message.onset,
        ends=message.expires,
        areas=tuple(filter(None, [area])),
        description=message.description_en,
        instruction=message.instruction_en,
    )


_ALERTS = Endpoint(SERVICE, parse_alerts, at_most_seconds=REUSE_SECONDS)


class BrightSky:
    def covers(self, place: Place) -> bool:
        """Its list for the whole country names no areas, so states are left to MeteoAlarm."""
        return place.country_code == "DE" and not place.area

    def alerts(self, fetcher: Fetcher, place: Place, now: float) -> Fetched[Found]:
        return fetcher.get(
            _ALERTS, f"https://api.brightsky.dev/alerts?lat={place.latitude:.4f}&lon={place.longitude:.4f}"
        )
