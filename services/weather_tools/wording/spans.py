"""Many days in one sentence."""

from collections.abc import Sequence
from statistics import fmean

from weather_tools.weather.measures import MEASURES
from weather_tools.weather.outlooks import OVER_TIME
from weather_tools.weather.readings import Outlook
from weather_tools.wording.voice import Voice
from weather_wire.watches import MeasureName

WET_DAY_MM = 1


def describe_span(voice: Voice, days: Sequence[Outlook], asked: MeasureName | None = None) -> str:
    """ "highs around 9 °C (up to 12 °C), lows around 2 °C (down to -1 °C), 14 mm of precipitation…" """
    parts = []
    for field, extreme in (("high_c", max), ("low_c", min)):
        if values := _known(days, field):
            mean, most = (voice.figure(each, "temperature") for each in (fmean(values), extreme(values)))
            form = "one" if len(days) == 1 else "steady" if mean == most else "range"
            parts.append(voice.say(f"span.{field}.{form}", mean=mean, extreme=most))
    if amounts := _known(days, "precipitation_mm"):
        parts.append(voice.say("span.precipitation", amount=voice.figure(sum(amounts), "rain")))
        if len(days) > 1 and any(day.condition for day in days):
            parts.append(
                voice.say("span.wet_days", wet=sum(each >= WET_DAY_MM for each in amounts), days=len(days))
            )
    if asked and asked not in ("temperature", "rain") and (values := _known(days, MEASURES[asked].field)):
        _, quantity, over_time = MEASURES[asked]
        value = voice.figure(OVER_TIME[over_time](values), quantity)
        parts.append(voice.say(f"figure.{over_time}", measure=voice.say(f"measures.{asked}"), value=value))
    is_whole = all(
        day.is_complete and day.high_c is not None and day.precipitation_mm is not None for day in days
    )
    return " ".join(
        [
            f"{', '.join(parts) or voice.say('weather.no_data')}.",
            *[voice.say("weather.partial")] * (bool(parts) and not is_whole),
        ]
    )


def _known(days: Sequence[Outlook], field: str) -> list[float]:
    return [value for day in days if (value := getattr(day, field)) is not None]
