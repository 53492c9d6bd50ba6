"""MET Norway's warnings: https://api.met.no/weatherapi/metalerts/2.0/documentation"""

from typing import Any, NamedTuple

from pydantic import BaseModel

from weather_tools.alerts.alert import BY_COLOUR, Alert, Found, severity_of
from weather_tools.alerts.fields import Moment, Text
from weather_tools.alerts.geometry import Footprints, from_geojson
from weather_tools.fetching.endpoint import Endpoint, Fetched, Fetcher
from weather_tools.fetching.errors import SourceError
from weather_tools.sources.met_norway import SERVICE
from weather_wire.questions import Place

_CURRENT = "https://api.met.no/weatherapi/metalerts/2.0/current.json?lang=en"


class _Properties(BaseModel):
    id: str
    event: Text = ""
    eventAwarenessName: Text = ""
    area: Text = ""
    severity: Text = ""
    riskMatrixColor: Text = ""
    description: Text = ""
    instruction: Text = ""
    status: str = "Actual"
    type: str = "Alert"


class _When(BaseModel):
    interval: tuple[Moment, Moment]


class _Feature(BaseModel):
    properties: _Properties
    when: _When
    geometry: dict[str, Any] | None = None


class _Reply(BaseModel):
    features: list[_Feature]


class Outlined(NamedTuple):
    alert: Alert
    geometry: dict[str, Any] | None


def parse_alerts(body: bytes) -> list[Outlined]:
    return [
        Outlined(_alert(each.properties, each.when), each.geometry)
        for each in _Reply.model_validate_json(body).features
        if each.properties.status == "Actual"
        and each.properties.type != "Cancel"
        and each.properties.riskMatrixColor != "Green"
    ]


def _alert(message: _Properties, when: _When) -> Alert:
    colour = message.riskMatrixColor.lower()
    return Alert(
        id=message.id,
        event=message.eventAwarenessName or message.event,
        severity=severity_of(message.severity),
        colour=colour if colour in BY_COLOUR else None,
        sender=SERVICE.name,
        issued=None,
        starts=when.interval[0],
        ends=when.interval[1],
        areas=tuple(filter(None, [message.area])),
        description=message.description,
        instruction=message.instruction,
    )


_ALERTS = Endpoint(SERVICE, parse_alerts)  # its terms allow no new request before its Expires


class MetNorwayAlerts:
    def __init__(self, footprints: Footprints) -> None:
        self._footprints = footprints

    def covers(self, place: Place) -> bool:
        """Elsewhere it answers with an empty list, which must not pass for "none"."""
        return place.country_code in ("NO", "SJ")

    def alerts(self, fetcher: Fetcher, place: Place, now: float) -> Fetched[Found]:
        position = "" if place.area else f"&lat={place.latitude:.4f}&lon={place.longitude:.4f}"
        fetched = fetcher.get(_ALERTS, _CURRENT + position)
        warnings = fetched.value
        if place.area and not place.area.is_country:
            footprint = self._footprints.of(place)
            try:
                warnings = [
                    each
                    for each in warnings
                    if not each.geometry or footprint.touches(from_geojson(each.geometry))
                ]
            except ValueError:
                raise SourceError(SERVICE, "garbled") from None
        return fetched.holding(Found([each.alert for each in warnings]))
