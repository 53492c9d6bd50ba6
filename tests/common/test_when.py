from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo, available_timezones

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from weather_language.when import AmbiguousDate, parse_when
from weather_language.when.words import MONTHS, WEEKDAYS
from weather_tools.evaluator.rows import grouped
from weather_tools.weather.outlooks import days_of

WEDNESDAY = datetime(2027, 1, 6, 10, 20, tzinfo=ZoneInfo("Europe/Paris"))


def spans(words, now=WEDNESDAY, looking_back=False):
    def short(moment):
        return f"{moment:%Y-%m-%d %H}".removeprefix("2027-").removesuffix(" 00")

    return ", ".join(
        f"{short(each.start)}/{short(each.end)}" for each in parse_when(words)(now, looking_back)
    )


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("now", "01-06 10/01-06 11"),
        ("today", "01-06/01-07"),
        ("tonight", "01-06 18/01-07 06"),
        ("tomorrow morning", "01-07 06/01-07 12"),
        ("this afternoon", "01-06 12/01-06 18"),
        ("Friday evening", "01-08 18/01-08 23"),
        ("Wednesday", "01-06/01-07"),
        ("Monday", "01-11/01-12"),
        ("next Friday", "01-15/01-16"),
        ("this coming Friday", "01-08/01-09"),
        ("this weekend", "01-09/01-11"),
        ("next weekend", "01-16/01-18"),
        ("this week", "01-06/01-11"),
        ("next week", "01-11/01-18"),
        ("5-day", "01-06/01-11"),
        ("over the next couple of days", "01-06/01-08"),
        ("in 3 hours", "01-06 13/01-06 14"),
        ("next 3 hours", "01-06 10/01-06 14"),
        ("in 3 days", "01-09/01-10"),
        ("at 6 a.m.", "01-07 06/01-07 07"),
        ("tomorrow at 3", "01-07 15/01-07 16"),
        ("tonight at 10", "01-06 22/01-06 23"),
        ("tonight at 2am", "01-07 02/01-07 03"),
        ("Saturday from 2 to 5pm", "01-09 14/01-09 17"),
        ("tomorrow 9am-5pm", "01-07 09/01-07 17"),
        ("12 January", "01-12/01-13"),
        ("Jan. 12th, 2027", "01-12/01-13"),
        ("2027-01-12", "01-12/01-13"),
        ("2027-01-12T14:00", "01-12 14/01-12 15"),
        ("2027-01-12/2027-01-14", "01-12/01-15"),
        ("13/1", "01-13/01-14"),
        ("1/13/27", "01-13/01-14"),
        ("the 3rd", "02-03/02-04"),
        ("12-14 January", "01-12/01-15"),
        ("Friday to Monday", "01-08/01-12"),
        ("Saturday and Monday", "01-09/01-10, 01-11/01-12"),
        ("weekend mornings", "01-09 06/01-09 12, 01-10 06/01-10 12"),
        ("last night", "01-05 18/01-06 06"),
        ("last week", "2026-12-28/01-04"),
        ("3 days ago", "01-03/01-04"),
        ("this week last year", "2026-01-06/2026-01-11"),
        ("10 years ago", "2017-01-06/2017-01-07"),
        ("July 1969", "1969-07-01/1969-08-01"),
    ],
)
def test_phrases_mean_what_people_mean(words, expected):
    assert spans(words) == expected


def test_looking_back_a_bare_day_is_the_last_one():
    assert [spans(each, looking_back=True) for each in ("Friday", "3 March")] == [
        "01-01/01-02",
        "2026-03-03/2026-03-04",
    ]


def test_just_after_midnight_tonight_is_the_night_under_way():
    assert spans("tonight", WEDNESDAY.replace(hour=1)) == "01-05 18/01-06 06"


def test_a_date_that_reads_two_ways_is_not_guessed():
    with pytest.raises(AmbiguousDate):
        spans("3/4")


@pytest.mark.parametrize("words", ["", "soonish", "25", "tomorrow banana", "at 27"])
def test_other_words_are_no_time(words):
    assert parse_when(words) is None


ZONES = sorted(available_timezones() - {"localtime"})
moments = st.builds(
    lambda seconds, zone: datetime.fromtimestamp(seconds, ZoneInfo(zone)),
    st.integers(1_500_000_000, 2_100_000_000),
    st.sampled_from(ZONES),
)
AWKWARD = [
    datetime(2027, 3, 27, 12, tzinfo=ZoneInfo("Europe/Paris")),  # the day before a day of 23 hours
    datetime(2027, 10, 2, 12, tzinfo=ZoneInfo("Australia/Lord_Howe")),  # the clocks move half an hour
    datetime(2027, 9, 4, 12, tzinfo=ZoneInfo("America/Santiago")),  # tomorrow has no midnight
    datetime(2027, 10, 31, 2, 30, fold=1, tzinfo=ZoneInfo("Europe/Paris")),  # the second 02:30
    datetime(2027, 1, 1, 0, 5, tzinfo=ZoneInfo("Pacific/Kiritimati")),
]


def awkwardly(test):
    for moment in AWKWARD:
        test = example(now=moment)(test)
    return settings(deadline=None)(given(now=moments)(test))


def local_date(moment, now, seconds=0):
    return (moment + timedelta(seconds=seconds)).astimezone(now.tzinfo).date()


def assert_is_exactly(period, first, last, now):
    edges = [local_date(edge, now, seconds) for edge in (period.start, period.end) for seconds in (-1, 0)]
    assert edges == [first - timedelta(1), first, last, last + timedelta(1)]


def test_in_every_zone_a_year_runs_from_midnight_to_midnight():
    for zone in ZONES:
        now = datetime(2027, 1, 1, 12, tzinfo=ZoneInfo(zone))
        (year,) = parse_when("in 2027")(now)
        assert_is_exactly(year, date(2027, 1, 1), date(2027, 12, 31), now)


@awkwardly
def test_tomorrow_is_the_whole_next_day_on_the_local_clock(now):
    (period,) = parse_when("tomorrow")(now)

    assert_is_exactly(period, now.date() + timedelta(1), now.date() + timedelta(1), now)


@awkwardly
def test_a_bare_weekday_is_the_next_such_day(now):
    for number, name in enumerate(WEEKDAYS):
        day = parse_when(name)(now)[0].start.date()
        assert (day.weekday(), 0 <= (day - now.date()).days < 7) == (number, True)


@awkwardly
def test_hours_from_now_are_real_hours(now):
    (period,) = parse_when("in 3 hours")(now)

    assert period.start <= now.astimezone(UTC) + timedelta(hours=3) < period.end
    assert period.end - period.start == timedelta(hours=1)


@awkwardly
def test_days_and_hours_tile_their_period_with_no_gap(now):
    periods = parse_when("next 3 days")(now)

    for rows in (
        days_of(periods, now),
        *([row for (row,) in grouped(days_of(periods, now), step, now.tzinfo)] for step in ("hour", "part")),
    ):
        assert [each.end for each in rows[:-1]] == [each.start for each in rows[1:]]
        assert (rows[0].start <= now.astimezone(UTC), rows[-1].end) == (True, periods[0].end)
    assert len(days_of(periods, now)) == 3


@settings(deadline=None)
@given(moments, st.dates(date(1995, 1, 1), date(2040, 1, 1)))
def test_a_date_means_the_same_however_it_is_written(now, day):
    month = MONTHS[day.month - 1]
    ways = (day.isoformat(), f"{day.day} {month} {day.year}", f"{month[:3].title()} {day.day}, {day.year}")

    assert len({parse_when(each)(now)[0] for each in ways}) == 1
