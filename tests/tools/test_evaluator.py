"""The evaluator against a slow and obvious one, across units, clock changes and gaps in the data."""

from datetime import datetime, timedelta
from types import SimpleNamespace
from zoneinfo import ZoneInfo

from hypothesis import given, settings
from hypothesis import strategies as st

from weather_language import language
from weather_language.when import parse_when
from weather_tools.evaluator.hours import figure_of
from weather_tools.hourly.series import Hourly, Series
from weather_tools.queries.planning import plan_stops
from weather_tools.queries.stop_weather import StopWeather
from weather_tools.queries.verdicts import judge, truths_of_rows
from weather_tools.wording.formatter import Formatter
from weather_wire.query import Query
from weather_wire.questions import Place

HOUR = 3_600
DAYS, HOURS = 3, 120
WEEK = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
# Each is the day before a clock change, one of them at midnight, or is in a zone off the whole hour.
FIRST_DAYS = [
    ("Europe/London", "2027-03-27"),
    ("America/New_York", "2027-11-06"),
    ("America/Santiago", "2027-09-04"),
    ("Asia/Kathmandu", "2027-01-08"),
]
FROM_METRIC = {
    "temperature": {"C": lambda c: c, "F": lambda c: c * 9 / 5 + 32},
    "gusts": {
        "km/h": lambda v: v,
        "mph": lambda v: v / 1.609344,
        "m/s": lambda v: v / 3.6,
        "kn": lambda v: v / 1.852,
    },
    "precipitation": {"mm": lambda v: v, "cm": lambda v: v / 10, "in": lambda v: v / 25.4},
}
# Values are whole numbers and limits lie halfway between, so that rounding cannot decide a case.
LEVELS = (0, 1, 5, 20)


@st.composite
def columns(draw):
    """Runs of equal values, or long windows would never be met."""
    runs = draw(
        st.lists(st.tuples(st.sampled_from([*LEVELS * 2, None]), st.integers(1, 30)), min_size=1, max_size=12)
    )
    values = [value for value, length in runs for _ in range(length)]
    return (values * HOURS)[:HOURS]


@st.composite
def conditions(draw, measure, has_hours):
    unit = draw(st.sampled_from(sorted(FROM_METRIC[measure])))
    return {
        "measure": measure,
        "unit": unit,
        draw(st.sampled_from(["above", "below"])): FROM_METRIC[measure][unit](
            draw(st.sampled_from([0.5, 3.5, 12.5]))
        ),
        "negated": draw(st.booleans()),
        "throughout": draw(st.booleans()),
        **({"hours": draw(st.integers(1, 12)), "then": draw(st.booleans())} if has_hours else {}),
    }


@st.composite
def cases(draw, has_hours=False):
    zone, day = draw(st.sampled_from(FIRST_DAYS))
    first = datetime.fromisoformat(day).replace(tzinfo=ZoneInfo(zone))
    measures = draw(st.lists(st.sampled_from(sorted(FROM_METRIC)), min_size=1, unique=True))
    start, end = draw(st.sampled_from([(0, 24), (0, 24), (0, 5), (7, 9), (6, 22)]))
    days = [
        WEEK[(first.weekday() + each) % 7] for each in draw(st.sets(st.integers(0, DAYS - 1), min_size=1))
    ]
    return SimpleNamespace(
        first=first,
        hours_of_day=range(start, end),
        weekdays=days,
        conditions=[draw(conditions(each, has_hours)) for each in measures],
        any_condition=draw(st.booleans()),
        columns={name: draw(columns()) for name in measures},
    )


def weather_of(case):
    last = case.first + timedelta(days=DAYS - 1)
    query = Query(
        ask="whether",
        when=f"{case.first:%Y-%m-%d} to {last:%Y-%m-%d}",
        weekdays=case.weekdays,
        times=f"{case.hours_of_day.start}:00-{case.hours_of_day.stop}:00",
        conditions=case.conditions,
        any_condition=case.any_condition,
    )
    now = case.first - timedelta(hours=5)
    place = Place(asked="", name="", label="", latitude=0, longitude=0, timezone=case.first.tzinfo.key)
    context = SimpleNamespace(
        places_of={None: [place]},
        formatter=lambda _: Formatter(language(), "metric", now),
        periods=lambda _, words, looking_back: parse_when(words)(now),
    )
    (stop,) = plan_stops(context, query)
    series = Series(case.first.timestamp(), case.columns)
    return StopWeather(stop, Hourly(place, stop.periods, now.timestamp(), forecast=[series]))


def asked_hours(case):
    """The number of each hour that is asked about, by its date."""
    by_date = {}
    for number in range(HOURS):
        local = datetime.fromtimestamp(case.first.timestamp() + number * HOUR, case.first.tzinfo)
        is_in_period = (local.date() - case.first.date()).days < DAYS
        if is_in_period and WEEK[local.weekday()] in case.weekdays and local.hour in case.hours_of_day:
            by_date.setdefault(local.date(), []).append(number)
    return by_date


def slowly(case, condition, numbers):
    """Known only if it comes out the same whether the missing hours are very low or very high."""

    def passes(value):
        shown = FROM_METRIC[condition["measure"]][condition["unit"]](value)
        is_within = shown > condition["above"] if "above" in condition else shown < condition["below"]
        return is_within != condition["negated"]

    def holds(instead):
        values = [case.columns[condition["measure"]][number] for number in numbers]
        values = [instead if value is None else value for value in values]
        if condition["measure"] == "precipitation":
            return passes(sum(values))
        return (all if condition["throughout"] else any)(map(passes, values))

    return holds(0) if holds(0) == holds(1_000) else None


def together(truths, is_any):
    outcomes = {
        (any if is_any else all)(guess if each is None else each for each in truths)
        for guess in (True, False)
    }
    return outcomes.pop() if len(outcomes) == 1 else None


def all_conditions(case, numbers):
    return together([slowly(case, each, numbers) for each in case.conditions], case.any_condition)


def windows(case):
    """The outcome for each hour at which a window can start, and the length that must lie in the period."""
    layout, offset, longest = [], 0, 0
    for condition in case.conditions:
        if condition["then"]:
            offset, longest = offset + longest, 0
        layout.append((condition, offset, condition["hours"]))
        longest = max(longest, condition["hours"])
    length = min(hours for _, offset, hours in layout if offset == 0)
    asked = {number for numbers in asked_hours(case).values() for number in numbers}
    return length, {
        start: together(
            [
                slowly(case, each, range(start + offset, start + offset + hours))
                for each, offset, hours in layout
            ],
            case.any_condition,
        )
        for start in sorted(asked)
        if asked >= set(range(start, start + length))
    }


@settings(deadline=None, max_examples=150)
@given(cases())
def test_a_verdict_is_that_of_the_hours_asked_about(case):
    numbers = [number for each in asked_hours(case).values() for number in each]

    judgement = judge(weather_of(case))

    assert judgement.verdict is all_conditions(case, numbers)
    assert [each.holds for each in judgement.checks] == [
        slowly(case, each, numbers) for each in case.conditions
    ]


@settings(deadline=None, max_examples=150)
@given(cases())
def test_each_day_is_judged_and_totalled_by_its_own_hours(case):
    weather, measure = weather_of(case), case.conditions[0]["measure"]
    days, column = asked_hours(case), case.columns[measure]

    assert [day.period.start.date() for day in weather.days] == list(days)
    assert truths_of_rows(weather, weather.days) == [all_conditions(case, each) for each in days.values()]
    for day, numbers in zip(weather.days, days.values(), strict=True):
        known = [column[number] for number in numbers if column[number] is not None]
        total = figure_of(day.hours, measure, "total")
        assert (total.value, total.is_complete) == (sum(known) if known else None, len(known) == len(numbers))


@settings(deadline=None, max_examples=200)
@given(cases(has_hours=True))
def test_spells_are_the_windows_that_are_known_to_hold(case):
    weather, (length, truths) = weather_of(case), windows(case)

    window = weather.stop.window
    by_start = window.starts(weather.timeline)
    spells = window.spells([start for start in window.candidates(weather.hours.times) if by_start[start]])

    found = [
        (start - case.first.timestamp()) / HOUR
        for spell in spells
        for start in range(spell.start, spell.end - (length - 1) * HOUR, HOUR)
    ]
    assert found == [start for start, holds in truths.items() if holds]
    assert judge(weather).verdict is together(list(truths.values()), is_any=True)
