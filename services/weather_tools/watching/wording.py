"""A rule in words, to be read back to whoever set it."""

from typing import get_args

from weather_common.unit_choices import nearest_system
from weather_common.units import UNITS
from weather_tools.weather.measures import MEASURES
from weather_tools.wording.descriptions import name_of
from weather_tools.wording.voice import Voice
from weather_wire.query import MeasureName, Weekday
from weather_wire.questions import Period, Place
from weather_wire.rules import Rule

_LIMIT_OF_CHECK = {"freezing": 0, "frost": 2, "cold": 10, "warm": 20, "hot": 28}
_WEEK: tuple[Weekday, ...] = get_args(Weekday)


def describe_condition(voice: Voice, rule: Rule) -> str:
    measure = rule.measure or "temperature"
    limit = voice.language.listed(_limits(voice, measure, rule))
    if limit and MEASURES[measure].over_time == "total" and rule.kind == "weather":
        limit = voice.say("watch.in_a_day", limit=limit)
    if rule.kind == "window":
        window = voice.say(
            "watch.daylight_window" if rule.daylight else "watch.window", hours=rule.hours or 1
        )
        return voice.say("watch.with", what=window, limit=limit) if limit else window
    if rule.check in _LIMIT_OF_CHECK:
        figure = voice.figure(_LIMIT_OF_CHECK[rule.check], "temperature")
        return f"{voice.say(f'next.checks.{rule.check}')} ({figure})"
    return limit or voice.say(f"next.checks.{rule.check}")


def _limits(voice: Voice, measure: MeasureName, rule: Rule) -> list[str]:
    """A rule's figures are in one of the two systems, whatever a country's custom for the wind."""
    unit = UNITS[nearest_system(voice.units) or "metric"][MEASURES[measure].quantity]
    return [
        voice.say(f"next.{side}", measure=name_of(voice, measure), limit=f"{value:g} {unit.symbol}".strip())
        for side, value in (("above", rule.above), ("below", rule.below))
        if value is not None
    ]


def describe_rule(voice: Voice, rule: Rule, place: Place, periods: list[Period], ahead_hours: int) -> str:
    if rule.kind == "briefing":
        return voice.say(
            "watch.briefing", place=place.label, days=_days(voice, rule), time=(rule.at or "").zfill(5)
        )
    if rule.kind == "alerts":
        what = (
            voice.say("watch.warnings_of", hazard=rule.hazard) if rule.hazard else voice.say("watch.warnings")
        )
        if rule.severity:
            what = voice.say("watch.or_worse", what=what, level=voice.say(f"alerts.levels.{rule.severity}"))
        where, standing = place.area.name if place.area else place.label, voice.say("watch.standing")
    else:
        what, where = describe_condition(voice, rule), place.label
        standing = voice.say("watch.looking_ahead", hours=ahead_hours)
    return voice.say("watch.rule", what=what, place=where, when=voice.span(periods) if periods else standing)


def _days(voice: Voice, rule: Rule) -> str:
    numbers = sorted({_WEEK.index(day) for day in rule.days or _WEEK})
    if len(numbers) == len(_WEEK) or numbers == list(range(5)):
        return voice.say("watch.every_day" if len(numbers) == len(_WEEK) else "watch.weekdays")
    names = [voice.language.entry("time.weekdays")[number] for number in numbers]
    return voice.say("watch.every", days=voice.language.listed(names))
