"""The warnings that the switches ask for, in the shape of each feed. There are none otherwise."""

from collections.abc import Iterator

from weather_sample.scene import Scene, iso
from weather_sample.switches import SampleAlert

SENDER = "Sample Weather Service"
_COLOURS = {"minor": "yellow", "moderate": "yellow", "severe": "orange", "extreme": "red"}
_LEVELS = {"yellow": 2, "orange": 3, "red": 4}
_EVERYWHERE = "-89,-179 -89,179 89,179 89,-179 -89,-179"
_WHOLE_WORLD = {
    "type": "Polygon",
    "coordinates": [[[-180, -90], [180, -90], [180, 90], [-180, 90], [-180, -90]]],
}
_WARN_CELL = 1


def _each(scene: Scene) -> Iterator[tuple[SampleAlert, str, str]]:
    hour = scene.now // 3600 * 3600
    for alert in scene.switches.alerts:
        yield alert, iso(hour + 3600 * alert.starts_in_hours), iso(hour + 3600 * alert.ends_in_hours)


def nws(scene: Scene) -> object:
    messages = [
        {
            **{
                "id": alert.id,
                "event": alert.event,
                "severity": alert.severity.title(),
                "senderName": SENDER,
            },
            **{"status": "Actual", "messageType": "Alert", "areaDesc": alert.area, "description": alert.text},
            **{"sent": iso(scene.now), "onset": starts, "ends": ends, "expires": iso(scene.now + 3600)},
        }
        for alert, starts, ends in _each(scene)
    ]
    return {"features": [{"properties": each, "geometry": _WHOLE_WORLD} for each in messages]}


def canada(scene: Scene) -> object:
    features = [
        {
            "id": alert.id,
            "geometry": _WHOLE_WORLD,
            "properties": {
                **{
                    "alert_name_en": alert.event,
                    "risk_colour_en": _COLOURS[alert.severity],
                    "status_en": "issued",
                },
                **{"feature_name_en": alert.area, "alert_text_en": alert.text, "alert_type": "warning"},
                **{
                    "publication_datetime": iso(scene.now),
                    "validity_datetime": starts,
                    "event_end_datetime": ends,
                },
            },
        }
        for alert, starts, ends in _each(scene)
    ]
    return {"features": features, "numberMatched": len(features)}


def bright_sky(scene: Scene) -> object:
    alerts = [
        {
            **{"alert_id": alert.id, "event_en": alert.event, "severity": alert.severity, "status": "actual"},
            **{"description_en": alert.text, "effective": iso(scene.now), "onset": starts, "expires": ends},
            "warn_cell_ids": [_WARN_CELL],
        }
        for alert, starts, ends in _each(scene)
    ]
    return {"alerts": alerts, "location": {"warn_cell_id": _WARN_CELL}}


def met_norway(scene: Scene) -> object:
    features = [
        {
            "when": {"interval": [starts, ends]},
            "properties": {
                **{
                    "id": alert.id,
                    "eventAwarenessName": alert.event,
                    "area": alert.area,
                    "description": alert.text,
                },
                **{"severity": alert.severity.title(), "riskMatrixColor": _COLOURS[alert.severity].title()},
            },
        }
        for alert, starts, ends in _each(scene)
    ]
    return {"features": features}


def meteoalarm(scene: Scene) -> object:
    return {"warnings": [{"alert": _cap_message(scene, *each)} for each in _each(scene)]}


def _cap_message(scene: Scene, alert: SampleAlert, starts: str, ends: str) -> dict[str, object]:
    colour = _COLOURS[alert.severity]
    where = (
        {"geocode": [{"valueName": "NUTS3", "value": "XX000"}]} if alert.area else {"polygon": [_EVERYWHERE]}
    )
    info = {
        **{"language": "en-GB", "event": alert.event, "senderName": SENDER, "description": alert.text},
        **{"onset": starts, "expires": ends, "severity": alert.severity.title()},
        "parameter": [{"valueName": "awareness_level", "value": f"{_LEVELS[colour]}; {colour}"}],
        "area": [{"areaDesc": alert.area, **where}],
    }
    return {
        "identifier": alert.id,
        "status": "Actual",
        "msgType": "Alert",
        "sent": iso(scene.now),
        "info": [info],
    }
