"""A rule in words, to be read back to whoever set it."""

from collections.abc import Sequence

from weather_tools.evaluator.conditions import Test
from weather_tools.evaluator.rows import WEEK
from weather_tools.evaluator.spells import Window
from weather_tools.watching.selection import AHEAD_HOURS, WatchQuery
from weather_tools.wording.selections import describe_days_and_hours
from weather_tools.wording.tests import describe_test, describe_tests
from weather_wire.questions import Place

_CELSIUS_OF_CHECK = {"freezing": 0, "frost": 2, "cold": 10, "warm": 20, "hot": 28}


def describe_rule(watch: WatchQuery, places: Sequence[Place]) -> str:
    voice, rule = watch.voice, watch.spec.rule
    names = [each.area.name if each.area and rule.kind == "alerts" else each.label for each in places]
    where = describe_place(watch, voice.language.listed(names))
    if rule.kind == "briefing":
        return _describe_briefing(watch, where)
    what = _describe_warnings(watch) if rule.kind == "alerts" else describe_conditions(watch)
    return voice.say("watch.rule", what=what, place=where, when=", ".join(_when(watch)))


def describe_place(watch: WatchQuery, label: str) -> str:
    voice, rule = watch.voice, watch.spec.rule
    if rule.elevation_m is not None:
        label = voice.say("query.at_height", place=label, height=voice.figure(rule.elevation_m, "altitude"))
    if rule.wind_height_m is not None:
        label = voice.say(
            "watch.wind_height", place=label, height=voice.figure(rule.wind_height_m, "altitude")
        )
    return label


def describe_conditions(watch: WatchQuery) -> str:
    voice, query = watch.voice, watch.query
    if _is_dry_window(watch):
        window = voice.say("watch.daylight_window" if query.daylight else "watch.window", hours=query.hours)
        limits = [describe_test(voice, test, Window([test]), is_hourly=True) for test in watch.tests[1:]]
        return voice.say("watch.with", what=window, limit=voice.language.listed(limits)) if limits else window
    if watch.is_window:
        return describe_tests(voice, watch.tests, watch.window, query.any_condition, is_hourly=True)
    each = [_describe_test(watch, test) for test in watch.tests]
    return voice.language.listed(each, "or" if query.any_condition else "and")


def _is_dry_window(watch: WatchQuery) -> bool:
    has_own_lengths = any(each.hours or each.then for each in watch.query.conditions)
    return watch.spec.rule.kind == "window" and not has_own_lengths and not watch.query.any_condition


def _describe_test(watch: WatchQuery, test: Test) -> str:
    voice, check = watch.voice, None if test.condition.negated else test.condition.check
    nouns = voice.language.entry("watch.checks") if len(watch.tests) == 1 else {}
    text = nouns.get(check) or describe_test(voice, test, watch.window, is_hourly=True)
    if check in _CELSIUS_OF_CHECK:
        return f"{text} ({voice.figure(_CELSIUS_OF_CHECK[check], 'temperature')})"
    return voice.say("watch.in_a_day", limit=text) if test.is_total else text


def _describe_warnings(watch: WatchQuery) -> str:
    voice, rule = watch.voice, watch.spec.rule
    hazard = voice.language.entry("alerts.hazards").get(rule.hazard, rule.hazard)
    what = voice.say("watch.warnings_of", hazard=hazard) if rule.hazard else voice.say("watch.warnings")
    if rule.severity:
        return voice.say("watch.or_worse", what=what, level=voice.say(f"alerts.levels.{rule.severity}"))
    return what


def _describe_briefing(watch: WatchQuery, where: str) -> str:
    voice, spec = watch.voice, watch.spec
    briefing = voice.say("watch.briefing", place=where, days=_days(watch), time=_time(watch))
    measures = [voice.say(f"measures.{name}") for name in watch.query.measures]
    tests = describe_tests(voice, watch.tests, watch.window, watch.query.any_condition) if watch.tests else ""
    topics = [
        voice.language.listed(measures),
        tests,
        *_hours(watch),
        spec.periods and voice.span(spec.periods),
    ]
    about = ", ".join(each for each in topics if each)
    return f"{briefing} {voice.say('watch.covers', what=about)}" if about else briefing


def _when(watch: WatchQuery) -> list[str]:
    voice, spec, rule = watch.voice, watch.spec, watch.spec.rule
    told = [voice.say("watch.told_at", days=_days(watch), time=_time(watch))] if rule.at else []
    if spec.periods:
        return [voice.span(spec.periods), *_hours(watch), *told]
    if rule.kind == "alerts" or (rule.at and not rule.ahead_hours):
        return [*_hours(watch), *told, voice.say("watch.standing")]
    return [*_hours(watch), *told, voice.say("watch.looking_ahead", hours=rule.ahead_hours or AHEAD_HOURS)]


def _hours(watch: WatchQuery) -> list[str]:
    in_daylight = [watch.voice.say("query.in_daylight")] * (
        watch.query.daylight and not _is_dry_window(watch)
    )
    return [*describe_days_and_hours(watch.voice, watch.query), *in_daylight]


def _time(watch: WatchQuery) -> str:
    return watch.voice.time_of_day(*map(int, (watch.spec.rule.at or "").split(":")))


def _days(watch: WatchQuery) -> str:
    voice, numbers = watch.voice, sorted({WEEK.index(day) for day in watch.spec.rule.days_to_tell or WEEK})
    if len(numbers) == len(WEEK) or numbers == list(range(5)):
        return voice.say("watch.every_day" if len(numbers) == len(WEEK) else "watch.weekdays")
    names = [voice.language.entry("time.weekdays")[number] for number in numbers]
    return voice.say("watch.every", days=voice.language.listed(names))
