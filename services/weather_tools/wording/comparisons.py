"""The sentence that says which place or day comes first."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from weather_tools.weather.measures import MEASURES
from weather_tools.weather.picks import PICKS, PickName
from weather_tools.weather.readings import Outlook
from weather_tools.wording.voice import Voice


def describe_pick(voice: Voice, name: PickName, contenders: Mapping[str, Sequence[Outlook]]) -> str:
    pick = PICKS[name]
    measure = MEASURES[pick.measure]
    values = {}
    for label, outlooks in contenders.items():
        figures = [getattr(outlook, pick.field) for outlook in outlooks]
        if not figures or None in figures:
            return voice.say("cannot_tell")
        values[label] = sum(figures) if measure.over_time == "total" else fmean(figures)
    # As shown, so that no winner is named between figures that look the same.
    best = voice.figure(pick.best(list(values.values())), measure.quantity)
    winners = [label for label, value in values.items() if voice.figure(value, measure.quantity) == best]
    if len(winners) == len(values):
        return voice.say("picks.level", measure=voice.say(f"measures.{pick.measure}"), value=best)
    is_mean = measure.over_time != "total" and any(len(each) > 1 for each in contenders.values())
    value = voice.say("picks.on_average", value=best) if is_mean else best
    return voice.say(f"picks.{name}", names=voice.language.listed(winners), value=value)
