"""A result that goes through a stretch of time row by row, for each place."""

from collections.abc import Mapping
from functools import partial

from weather_tools.arguments import Topic
from weather_tools.figures import hourly_figures, outlook_figures
from weather_tools.gathering import Stretch
from weather_tools.inquiry import Inquiry, Report
from weather_tools.weather.readings import Outlook
from weather_tools.weather.timetable import Step, days_of, rows_of
from weather_tools.wording.advice import advise
from weather_tools.wording.comparisons import describe_pick
from weather_tools.wording.descriptions import describe_outlook
from weather_tools.wording.spans import describe_span
from weather_tools.wording.voice import Voice, under_heading
from weather_wire.questions import Period, Place
from weather_wire.tools import ToolResult

MOST_ROWS = 48
MOST_DAYS = 16
MOST_PLACES_DRAWN = 3


def tabulate(
    inquiry: Inquiry, stretches: Mapping[Place, Stretch], by: Step, topic: Topic, advice: bool = False
) -> ToolResult:
    reports, days_by_place, summary = [], {}, ""
    for place, stretch in stretches.items():
        voice = inquiry.voice(place)
        days = days_by_place[place] = stretch.outlooks(days_of(stretch.periods, voice.now), voice.now)
        most = min(MOST_ROWS // len(stretches), MOST_DAYS if by == "day" else MOST_ROWS)
        step, periods = rows_of(stretch.periods, by, most, voice.now)
        rows = days if step == "day" else stretch.outlooks(periods, voice.now) if step else {}
        if step != by and not stretch.is_past:
            inquiry.notes.append(voice.say(f"left_out.{by}"))
        lines = _lines(voice, place, stretch, rows, days, topic)
        if advice and not stretch.is_past:
            lines.append(advise(voice, days, has_warnings=bool(inquiry.extra_data[place]["alerts"])))
        if topic.pick and len(stretches) == 1 and len(contenders := rows or days) > 1:
            summary = describe_pick(
                voice, topic.pick, {period: [each] for period, each in contenders.items()}
            )
        data = {"periods": [outlook_figures(each, period, voice.zone) for period, each in rows.items()]}
        if len(stretches) <= MOST_PLACES_DRAWN:
            data |= hourly_figures(stretch.forecast, stretch.periods, voice.zone)
        known = list(days.values())
        verdict, so_far = topic.verdict(known, stretch.days_beyond), topic.verdict(known)
        reports.append(Report(place, "\n".join(lines), stretch.periods, data, verdict, so_far))
    if len(stretches) > 1 and (topic.pick or not topic.check):
        outlooks = {place: list(days.values()) for place, days in days_by_place.items()}
        summary = describe_pick(voice, topic.pick or "warmest", outlooks)
    return inquiry.result(reports, summary=summary, wants_verdict=topic.check is not None)


def _lines(
    voice: Voice,
    place: Place,
    stretch: Stretch,
    rows: dict[Period, Outlook],
    days: dict[Period, Outlook],
    topic: Topic,
) -> list[str]:
    in_all = partial(describe_span, voice, list(days.values()), topic.measure)
    lines = [
        f"{voice.period(period)}: {describe_outlook(voice, each, period, topic.measure)}"
        for period, each in rows.items()
    ]
    if rows and len(days) > 1 and (stretch.is_past or topic.measure in ("rain", "snow")):
        lines.append(voice.say("span.in_all", figures=in_all()))
    return [under_heading(place.label, lines or [f"{voice.span(stretch.periods)}: {in_all()}"])]
