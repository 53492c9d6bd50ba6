"""The sentence that says which place or day comes first."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import TypeVar

from weather_tools.weather.measures import MEASURES
from weather_tools.weather.picks import PICKS, PickName
from weather_tools.weather.readings import Outlook
from weather_tools.wording.voice import Voice
from weather_wire.questions import Period, Place

MOST_WINNERS = 4

Contender = TypeVar("Contender", Place, Period)


def describe_pick(voice: Voice, name: PickName, contenders: Mapping[Contender, Sequence[Outlook]]) -> str:
    pick = PICKS[name]
    measure = MEASURES[pick.measure]
    values: dict[str, float] = {}
    for contender, outlooks in contenders.items():
        label = _label(voice, contender, list(contenders))
        figures = [getattr(outlook, pick.field) for outlook in outlooks]
        if not figures or None in figures:
            return voice.say("cannot_tell")
        values[label] = sum(figures) if measure.over_time == "total" else fmean(figures)
    # As shown, so that no winner is named between figures that look the same.
    best = voice.figure(pick.best(list(values.values())), measure.quantity)
    winners: list[str] = [
        label for label, value in values.items() if voice.figure(value, measure.quantity) == best
    ]
    if len(winners) == len(values):
        return voice.say("picks.level", measure=voice.say(f"measures.{pick.measure}"), value=best)
    is_mean = measure.over_time != "total" and any(len(each) > 1 for each in contenders.values())
    winners = (
        winners if len(winners) <= MOST_WINNERS else [*winners[:MOST_WINNERS], voice.say("picks.others")]
    )
    value = voice.say("picks.on_average", value=best) if is_mean else best
    return voice.say(f"picks.{name}", names=voice.language.listed(winners), value=value)


def _label(voice: Voice, contender: Place | Period, everyone: Sequence[Place | Period]) -> str:
    if isinstance(contender, Period):
        return voice.period(contender)
    namesakes = sum(isinstance(each, Place) and each.name == contender.name for each in everyone)
    return contender.label if namesakes > 1 else contender.name
