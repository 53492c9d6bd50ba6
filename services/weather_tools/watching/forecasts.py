"""The events in a forecast, for a rule on the weather or on a window of dry hours."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from weather_common.when.phrases import period
from weather_tools.watching.conditions import Judged, judge, topic_of
from weather_tools.watching.wording import describe_condition
from weather_tools.weather.outlooks import summarise
from weather_tools.weather.readings import HOUR, Forecast, from_this_hour
from weather_tools.wording.descriptions import describe_outlook
from weather_tools.wording.voice import Voice
from weather_wire.findings import Brief, Event, Finding, Span
from weather_wire.questions import Period

AHEAD_HOURS = 48
# An event that has just come into sight is told whole, or it would seem to worsen as the rest came in.
BEYOND_HOURS = 24
APART_HOURS = 6
# Any source covers this much, so a gap in it is missing data and not just the end of the forecast.
SURELY_COVERED_HOURS = 48
LEAST_KNOWN = 0.75


def spans_looked_at(brief: Brief, now: float) -> list[Span]:
    start = from_this_hour(now)
    if not brief.periods:
        return [Span(start=start, end=now + HOUR * ((brief.rule.ahead_hours or AHEAD_HOURS) + BEYOND_HOURS))]
    ahead = (each for each in brief.periods if each.end.timestamp() > now)
    return [Span(start=max(start, each.start.timestamp()), end=each.end.timestamp()) for each in ahead]


def as_period(start: float, end: float, voice: Voice) -> Period:
    return period(datetime.fromtimestamp(start, UTC), datetime.fromtimestamp(end, UTC), voice.zone)


def find_in_forecast(brief: Brief, forecast: Forecast, voice: Voice) -> Finding:
    now, what = voice.now.timestamp(), describe_condition(voice, brief.rule)
    spans = spans_looked_at(brief, now)
    hours = [hour for span in spans for hour in forecast.hours_between(span.start, span.end)]
    known = [each for each in judge(brief, hours) if each.holds is not None]
    horizon = spans[-1].end - BEYOND_HOURS * HOUR * (not brief.periods) if spans else now

    is_window = brief.rule.kind == "window"
    # A window must lie ahead, where a frost that began this hour is still news.
    holding = (each for each in known if each.holds and not (is_window and each.hour.at < now - HOUR / 4))
    events = [
        _event(brief, voice, run, what, is_open=not brief.periods and run[-1] is known[-1])
        for run in _runs(holding, 1 if is_window else APART_HOURS)
        if run[0].hour.at < horizon and len(run) >= (brief.rule.hours or 1)
    ]
    soon = now + SURELY_COVERED_HOURS * HOUR
    expected = sum(max(0, min(span.end, soon) - span.start) // HOUR for span in spans)
    has_data = sum(each.hour.at < soon for each in known) >= LEAST_KNOWN * expected
    if events:
        text = events[0].text
    elif not has_data:
        text = voice.say("cannot_tell")
    elif known:
        text = voice.say("watch.nothing", until=voice.moment(min(horizon, known[-1].hour.at + HOUR)))
    else:
        text = voice.say("watch.not_yet")
    clear = _runs((each for each in known if each.is_clear), 1)
    return Finding(
        text=text,
        has_data=has_data,
        events=events,
        apart_seconds=APART_HOURS * HOUR,
        clear=[Span(start=run[0].hour.at, end=run[-1].hour.at + HOUR) for run in clear],
    )


def _runs(hours: Iterable[Judged], most_apart: int) -> Iterator[list[Judged]]:
    run: list[Judged] = []
    for each in hours:
        if run and each.hour.at - run[-1].hour.at > most_apart * HOUR:
            yield run
            run = []
        run.append(each)
    if run:
        yield run


def _event(brief: Brief, voice: Voice, run: list[Judged], what: str, is_open: bool) -> Event:
    start, end = run[0].hour.at, run[-1].hour.at + HOUR
    found = as_period(start, end, voice)
    outlook = summarise([each.hour for each in run])
    text = voice.say(
        "watch.found",
        place=brief.place.label,
        what=what,
        when=voice.say("watch.from_on", time=voice.moment(start)) if is_open else voice.period(found),
        weather=describe_outlook(voice, outlook, found, topic_of(brief).measure),
    )
    return Event(start=start, end=end, level=max(each.level for each in run), text=text)
