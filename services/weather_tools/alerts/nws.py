"""The US National Weather Service's alerts."""

import re

from pydantic import BaseModel

from weather_tools.alerts.alert import REUSE_SECONDS, Alert, Found, severity_of
from weather_tools.alerts.fields import Moment, Text
from weather_tools.fetching.endpoint import Endpoint, Fetched, Fetcher
from weather_tools.sources.nws.service import API, COUNTRIES, RETRIES, SERVICE
from weather_tools.sources.nws.source import position
from weather_wire.questions import Place

# How the code that tracks a hazard from message to message says "until further notice".
_OPEN_ENDED = re.compile(r"\.(?:NEW|CON|EX[ATB]|COR)\..*-000000T0000Z")


class _Parameters(BaseModel):
    VTEC: list[str] = []


class _Properties(BaseModel):
    id: str
    event: Text
    status: str = "Actual"
    messageType: str = "Alert"
    severity: Text = ""
    senderName: Text = ""
    areaDesc: Text = ""
    description: Text = ""
    instruction: Text = ""
    sent: Moment = None
    effective: Moment = None
    onset: Moment = None
    expires: Moment = None
    ends: Moment = None
    parameters: _Parameters | None = None

    def hazard_ends(self) -> float | None:
        """A hurricane warning has no end, and expires every few hours only to be issued again."""
        is_open_ended = self.parameters and any(map(_OPEN_ENDED.search, self.parameters.VTEC))
        return self.ends or (None if is_open_ended else self.expires)


class _Feature(BaseModel):
    properties: _Properties


class _Reply(BaseModel):
    features: list[_Feature]


def parse_alerts(body: bytes) -> Found:
    messages = (feature.properties for feature in _Reply.model_validate_json(body).features)
    return Found(
        [_alert(each) for each in messages if each.status == "Actual" and each.messageType != "Cancel"]
    )


def _alert(message: _Properties) -> Alert:
    return Alert(
        id=message.id,
        event=message.event,
        severity=severity_of(message.severity),
        sender=message.senderName or SERVICE.name,
        issued=message.sent,
        starts=message.onset or message.effective,
        ends=message.hazard_ends(),
        areas=tuple(filter(None, message.areaDesc.split("; "))),
        description=message.description,
        instruction=message.instruction,
    )


_ALERTS = Endpoint(SERVICE, parse_alerts, at_most_seconds=REUSE_SECONDS, retries=RETRIES)


class NwsAlerts:
    def covers(self, place: Place) -> bool:
        return place.country_code in COUNTRIES

    def alerts(self, fetcher: Fetcher, place: Place, now: float) -> Fetched[Found]:
        url = f"{API}/alerts/active?status=actual"
        if not place.area:
            # The zones that it lists are mostly other people's.
            fetched = fetcher.get(_ALERTS, f"{url}&point={position(place)}")
            return fetched.holding(Found([alert._replace(areas=()) for alert in fetched.value.alerts]))
        # GeoNames codes US states by their postal abbreviation, and each territory as a country.
        state = place.area.code.partition(".")[2] if place.country_code == "US" else place.country_code
        return fetcher.get(_ALERTS, f"{url}&area={state}" if state else url)
