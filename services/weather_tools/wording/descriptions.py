"""The sentences that describe a reading or an outlook. What is unknown is left out, or said to be."""

from collections.abc import Iterator
from datetime import timedelta

from weather_tools.weather.measures import MEASURES
from weather_tools.weather.outlooks import is_whole_day, outlook_of
from weather_tools.weather.readings import HOUR, RAINY, SNOWY, WET, Outlook, Reading
from weather_tools.wording.voice import Voice, sentence
from weather_wire.query import MeasureName
from weather_wire.questions import Period

CHANCE_WORTH_SAYING = 20
GUSTS_WORTH_SAYING_KMH = 50


def describe_reading(voice: Voice, reading: Reading) -> str:
    """ "partly cloudy, 19 °C (feels like 18 °C), humidity 56%, wind 12 km/h from the west." """
    parts = [_sky(voice, reading)] if reading.condition else []
    if reading.temperature_c is not None:
        parts.append(voice.figure(reading.temperature_c, "temperature"))
        if reading.feels_like_c is not None:
            felt = voice.figure(reading.feels_like_c, "temperature")
            parts[-1] = voice.say("weather.feels_like", temperature=parts[-1], feels_like=felt)
    outlook = outlook_of(reading)
    parts += _figure(voice, outlook, "humidity", "exact")
    if reading.wind_kmh and reading.wind_from_degrees is not None:
        direction = voice.language.entry("weather.compass")[round(reading.wind_from_degrees / 45) % 8]
        parts.append(
            voice.say("weather.wind_from", speed=voice.figure(reading.wind_kmh, "speed"), direction=direction)
        )
    else:
        parts += _figure(voice, outlook, "wind", "exact")
    for extra in _extras(outlook, None, already=()):
        parts += _figure(voice, outlook, extra, "exact")
    return f"{', '.join(parts) or voice.say('weather.no_data')}."


def describe_outlook(
    voice: Voice,
    outlook: Outlook,
    period: Period,
    measure: MeasureName | None,
    leads_with_temperature: bool = False,
) -> str:
    """ "rain from 14:00, about 6 mm. 3 to 8 °C." """
    if outlook.is_empty:
        return f"{voice.say('weather.no_data')}."
    sky = ", ".join(_wet(voice, outlook, period) if outlook.condition in WET else _fair(voice, outlook))
    # Earlier rain is left out of today's outlook, so "dry" must not seem to be about the whole day.
    has_begun = period.start.timestamp() + 6 * HOUR < voice.now.timestamp() < period.end.timestamp()
    if sky and has_begun and is_whole_day(period) and outlook.condition not in WET:
        sky = voice.say("weather.from_now", weather=sky)
    figures = [*_temperatures(voice, outlook)]
    is_covered = (
        "temperature",
        "snow" if outlook.condition in SNOWY else "rain" if outlook.condition in WET else "",
    )
    for extra in _extras(outlook, measure, already=is_covered):
        figures += _figure(voice, outlook, extra, MEASURES[extra].over_time)
    texts = (", ".join(figures), sky) if leads_with_temperature else (sky, ", ".join(figures))
    first, *rest = [text for text in texts if text] or [voice.say("weather.no_data")]
    partial = [] if outlook.is_complete else [voice.say("weather.partial")]
    return " ".join([f"{first}.", *map(sentence, rest), *partial, *_not_given(voice, outlook, measure)])


def name_of(voice: Voice, measure: MeasureName) -> str:
    """An outlook's rain is all that falls."""
    return voice.say(f"measures.{'precipitation' if measure == 'rain' else measure}")


def _sky(voice: Voice, weather: Reading | Outlook) -> str:
    return voice.say("conditions.hailstorm" if weather.hail else f"conditions.{weather.condition}")


def _wet(voice: Voice, outlook: Outlook, period: Period) -> Iterator[str]:
    condition = _sky(voice, outlook)
    if outlook.condition not in RAINY and outlook.conditions & RAINY:  # or a "yes" to rain shows only snow
        condition = voice.language.listed([condition, voice.say("conditions.rain")])
    start, end = outlook.wet_from, outlook.wet_until
    since = max(period.start, voice.now) if voice.now < period.end else period.start
    starts_later = start is not None and start > since.timestamp()
    ends_sooner = end is not None and end < period.end.timestamp()
    if start and period.end - period.start > timedelta(hours=26):  # a clock time would not say on which day
        yield voice.say("weather.wet_at_times", condition=condition, time=voice.moment(start))
    elif start and end and starts_later and ends_sooner:
        yield voice.say(
            "weather.wet_between", condition=condition, start=voice.clock(start), end=voice.clock(end)
        )
    elif start and starts_later:
        yield voice.say("weather.wet_from", condition=condition, time=voice.clock(start))
    elif end and ends_sooner:
        yield voice.say("weather.wet_until", condition=condition, time=voice.clock(end))
    else:
        yield condition
    if outlook.condition in SNOWY and outlook.snowfall_cm:
        yield voice.say("weather.amount", amount=voice.figure(outlook.snowfall_cm, "snow"))
    elif outlook.precipitation_mm and outlook.condition not in SNOWY:
        yield voice.say("weather.amount", amount=voice.figure(outlook.precipitation_mm, "rain"))
    if outlook.precipitation_chance_percent:
        yield voice.say(
            "weather.chance", chance=voice.figure(outlook.precipitation_chance_percent, "percent")
        )


def _fair(voice: Voice, outlook: Outlook) -> Iterator[str]:
    if outlook.condition:
        yield voice.say(f"conditions.{outlook.condition}")
    if outlook.precipitation_mm:
        yield from _figure(voice, outlook, "rain", "total")
    if (chance := outlook.precipitation_chance_percent or 0) >= CHANCE_WORTH_SAYING:
        yield voice.say("weather.chance_of_rain", chance=voice.figure(chance, "percent"))
    elif outlook.precipitation_mm == 0:
        yield voice.say("weather.dry")


def _temperatures(voice: Voice, outlook: Outlook) -> Iterator[str]:
    if outlook.high_c is None or outlook.low_c is None:
        yield from _figure(voice, outlook, "temperature", "most")
        return
    low, high = voice.number(outlook.low_c, "temperature"), voice.figure(outlook.high_c, "temperature")
    is_steady = low == voice.number(outlook.high_c, "temperature")
    yield high if is_steady else voice.say("weather.range", low=low, high=high)


def _extras(outlook: Outlook, asked: MeasureName | None, already: tuple[str, ...]) -> list[MeasureName]:
    extras: list[MeasureName] = [asked] if asked and asked not in already else []
    if asked != "gusts" and (asked == "wind" or (outlook.gusts_kmh or 0) >= GUSTS_WORTH_SAYING_KMH):
        extras.append("gusts")
    return extras


def _figure(voice: Voice, outlook: Outlook, name: MeasureName, form: str) -> Iterator[str]:
    measure = MEASURES[name]
    if (value := getattr(outlook, measure.field)) is not None:
        yield voice.say(
            f"figure.{form}",
            measure=name_of(voice, name),
            value=voice.figure(value, measure.quantity),
        )


def _not_given(voice: Voice, outlook: Outlook, name: MeasureName | None) -> Iterator[str]:
    if name and getattr(outlook, MEASURES[name].field) is None:
        yield voice.say("weather.not_given", measure=name_of(voice, name))
