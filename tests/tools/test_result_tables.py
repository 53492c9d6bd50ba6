"""Every weather result has a table that covers its whole period and agrees with its other figures."""

import asyncio
from statistics import quantiles

import pytest
from hypothesis import given
from hypothesis import strategies as st

from durable_agent.wire import Table
from durable_agent.wire.tools import ToolRequest
from weather_tools.weather.spread import percentiles


def query(tools, language="en", **arguments):
    request = ToolRequest(arguments={"stops": ["Brighton"], **arguments}, call=tools.call(language=language))
    return asyncio.run(tools.toolbox.run("query_weather", request))


def rows_of(result):
    table = Table.model_validate(result.data["table"])
    return [dict(zip((each.key for each in table.columns), row, strict=True)) for row in table.rows]


@pytest.mark.parametrize("language", ["en", "es", "fr"])
@pytest.mark.parametrize(
    ("arguments", "count", "column"),
    [
        ({"measures": ["sun"], "when": "next 7 days", "stops": ["Brighton", "Lyon"]}, 14, "daylight"),
        ({"measures": ["sun"], "when": "2027-03-01 to 2027-05-31"}, 92, "sunset"),
        ({"measures": ["moon"], "when": "next 7 days"}, 7, "illuminated"),
        ({"measures": ["certainty"], "when": "tomorrow"}, 24, "temperature_p90"),
        ({"measures": ["wind", "certainty"], "when": "next 5 days"}, 5, "wind_median"),
        ({"by": "quarter_hour", "stops": ["Berlin"]}, 8, "precipitation"),
        ({"ask": "compare", "when": "tomorrow", "stops": ["Brighton", "Lyon"]}, 48, "temperature"),
        ({"ask": "compare", "when": "next 5 days", "than": "normal"}, 10, "temperature"),
    ],
)
def test_a_table_has_a_row_for_each_step_of_the_period(tools, arguments, count, column, language):
    rows = rows_of(query(tools, language, **arguments))

    assert len(rows) == count
    assert None not in [row[column] for row in rows]


def test_the_times_of_the_sun_are_those_of_the_text(tools):
    result = tools("get_sun", ["Lyon"], when="tomorrow")

    (row,) = rows_of(result)
    assert row["sunrise"][11:16] in result.text
    assert row["sunset"][11:16] in result.text


def test_polar_night_and_midnight_sun_have_daylight_hours_but_no_times(tools):
    rows = [rows_of(tools("get_sun", ["Longyearbyen"], when=day))[0] for day in ("2027-01-09", "2027-06-21")]

    assert [(row["sunrise"], row["daylight"]) for row in rows] == [(None, 0), (None, 24)]


def test_each_tide_is_a_row(tools):
    result = query(tools, measures=["tides"], when="tomorrow")

    tides = result.data["places"][0]["tides"]
    assert [row["tide"] for row in rows_of(result)] == [each["kind"] for each in tides] != []


@pytest.mark.parametrize(("when", "count"), [("tomorrow", 24), ("next 3 days", 3)])
@pytest.mark.parametrize(
    ("name", "column", "field"),
    [("get_air", "european_aqi", "european_aqi"), ("get_sea", "waves", "wave_height_m")],
)
def test_the_air_and_the_sea_peak_where_their_figures_do(tools, when, count, name, column, field):
    result = tools(name, ["Brighton"], when=when)

    values = [row[column] for row in rows_of(result)]
    assert len(values) == count
    assert max(values) == pytest.approx(
        max(day[field] for day in result.data["places"][0]["periods"]), abs=0.06
    )


def test_the_spread_of_each_hour_is_in_order(tools):
    rows = rows_of(query(tools, measures=["certainty"], when="tomorrow"))

    assert all(row["temperature_p10"] <= row["temperature_median"] <= row["temperature_p90"] for row in rows)


@given(st.lists(st.floats(-100, 100), min_size=2, max_size=40))
def test_percentiles_agree_with_the_standard_library(values):
    assert percentiles(values) == pytest.approx(quantiles(values, n=10, method="inclusive")[::4], abs=1e-9)
