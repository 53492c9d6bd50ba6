"""Describes a frame as a set of strings (facts), and matches the tables in data/decisions.toml on them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache, lru_cache
from itertools import combinations

from weather_agent.reader.conditions import activity_table, is_feared, shown_measures
from weather_agent.reader.frames import Frame
from weather_agent.reader.lexicon import data_file, kinds
from weather_language.when import parse_when
from weather_language.when.parts import is_a_moment
from weather_language.when.words import MONTHS, plain

_AMOUNTS = ("rain", "precipitation", "snow", "sunshine", "evapotranspiration")
_A_MONDAY = datetime(2024, 1, 1, tzinfo=UTC)
_DATE = re.compile(rf"\d(th|[-/]\d)|{'|'.join(MONTHS)}")


class Facts(set[str]):
    def fits(self, pattern: str) -> bool:
        return any(
            all(not self.isdisjoint(wanted) or not unwanted <= self for wanted, unwanted in terms)
            for terms in _compiled(pattern)
        )

    def decide(self, table: str) -> str:
        return _decided(frozenset(self), table)


@lru_cache(maxsize=1_024)
def _decided(given: frozenset[str], table: str) -> str:
    facts, lines = Facts(given), (line.split("->") for line in data_file("decisions")[table])
    return next(str(result).strip() for pattern, result in lines if facts.fits(pattern))


@cache
def _compiled(pattern: str) -> list[list[tuple[set[str], set[str]]]]:
    """For each term of each alternative: the facts that satisfy it, and those whose absence does."""
    alternatives = ([term.split(",") for term in each.split()] for each in pattern.split("|"))
    return [
        [({*term}, {each[1:] for each in term if each[0] == "!"}) for term in terms] for terms in alternatives
    ]


def facts_of(frame: Frame, last: Frame | None = None) -> Facts:
    """The frame's facts. Those of `last`, the previous request, are added with a prefix: `last.tests`."""
    if last:
        return Facts({*facts_of(frame), "last", *(f"last.{each}" for each in facts_of(last))})
    # Fields can be inherited from the previous frame while the marks stay unchanged, so these facts come from
    # the fields.
    parts = _parts(frame)
    facts = Facts(each for each in frame.marks if each.partition(":")[0] not in parts)
    for kind, values in parts.items():
        facts.update(fact for each in values if each for fact in (kind, f"{kind}:{each}"))
    facts.update(name for name, is_so in _worked_out(frame).items() if is_so)
    return Facts(_with_derived(frozenset(facts)))


@lru_cache(maxsize=1_024)  # Facts hold no places or figures, so many requests share a cache entry.
def _with_derived(given: frozenset[str]) -> frozenset[str]:
    facts = Facts(given)
    for name, pattern in data_file("decisions")["facts"].items():
        facts.update([name] * facts.fits(pattern))
    return frozenset(facts)


def _parts(frame: Frame) -> dict[str, list[str | None]]:
    return {
        **{"ask": [*frame.asks], "length": [frame.length], "by": [frame.by], "peak": [frame.peak]},
        **{"compare": [frame.direction], "than_time": [frame.than], "activity": [*frame.activities]},
        "intent": [frame.intent],
        "shows": [*shown_measures(frame)],
        **{"check": [test.check for test in frame.tests], "measure": [*frame.measures]},
    }


def _worked_out(frame: Frame) -> dict[str, object]:
    tests, shown, days = frame.tests, shown_measures(frame), plain(frame.days or "")
    grammar, checks = data_file("grammar"), {test.check for test in frame.tests}
    is_one_of_two = checks in map(set, grammar["alternatives"]) or "advice" in frame.measures
    return {
        **{"tests": tests, "one_test": len(tests) == 1, "many_tests": tests[1:]},
        **{"measures": frame.measures, "many_measures": shown[1:], "amount": {*shown[:1]} & {*_AMOUNTS}},
        **{"stops": frame.stops, "two_stops": len(frame.stops) == 2, "many_stops": frame.stops[1:]},
        **{"days": days, "hours": frame.hours, "time_given": frame.has_time, "duration": frame.duration},
        **{
            "today": days in ("", "today", "later"),
            "soon": days == "soon",
            "two_days": " and " in days,
            "open_ended": days.startswith("to "),
            "listed_days": " or " in days,
            "dated": _DATE.search(days),
        },
        "at_home": [stop.place for stop in frame.stops] == ["home"],
        "itinerary": any(stop.when for stop in frame.stops),
        "many_days": count_days(frame.days) > 1,
        "bygone": frame.has("tense:past") or re.search(r"last|past|yesterday|ago|since|\d{4}$", days),
        "since": days.startswith("since"),
        "moment": len(frame.hours) == 1 and is_a_moment(frame.hours[0]),
        "horizon": re.search(r"week$|next \d|month", days) and "weekend" not in days,
        "shifted": frame.shift,
        "many_units": len(frame.units) > 1,
        "extra": {each for each in frame.marks if ":" not in each} - kinds("in_a_fragment"),
        "bare_limit": any(each.number is not None and not (each.unit or each.measure) for each in tests),
        "bare_six": any(re.fullmatch(r"(at|by) 6(:\d\d)?|6:\d\d", each) for each in frame.hours),
        "bare_hour": any(re.fullmatch(r"(at|by) ([7-9]|1[01])(:\d\d)?", each) for each in frame.hours),
        "many_hours": frame.hours[1:],
        "follows_nothing": any(each.follows for each in tests[:1]) and not tests[1:],
        "many_limits": sum(each.number is not None for each in tests) > 1,
        "limit": any(test.number is not None for test in tests),
        "feared": is_feared(frame),
        "negated": any(test.is_negated for test in tests),
        "contradictory": any(
            a.check and (a.check, a.is_negated) == (b.check, not b.is_negated) and not b.follows
            for a, b in combinations(tests, 2)
        ),
        "timed": frame.duration or any(test.hours for test in tests),
        "showable": checks <= {None, *grammar["checks"]},
        "alternatives": frame.has("either") and is_one_of_two,
        "has_needs": activity_table(frame, "needs"),
    }


def count_days(days: str | None) -> int:
    """About how many days the words cover, whatever the day is today."""
    with suppress(ValueError, OverflowError):
        if when := parse_when(days or ""):
            periods = when(_A_MONDAY)
            return round((periods[-1].end - periods[0].start) / timedelta(days=1))
    return 1
