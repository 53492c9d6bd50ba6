"""Environment and Climate Change Canada's alerts, from GeoMet."""

from urllib.parse import quote

from pydantic import BaseModel

from weather_tools.alerts.alert import BY_COLOUR, REUSE_SECONDS, Alert, Found, Severity
from weather_tools.alerts.fields import Moment, Text
from weather_tools.fetching.endpoint import Endpoint, Fetched, Fetcher
from weather_tools.fetching.errors import Service
from weather_wire.questions import Place

SERVICE = Service("Environment and Climate Change Canada", "https://weather.gc.ca/")
_ITEMS = "https://api.weather.gc.ca/collections/weather-alerts/items?f=json&skipGeometry=true"
_BY_TYPE: dict[str, Severity] = {
    "warning": "severe",
    "watch": "moderate",
    "advisory": "minor",
    "statement": "minor",
}
# By GeoNames' code.
_PROVINCES = {
    **{
        "CA.01": "AB",
        "CA.02": "BC",
        "CA.03": "MB",
        "CA.04": "NB",
        "CA.05": "NL",
        "CA.07": "NS",
        "CA.08": "ON",
    },
    **{"CA.09": "PE", "CA.10": "QC", "CA.11": "SK", "CA.12": "YT", "CA.13": "NT", "CA.14": "NU"},
}


class _Properties(BaseModel):
    alert_name_en: Text
    alert_type: Text = ""
    alert_text_en: Text = ""
    risk_colour_en: Text = ""
    feature_name_en: Text = ""
    status_en: Text = ""
    publication_datetime: Moment = None
    validity_datetime: Moment = None
    event_end_datetime: Moment = None
    expiration_datetime: Moment = None


class _Feature(BaseModel):
    id: Text = ""
    properties: _Properties


class _Reply(BaseModel):
    features: list[_Feature]
    numberMatched: int = 0


def parse_alerts(body: bytes) -> Found:
    reply = _Reply.model_validate_json(body)
    alerts = [
        _alert(each.id, each.properties) for each in reply.features if each.properties.status_en != "ended"
    ]
    return Found(alerts, is_complete=reply.numberMatched <= len(reply.features))


def _alert(alert_id: str, message: _Properties) -> Alert:
    return Alert(
        id=alert_id,
        event=message.alert_name_en,
        severity=BY_COLOUR.get(message.risk_colour_en) or _BY_TYPE.get(message.alert_type, "unknown"),
        colour=message.risk_colour_en if message.risk_colour_en in BY_COLOUR else None,
        sender=SERVICE.name,
        issued=message.publication_datetime,
        starts=message.validity_datetime,
        ends=message.event_end_datetime or message.expiration_datetime,
        areas=tuple(filter(None, [message.feature_name_en])),
        description=message.alert_text_en,
    )


_ALERTS = Endpoint(SERVICE, parse_alerts, at_most_seconds=REUSE_SECONDS)


class CanadaAlerts:
    def covers(self, place: Place) -> bool:
        return place.country_code == "CA"

    def alerts(self, fetcher: Fetcher, place: Place, now: float) -> Fetched[Found]:
        if not place.area:
            inside = quote(
                f"INTERSECTS(geometry,POINT({place.longitude:.4f} {place.latitude:.4f}))", safe=","
            )
            return fetcher.get(_ALERTS, f"{_ITEMS}&limit=100&filter={inside}")
        province = _PROVINCES.get(place.area.code)
        return fetcher.get(_ALERTS, f"{_ITEMS}&limit=2000{f'&province={province}' if province else ''}")
