"""The moves: functions that each merge a follow-up with the previous request in one way.

Most times and places are inherited separately, in earlier_days.py and earlier_places.py.
"""

from collections.abc import Callable, Sequence

from weather_agent.reader.conditions import is_feared, settle_measures, shown_measures
from weather_agent.reader.facts import facts_of
from weather_agent.reader.frames import Frame, Test
from weather_agent.reader.lexicon import kinds
from weather_language.when.parts import weekdays_in, within_parts
from weather_language.when.words import WEEKDAYS
from weather_wire.query import Stop

_SUBJECT = ("tests", "measures", "hazards", "severity", "activities", "duration", "base")
_MANNER = ("length", "by", "peak", "direction", "than")


def _inherit(frame: Frame, last: Frame, parts: Sequence[str], marks: str) -> Frame:
    for part in parts:
        setattr(frame, part, getattr(frame, part) or getattr(last, part))
    frame.marks |= last.marks & kinds(marks)
    return frame


def _new(frame: Frame, _last: Frame) -> Frame:
    return frame


def _plain(frame: Frame, _last: Frame) -> Frame:
    """ "What's it doing in Leeds?" asks for the weather without naming it."""
    frame.marks.add("weather")
    return frame


def _same_subject(frame: Frame, last: Frame) -> Frame:
    """ "When does it start?" and "Which days?" ask something else about the same conditions."""
    return _inherit(frame, last, _SUBJECT, "of_the_subject")


def _same_measure(frame: Frame, last: Frame) -> Frame:
    """ "How much?" and "Is that normal?" are about the same measure, without the limits on it."""
    frame.measures = frame.measures or shown_measures(last)
    return frame


def _same_heat(frame: Frame, last: Frame) -> Frame:
    """After the sea's temperature, "Is that warmer than Faro?" is about the sea too."""
    frame.measures = shown_measures(last)
    return frame


def _with_the_weather(frame: Frame, last: Frame) -> Frame:
    """ "Thursday hour by hour" may mean the last measure or the weather, so it gets both."""
    own = shown_measures(last)
    frame.measures = own and list(dict.fromkeys([*own, "temperature", "precipitation"]))
    return _plain(frame, last)


def _side_by_side(frame: Frame, last: Frame) -> Frame:
    """ "Is York any better than Leeds?" gets the last measure for each, since "better" may go either way."""
    frame.asks, frame.marks = set(), frame.marks - {"than", "any", "is"}
    return _same_measure(frame, last)


def _of_the_rain(frame: Frame, _last: Frame) -> Frame:
    """After a forecast, "When does it stop?" is about its rain or snow."""
    frame.tests = [Test(check="wet")]
    return frame


def _same_manner(frame: Frame, last: Frame) -> Frame:
    """ "And snow?" and "And the coldest?" ask the same about something else."""
    frame.asks = frame.asks - {"tell"} or last.asks
    frame.marks.discard("open")
    return _inherit(frame, last, ("length", "by"), "of_the_rows")


def _edit(frame: Frame, last: Frame) -> Frame:
    """ "And Sunday?", "In knots" and "What about 25?" change one part of the last question."""
    is_a_judgement = "best" in frame.asks and facts_of(last).fits("yes_or_no !searches")
    frame.asks, frame.activities = last.asks, last.activities
    frame.marks -= {"open", "can", "is", "tense:future", "tense:now"}
    if frame.has("says_all_day") and is_feared(last):  # Rain in any hour of that day is still a yes.
        frame.marks.discard("stay")
    _inherit(_same_subject(frame, last), last, _MANNER, "of_the_manner")
    frame.than = frame.than if frame.direction or "compare" in frame.asks else None
    if not frame.has("time", "clock", "shift"):
        frame.marks |= last.marks & {"tense:future", "tense:now", "is"}
    if not frame.stops and last.stops[1:] and (frame.has_time or not last.stops[0].when):
        frame.stops = [Stop(place=stop.place) for stop in last.stops]
    frame.gap = frame.gap or (last.gap if last.has("summit") and frame.height_m is None else None)
    limits = [each for each in frame.tests if each.number is not None]
    if frame.figure and len(limits) == 1:
        limits[0].number, limits[0].unit = frame.figure.number, frame.figure.unit or limits[0].unit
        frame.figure = None
        settle_measures(frame, [])
    elif is_a_judgement or (frame.has("unit") and any(each.number and not each.unit for each in limits)):
        # After "Is Sunday better?", a yes or no to the previous question would look like the answer to this
        # one.
        # A limit with no unit would change its meaning in new units. Both cases show the figures instead.
        frame.measures, frame.tests, frame.asks = shown_measures(frame), [], set()
    return frame


def _with_time(frame: Frame, last: Frame) -> Frame:
    """ "On Saturday" and "In the evening" answer a clarifying question about the time."""
    hours = within_parts([*last.hours, *frame.hours])
    return last.model_copy(
        update={
            **{"days": frame.days or last.days, "weekdays": frame.weekdays or last.weekdays, "shift": None},
            "hours": hours if len(hours) == 1 else frame.hours or last.hours,
            "marks": last.marks - kinds("of_an_unknown_time") | (frame.marks & {"time", "clock", "weekdays"}),
        }
    )


def _again(frame: Frame, last: Frame) -> Frame:
    """Repeats the last question, whose answer already says when a spell ends or when a peak occurs."""
    return last.model_copy(update={"marks": last.marks | {"move:edit"}})


def _add(frame: Frame, last: Frame) -> Frame:
    """ "And gusts under 13" adds a condition to a search, or replaces the one on the same measure."""
    own = {each.measure or each.check for each in frame.tests}
    frame.tests = [*(each for each in last.tests if (each.measure or each.check) not in own), *frame.tests]
    return _edit(frame, last)


def _watch_that(frame: Frame, last: Frame) -> Frame:
    """ "Warn me if that happens" watches the last conditions, at the same hours of the day."""
    frame.tests, frame.hazards, frame.duration = last.tests, last.hazards, frame.duration or last.duration
    frame.hours, frame.weekdays = frame.hours or last.hours, frame.weekdays or last.weekdays
    frame.height_m = frame.height_m or last.height_m
    frame.marks |= last.marks & {"alerts", "either", "daylight", "height:ground"}
    return frame


def _another_watch(frame: Frame, last: Frame) -> Frame:
    """ "And frost too" sets a second watch, for the same places."""
    frame.intent, frame.stops = "watch", frame.stops or last.stops
    return frame


def _same_watch(frame: Frame, last: Frame) -> Frame:
    """ "And in York too" sets the same watch for another place."""
    marks = last.marks - {"tense:future", "there", "here", "notify:know", "notify:when", "notify:if"}
    return last.model_copy(update={"stops": frame.stops, "marks": marks | {"move:same_watch"}})


def _change_watch(frame: Frame, last: Frame) -> Frame:
    """ "Make that 40" and "Only on Tuesdays" change the watch that was just set."""
    if frame.days and not frame.weekdays and (named := weekdays_in(frame.days))[1:]:
        frame.days, frame.weekdays = None, [WEEKDAYS[each][:3] for each in named]
    is_a_briefing = last.intent == "briefing" or last.has("of_a_briefing")
    if (is_a_briefing or last.told) and "moment" in facts_of(frame):
        frame.told, frame.hours = frame.hours, []
    return Frame(intent="change", marks={"it", *["of_a_briefing"] * is_a_briefing}, becomes=frame)


def _prefer(frame: Frame, _last: Frame) -> Frame:
    return Frame(intent="prefer", units=frame.units)


def _list_watches(_frame: Frame, _last: Frame) -> Frame:
    return Frame(intent="list")


MOVES: dict[str, Callable[[Frame, Frame], Frame]] = {
    each.__name__.removeprefix("_"): each
    for each in (
        *(_new, _plain, _edit, _with_time, _again, _add, _same_subject, _same_measure, _same_manner),
        *(_with_the_weather, _same_heat, _side_by_side, _of_the_rain),
        *(_watch_that, _another_watch, _same_watch, _change_watch, _prefer, _list_watches),
    )
}
