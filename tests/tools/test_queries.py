"""What `query_weather` answers. It is Friday 8 January 2027, 09:00 UTC."""

import json
from itertools import cycle, product
from typing import get_args

import pytest

from durable_agent.extensions import Profiles, ToolApps
from durable_agent.tools.toolbox import Toolbox
from tests.support.shared import recording
from weather_agent.tools.preferences import set_preferences
from weather_agent.tools.watches import change_watches, list_watches, set_watch
from weather_agent.watches.service import WatchService
from weather_wire.profiles import Profile
from weather_wire.query import Ask, CheckName, MeasureName, Step

CRANE = {"measure": "gusts", "below": 14, "unit": "m/s"}
SPRAYING = [
    "dry",
    {"measure": "wind", "below": 10, "unit": "mph"},
    {"measure": "temperature", "above": 50, "unit": "F"},
]
CONCRETE = [
    {"check": "rain", "negated": True, "hours": 6},
    {"check": "frost", "negated": True, "hours": 48, "then": True},
]
# Open-Meteo labels these with the end of the hour that they describe.
OF_THE_HOUR_BEFORE = ("precipitation", "wind_gusts_10m")


@pytest.fixture
def weather(tools):
    """Sets Open-Meteo's columns from functions of an hour's start, such as "01-09T15"."""

    def follow(**columns):
        def reply(_, sample):
            for place in sample.body if isinstance(sample.body, list) else [sample.body]:
                place.pop("daily", None)
                labels = [label[5:13] for label in place["hourly"]["time"]]
                for name in columns.keys() & place["hourly"].keys():
                    starts = [labels[0], *labels[:-1]] if name in OF_THE_HOUR_BEFORE else labels
                    place["hourly"][name] = list(map(columns[name], starts))
            return sample

        tools.switch(weather={"temperature_c": 12, "precipitation_mm": 0, "wind_kmh": 5})
        tools.reply("open-meteo.com/v1/(forecast|archive)", reply)

    return follow


@pytest.fixture
def ask(tools):
    return lambda stops="Leeds", **query: tools("query_weather", stops=stops, **query)


def rows(result):
    return [row[1:] for row in result.data["table"]["rows"]]


def test_one_bad_hour_stops_a_crane_and_is_reported_in_the_limits_unit(ask, weather):
    weather(wind_gusts_10m=lambda hour: 112 if hour == "01-09T15" else 20)

    result = ask(when="tomorrow", conditions=[CRANE, "dry"])

    assert result.verdict is False
    assert "gusts do not stay below 14 m/s (up to 31 m/s, at 15:00)" in result.text
    assert [(each.test, each.holds, each.value, each.unit) for each in result.checks] == [
        ("gusts below 14 m/s throughout", False, 31, "m/s"),
        ("dry weather", True, 0, "mm"),
    ]


@pytest.mark.parametrize(
    ("limit", "verdict", "words"),
    [
        ({"below": 0}, True, "goes below 0 °C"),
        ({"above": 2}, False, "does not stay above 2 °C"),
        ({"above": 2, "throughout": False}, True, "goes above 2 °C"),
        ({"below": 30}, True, "stays below 30 °C"),
        ({"below": 0, "negated": True}, False, "goes below 0 °C"),
        ({"above": 5, "below": 20}, False, "does not stay between 5 °C and 20 °C"),
    ],
)
def test_harmless_weather_must_last_and_harmful_weather_counts_once(ask, weather, limit, verdict, words):
    weather(temperature_2m=lambda hour: -1 if hour == "01-09T05" else 12)

    result = ask(when="tomorrow", conditions={"measure": "temperature", **limit})

    assert (result.verdict, words in result.text) == (verdict, True)


def test_a_missing_hour_is_never_a_yes(ask, weather):
    weather(wind_gusts_10m=lambda hour: None if hour == "01-09T15" else 20)

    result = ask(when="tomorrow", conditions=CRANE)

    assert (result.verdict, result.checks[0].holds, result.text[:13]) == (None, None, "I cannot tell")
    assert rows(result) == [["2027-01-09", None]]


def test_a_figure_is_not_rounded_onto_its_limit(ask, weather):
    weather(wind_gusts_10m=lambda _: 51)

    assert (
        "go above 14 m/s (up to 14.17 m/s"
        in ask(when="tomorrow", conditions=CRANE | {"below": None, "above": 14}).text
    )


def test_conditions_must_hold_together_for_their_hours(ask, weather):
    weather(
        wind_speed_10m=lambda hour: 5 if "01-09T10" <= hour <= "01-09T15" else 30,
        precipitation=lambda hour: 1 if hour == "01-09T12" else 0,
    )

    three, four = (ask(ask="next", conditions=SPRAYING, hours=hours) for hours in (3, 4))

    assert three.text.startswith(
        "Saturday 9 January, 13:00 to 16:00 is the next time with dry weather, wind below 10 mph"
    )
    assert [each.holds for each in three.checks] == [True] * 3
    assert four.text.startswith("I found no time")


def test_a_later_stage_starts_where_the_first_ends_and_may_run_past_the_period(ask, weather):
    weather(temperature_2m=lambda hour: -1 if hour == "01-11T05" else 12)

    saturday, monday = (ask(when=day, conditions=CONCRETE) for day in ("Saturday", "Monday"))

    assert (saturday.verdict, monday.verdict) == (False, True)
    assert [each.period.start.isoformat()[:16] for each in monday.checks] == [
        "2027-01-11T00:00",
        "2027-01-11T06:00",
    ]


def test_a_commute_is_judged_by_its_own_days_and_hours(ask, weather):
    weather(precipitation=lambda hour: 1 if hour in ("01-11T12", "01-12T08", "01-14T18") else 0)

    result = ask(
        when="next week",
        ask="which",
        weekdays=["mon", "tue", "wed", "thu"],
        times=["7:00-9:00", "17:00-19:00"],
        conditions="dry",
    )

    assert result.text.startswith("Monday 11 January and Wednesday 13 January. That is 2 of 4 days")


def test_days_are_counted_with_either_condition_and_unknown_ones_kept_apart(ask, weather):
    weather(
        precipitation=lambda hour: 3 if hour[:5] == "12-02" else 0,
        wind_gusts_10m=lambda hour: {"12-10": 70, "12-11": None}.get(hour[:5], 10),
    )
    lost = [{"measure": "rain", "above": 5}, {"measure": "gusts", "above": 14, "unit": "m/s"}]

    result = ask(when="December", past=True, ask="count", conditions=lost, any_condition=True)

    assert result.text.startswith("2 of 30 days had rain above 5 mm or gusts above 14 m/s")
    assert result.data["places"][0]["count"] == {"by": "day", "matching": 2, "known": 30, "unknown": 1}
    assert [row[0] for row in rows(result)] == ["2026-12-02", "2026-12-10"]


def test_a_total_spans_the_past_and_the_forecast(ask, weather):
    weather(precipitation=lambda hour: 4 if hour in ("12-28T10", "01-08T03", "01-11T10") else 0)

    assert ask(when="2026-12-25 to 2027-01-12", ask="total", measures="rain").text.startswith(
        "12 mm of rain in Leeds"
    )


def test_the_highest_comes_with_its_date(ask, weather):
    weather(wind_gusts_10m=lambda hour: 90 if hour == "12-21T13" else 10)

    assert ask(when="last month", ask="highest", measures="gusts").text.startswith(
        "56 mph on Monday 21 December, 13:00"
    )


def test_the_last_time_is_looked_for_further_back_only_if_need_be(ask, weather, tools):
    weather(temperature_2m=lambda hour: {"01-05T06": -1, "08-20T15": 30}.get(hour, 12))

    frost = ask(ask="last", conditions="frost")
    earliest = min(each.query["start_date"] for each in tools.asked("open-meteo"))

    assert frost.text.startswith(
        "Tuesday 5 January, 06:00 to 07:00 (3 days ago) was the last time with frost"
    )
    assert earliest > "2026-12"
    assert ask(ask="last", by="day", conditions="hot").text.startswith("Thursday 20 August 2026")


def test_degree_days_are_in_the_askers_unit(ask, weather):
    weather(temperature_2m=lambda hour: 20 if hour.endswith("T14") else 10)

    result = ask(when="past 10 days", ask="degree_days", base=50, units="imperial")

    assert result.text.startswith("90 degree days above 50 °F")
    assert [row[-1] for row in rows(result)] == [9] * 10


def test_a_year_is_every_day_for_a_program_and_a_summary_for_a_model(ask):
    result = ask(["Leeds", "Lyon"], when="last year", by="day", measures=["rain", "gusts"])

    assert len(rows(result)) == 730
    assert None not in {cell for row in rows(result) for cell in row}
    assert len(result.text) < 1_000


def test_each_stop_of_an_itinerary_has_its_own_time_and_line(ask):
    stops = [
        {"place": "Rome", "when": "10 January"},
        {"place": "Venice", "when": "12 January"},
        {"place": "Rome", "when": "14 January"},
    ]

    lines = ask(stops).text.splitlines()

    assert [(line.split(",")[0], line.split(":")[0].split(", ")[-1]) for line in lines[:3]] == [
        ("Rome", "Sunday 10 January"),
        ("Venice", "Tuesday 12 January"),
        ("Rome", "Thursday 14 January"),
    ]


def test_heights_are_used_and_named(ask):
    both = ask(["Chamonix", {"place": "Chamonix", "elevation_m": 3_000}], when="tomorrow")
    low, high = (ask(when="tomorrow", measures="wind", wind_height_m=each) for each in (None, 40))

    assert rows(both)[0][1] - rows(both)[1][1] > 8
    assert "France at 3000 m" in both.text
    assert (rows(high)[0][1] > rows(low)[0][1], "Wind is for 80 m" in high.text) == (True, True)


def test_one_of_several_places_is_enough_only_when_that_is_asked(ask, tools):
    def gale_in_the_north(_, sample):
        for place in sample.body:
            place["hourly"]["wind_gusts_10m"] = [90 if place["latitude"] > 50 else 10] * len(
                place["hourly"]["time"]
            )
        return sample

    tools.reply("v1/forecast", gale_in_the_north)
    query = {"when": "tomorrow", "conditions": {"measure": "gusts", "above": 15, "unit": "m/s"}}

    each, either = ask(["Lyon", "Leeds"], **query), ask(["Lyon", "Leeds"], any_stop=True, **query)

    assert (each.verdict, either.verdict, either.text[:14]) == (None, True, "Yes, in Leeds.")


def test_places_are_ranked_by_what_was_asked(ask):
    result = ask(["Oslo", "Zermatt"], when="next 10 days", ask="highest", measures="snow")

    totals = {
        name: sum(row[2] for row in result.data["table"]["rows"] if name in row[0])
        for name in ("Oslo", "Zermatt")
    }
    assert result.text.startswith(f"{max(totals, key=totals.get)} has the most snowfall")


def test_now_is_compared_with_now_and_with_the_same_hour_of_another_day(ask, tools):
    def milder_in_madrid_just_now(_, sample):
        for place in sample.body if isinstance(sample.body, list) else [sample.body]:
            is_kyoto = place["longitude"] > 100
            place.get("current", {})["temperature_2m"] = 12 if is_kyoto else 17
            hours = place["hourly"]["time"]
            place["hourly"]["temperature_2m"] = [
                30 if is_kyoto or each.endswith("15:00") else 9 for each in hours
            ]
        return sample

    tools.reply("v1/forecast", milder_in_madrid_just_now)

    places = ask(["Kyoto", "Madrid"], ask="compare", when="now", direction="more")
    days = ask("Madrid", ask="compare", when="now", than="yesterday", direction="more")

    assert places.text.startswith("No. Kyoto is 5 °C colder than Madrid: 12 °C against 17 °C.")
    assert days.text.startswith("Yes. Madrid now is 8 °C warmer than Thursday 7 January, 10:00 to 11:00")


def test_far_dates_get_what_is_usual_and_no_verdict(ask, tools):
    days = [(f"{year}-08-{day:02}", day) for year in range(1991, 2021) for day in range(1, 32)]
    daily = {
        "time": [each for each, _ in days],
        "temperature_2m_max": [30] * len(days),
        "temperature_2m_min": [20] * len(days),
        "precipitation_sum": [8 if day <= 12 else 0.2 for _, day in days],
    }
    tools.reply("archive", {"utc_offset_seconds": 0, "daily": daily})

    count, whether = (
        ask("Lisbon", when="August", ask=each, conditions="rain") for each in ("count", "whether")
    )

    assert count.text.startswith("About 12 of 31 days usually have precipitation at or above 1 mm")
    assert (whether.verdict, "not a forecast" in whether.text) == (None, True)


def test_the_best_month_is_named_with_what_it_goes_by(ask):
    result = ask("Oslo", ask="best", by="month")

    assert result.text.split()[0] in ("June", "July", "August")
    assert "is usually best, going by highs near 24 °C and few wet days" in result.text
    assert len(rows(result)) == 12


def test_a_recording_in_other_units_is_read_across_a_clock_change(ask, tools):
    recorded = recording("open-meteo/forecast-toronto-dst-week.json")
    hourly = json.loads(recorded)["hourly"]
    tools.at("2026-03-04T00:00:00-05:00")
    tools.reply("v1/forecast", recorded)
    # The file keeps winter time throughout, so 8 March ends at the label 23:00.
    sunday = [
        each
        for at, each in zip(hourly["time"], hourly["temperature_2m"], strict=True)
        if "2026-03-08" <= at < "2026-03-08T23"
    ]
    warm = {"measure": "temperature", "above": sorted(sunday)[10], "unit": "F"}

    result = ask("Toronto", when="2026-03-08", ask="count", by="hour", conditions=warm)

    assert result.text.startswith(f"{sum(each > warm['above'] for each in sunday)} of 23 hours")


@pytest.mark.parametrize(
    ("place", "asked", "preferred", "words"),
    [
        ("Leeds", None, None, ["°C", "25 mph", "15:00"]),
        ("Oslo", None, None, ["°C", "11 m/s"]),
        ("Austin", None, None, ["°F", "25 mph", "3:00 pm"]),
        ("Leeds", None, "metric", ["°C", "40 km/h"]),
        ("Lyon", None, {"wind": "kn", "clock": 12}, ["°C", "22 kn", "3:00 pm"]),
        ("Lyon", {"wind": "Bft"}, "imperial", ["°F", "force 6"]),
    ],
)
def test_each_quantity_has_its_own_unit(ask, tools, place, asked, preferred, words):
    tools.switch(weather={"wind_kmh": 40})

    result = ask(
        place,
        when="tomorrow 3pm",
        measures="wind",
        units=asked,
        context={"profile": Profile(units=preferred)},
    )

    assert [each for each in words if each not in result.text] == []


@pytest.mark.parametrize(("speed", "verdict"), [(38, False), (39, True)])
def test_above_force_5_is_force_6(ask, weather, speed, verdict):
    weather(wind_speed_10m=lambda _: speed)

    assert ask(when="tomorrow", conditions={"measure": "wind", "above": 5, "unit": "Bft"}).verdict is verdict


def test_the_older_tools_take_a_limit_in_kilometres_an_hour_in_britain_too(tools, weather):
    weather(wind_speed_10m=lambda _: 40)

    result = tools("get_forecast", ["Leeds"], when="tomorrow", measure="wind", above=30)

    assert (result.verdict, "above 30 km/h" in result.text) == (True, True)


def test_the_pressures_trend_is_told(ask, weather):
    weather(pressure_msl=lambda hour: 1_020 - int(hour[-2:]))

    assert "Pressure falling from 1011 hPa to 1008 hPa" in ask(measures="pressure").text


@pytest.mark.parametrize("code", ["en", "es", "fr"])
def test_every_measure_and_check_can_be_asked_about(ask, code):
    context = {"language": code}

    told = ask("Brighton", when="tomorrow", measures=get_args(MeasureName), context=context)
    tested = [
        ask("Brighton", when="tomorrow", conditions=each, context=context) for each in get_args(CheckName)
    ]

    assert len(rows(told)[0]) > len(get_args(MeasureName))
    assert None not in rows(told)[0]
    assert all(each.verdict is not None and each.checks[0].value is not None for each in tested)


@pytest.mark.parametrize("what", get_args(Ask))
def test_any_parts_combine_into_an_answer_or_a_plain_refusal(ask, tools, what):
    choices = ([], [CRANE], CONCRETE, ["sunny", {"directions": "W", "negated": True}])
    periods, languages = (
        cycle(["now", "tonight", "2027-01-06 to 2027-01-10"]),
        cycle(["en", "es", "fr", "es", "fr"]),
    )
    results = []

    for by, conditions in product((None, *get_args(Step)), choices):
        tools.now += 61  # or the records would use up a minute's allowance of calls
        # By month, "now" would mean the whole year, whose thirty years of records are slow to make up.
        when = "December 2026" if by == "month" else next(periods)
        query = {"ask": what, "by": by, "when": when, "conditions": conditions}
        results.append(ask(["Leeds", "York"], context={"language": next(languages)}, **query))

    assert {each.error.code for each in results if each.error} <= {"tool_error"}
    assert not all(each.error for each in results)


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ({"conditions": {"measure": "gusts", "above": 5, "unit": "mm"}}, "cannot be in mm"),
        ({"conditions": {"above": 5}}, "needs `measure`"),
        ({"ask": "count"}, "needs `conditions`"),
        ({"ask": "total", "measures": "wind"}, "has no total"),
        ({"than": "yesterday"}, "compare"),
    ],
)
def test_a_query_that_makes_no_sense_is_sent_back_with_the_reason(ask, query, reason):
    assert reason in ask(**query).error.message


def test_the_short_forms_that_models_write_are_read(tools):
    full = tools(
        "query_weather",
        stops=[{"place": "Leeds"}],
        when="tomorrow",
        conditions=[{"check": "dry"}, CRANE | {"unit": "kn"}],
    )
    nulls = {"inclusive": None, "directions": None, "unit": "knots"}

    assert (
        tools("query_weather", ["Leeds"], when="tomorrow", conditions=["dry", CRANE | nulls]).text
        == full.text
    )


def test_the_schemas_offered_to_a_model_stay_small(tools):

    provided = dict.fromkeys([WatchService, Profiles, ToolApps])
    own = Toolbox([set_preferences, set_watch, list_watches, change_watches], provided)
    offered = [each for each in (*tools.toolbox.catalogue.tools, *own.catalogue.tools) if each.is_for_models]

    size = sum(len(each.model_dump_json(include={"name", "description", "parameters"})) for each in offered)
    assert size < 13_000
