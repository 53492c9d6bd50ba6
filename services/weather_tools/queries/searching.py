"""Finding a time: when the conditions next or last hold, and when is best."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from weather_tools.calls.context import CallContext, Report
from weather_tools.calls.result_data import outlook_figures
from weather_tools.evaluator.conditions import has_durations
from weather_tools.evaluator.hours import Hours, known, mean
from weather_tools.evaluator.logic import Truth
from weather_tools.evaluator.spells import Spell, discomfort, most_pleasant
from weather_tools.queries.counting import row_name
from weather_tools.queries.replies import Reply, check_of, spell_rows
from weather_tools.queries.snow import snow_instead
from weather_tools.queries.stop_weather import Row, StopWeather
from weather_tools.queries.tables import table_of
from weather_tools.queries.telling import describe_row, summed_up
from weather_tools.queries.verdicts import outcome_of, starts_in, truths_of_rows, window_checks
from weather_tools.weather.outlooks import last_day
from weather_tools.weather.readings import HOUR
from weather_tools.wording.formatter import capitalised
from weather_tools.wording.outcomes import describe_outcome
from weather_tools.wording.tests import describe_tests, describe_unwanted
from weather_wire.query import Step
from weather_wire.questions import Check

# The best time starts outside these hours only if no time within them will do.
WAKING_HOURS = range(6, 22)


class Found(NamedTuple):
    row: Row | None
    truths: dict[float, Truth]
    """By the start of each hour or row that was tried, in order."""
    step: Step


def search(context: CallContext, weather: Sequence[StopWeather]) -> Reply:
    if weather[0].stop.query.by == "place" and weather[0].stop.query.ask == "best":
        return _best_place(weather)
    found = [(each, _find(each)) for each in weather]
    reports = [_report(each, found) if found.row else _not_found(each, found) for each, found in found]
    return Reply(reports, table_of([(each, [found.row] if found.row else []) for each, found in found]))


def _find(weather: StopWeather) -> Found:
    stop, query = weather.stop, weather.stop.query
    # A limit on a total, such as "more than 20 cm of snow", is searched by the day and not by the hour.
    is_of_totals = any(test.is_total for test in stop.tests) and not has_durations(query)
    step = query.by if query.by not in (None, "quarter_hour", "place") else "day" if is_of_totals else "hour"
    return _find_spell(weather) if step == "hour" else _find_row(weather, step or "day")


def _find_spell(weather: StopWeather) -> Found:
    window, ask = weather.stop.window, weather.stop.query.ask
    by_start = window.starts(weather.timeline)
    truths = {start: by_start[start] for start in starts_in(weather, weather.hours)}
    holding = [start for start, holds in truths.items() if holds]
    if ask == "best":
        zone = weather.stop.formatter.zone
        waking = [start for start in holding if datetime.fromtimestamp(start, zone).hour in WAKING_HOURS]
        best = most_pleasant(weather.timeline, waking or holding, window.length)
        spells = [] if best is None else [Spell(best, best + window.length * HOUR)]
        truths |= {} if spells else dict.fromkeys(holding)
    else:
        spells = window.spells(holding)[-1:] if ask == "last" else window.spells(holding)[:1]
    return Found(next(iter(spell_rows(weather, spells)), None), truths, "hour")


def _find_row(weather: StopWeather, step: Step) -> Found:
    rows, ask = weather.rows(step), weather.stop.query.ask
    if step == "day" and ask != "last" and rows[1:] and not weather.stop.query.times:
        # A day of which only the night is left is not the next sunny day, nor the best one.
        is_over = not any(rows[0].hours["daytime"]) and any(rows[1].hours["daytime"])
        rows = rows[1:] if is_over else rows
    truths = truths_of_rows(weather, rows)
    holding = [row for row, holds in zip(rows, truths, strict=True) if holds]
    if ask == "best":
        scored = [(score, row) for row in holding if (score := _discomfort(weather, row)) is not None]
        holding = [min(scored, key=lambda each: each[0])[1]] if scored else []
    starts = (row.parts[0].start.timestamp() for row in rows)
    return Found(
        holding[-1 if ask == "last" else 0] if holding else None, dict(zip(starts, truths, strict=True)), step
    )


def _discomfort(weather: StopWeather, row: Row) -> float | None:
    """A day that is under way must be good both as a whole and in what is left of it."""
    left = _mean_discomfort(row.hours)
    if left is None or weather.stop.query.by != "day":
        return left
    return max(left, _mean_discomfort(weather.with_elapsed(row)) or left)


def _mean_discomfort(hours: Hours) -> float | None:
    scores = discomfort(hours.where(hours["daytime"]) or hours)
    return None if None in scores else mean(known(scores))


def _tests(weather: StopWeather, step: Step) -> str:
    stop = weather.stop
    return describe_tests(
        stop.formatter, stop.tests, stop.window, stop.query.any_condition, is_hourly=step == "hour"
    )


def _report(weather: StopWeather, found: Found) -> Report:
    (row, truths, step), stop, formatter = found, weather.stop, weather.stop.formatter
    assert row
    start, end = row.parts[0].start.timestamp(), row.parts[-1].end.timestamp()
    if step == "hour" or has_durations(stop.query):
        by_start = stop.window.starts(weather.timeline) if step != "hour" else truths
        first = next(each for each in stop.window.candidates(row.hours.times) if by_start[each])
        figures, checks = window_checks(weather, Spell(first, end))
    else:
        outcomes = [(test, outcome_of(weather, test, [row])) for test in stop.tests]
        figures = formatter.clauses(
            describe_outcome(formatter, *each, row.period, stop.is_past) for each in outcomes
        )
        checks = [check_of(stop, *each, row.period) for each in outcomes]
    has_limits = stop.window.reach > stop.window.length or any(test.unit for test in stop.tests)
    general = describe_row(weather, row, [test.measure for test in stop.tests if has_limits])
    lines = [
        formatter.labelled(
            _lead(weather, found, row), f"{figures}. {capitalised(general)}" if has_limits else general
        )
    ]
    passed_over = (
        holds for at, holds in truths.items() if (at >= end if stop.query.ask == "last" else at < start)
    )
    if stop.query.ask != "best" and None in passed_over:
        lines.append(formatter.say("weather.partial"))
    data = {"found": outlook_figures(weather.outlook(row.period), row.period, formatter.zone)}
    return Report(stop.place, " ".join(lines), weather.periods, data, verdict=True, checks=checks)


def _lead(weather: StopWeather, found: Found, row: Row) -> str:
    stop, formatter, ask, period = weather.stop, weather.stop.formatter, weather.stop.query.ask, row.period
    when = row_name(weather, found.step, row)
    # A spell that reaches the end of the forecast may go on, so its end is not stated.
    runs_to_the_end = period.end >= weather.parts[-1].end - timedelta(hours=stop.window.reach)
    if ask == "next" and found.step == "hour" and runs_to_the_end and len(row.hours) > 24:
        when = formatter.say("watch.from_on", time=formatter.moment(period.start.timestamp()))
    elif ask == "next" and found.step == "hour" and period.start <= formatter.now and not runs_to_the_end:
        until, tests = formatter.moment(period.end.timestamp()), _tests(weather, found.step)
        return capitalised(formatter.say("query.found.under_way", tests=tests, place=stop.label, time=until))
    days_ago = (formatter.now.date() - last_day(period, formatter.zone)).days
    key = "unrivalled" if ask == "best" and len(found.truths) == 1 else ask
    return capitalised(
        formatter.say(
            f"query.found.{key}{'' if stop.tests else '_of_all'}",
            when=when,
            row=formatter.say(f"query.row.{found.step}"),
            tests=_tests(weather, found.step),
            place=stop.label,
            ago=formatter.count("query.days_ago", days_ago)
            if days_ago
            else formatter.say("change.days.today"),
        )
    )


def _not_found(weather: StopWeather, found: Found) -> Report:
    """Reports that nothing was found, but only for hours that have figures. Missing data is not a "no"."""
    stop, formatter, truths = weather.stop, weather.stop.formatter, list(found.truths.values())
    while len(truths) > 1 and truths[-1] is None and len(found.truths) - len(truths) < stop.window.reach:
        truths.pop()  # the last windows run past the forecast
    is_known = False in truths or not truths
    row = formatter.say(f"query.row.{found.step}")
    unwanted = describe_unwanted(formatter, stop.tests, stop.window)
    key, tests = ("none_without", unwanted) if unwanted else ("none", _tests(weather, found.step))
    if stop.tests[1:] and stop.tests[0].condition.negated and not stop.query.any_condition:
        key = "none_of_all"  # Otherwise the sentence would start "no time with no rain".
    text = formatter.say(f"query.found.{key}", row=row, tests=tests, place=stop.label, when=weather.when)
    text = " ".join([text, *snow_instead(weather)])
    if not is_known:
        text = formatter.labelled(stop.label, formatter.say("cannot_tell"))
    elif None in truths:
        text = f"{text} {formatter.say('weather.partial')}"
    checks: list[Check] = []
    if is_known and truths and found.step == "hour" and (has_durations(stop.query) or stop.tests[1:]):
        start = stop.window.nearest_miss(weather.timeline, list(found.truths))
        figures, checks = window_checks(weather, Spell(start, start + stop.window.length * HOUR))
        text += " " + formatter.say("query.found.nearest", time=formatter.moment(start), figures=figures)
    is_sure = None not in found.truths.values() and not weather.days_beyond
    return Report(stop.place, text, weather.periods, verdict=False if is_sure else None, checks=checks)


def _best_place(weather: Sequence[StopWeather]) -> Reply:
    rows = [(each, each.rows("place")) for each in weather]
    scores = [(_discomfort(each, row[0]), each) for each, row in rows if truths_of_rows(each, row)[0]]
    scored = [(score, each.stop.name) for score, each in scores if score is not None]
    formatter, tests = weather[0].stop.formatter, _tests(weather[0], "place")
    if scored and len(scored) == len(scores):
        summary = formatter.say(
            f"query.places.{'best' if weather[1:] else 'unrivalled'}", name=min(scored)[1]
        )
    else:
        summary = (
            formatter.say("cannot_tell") if scores else formatter.say("query.places.no_best", tests=tests)
        )
    reports = [Report(each.stop.place, each.headed(summed_up(each)), each.periods) for each in weather]
    return Reply(reports, table_of(rows), summary)
