"""Hourly values of any measures, for any place and period."""

from typing import get_args

import pytest

from weather_tools.hourly.gather import hourly_weather
from weather_tools.hourly.measures import MEASURES
from weather_tools.hourly.plan import Wanted
from weather_tools.inquiry import Inquiry
from weather_wire.query import MeasureName


def gather(tools, place, when, measures, elevation_m=None, **options):
    inquiry = Inquiry(tools.world, tools.call(), [place])
    (found,) = inquiry.places
    periods = inquiry.periods(found, when)
    (hourly,) = hourly_weather(inquiry, [Wanted(found, periods, elevation_m)], measures, **options)
    span = periods[0].start.timestamp(), periods[-1].end.timestamp()
    return inquiry, hourly, hourly and {name: hourly.values(name, *span) for name in measures}


def test_every_measure_of_a_query_has_a_row():
    assert set(get_args(MeasureName)) <= MEASURES.keys()


@pytest.mark.parametrize("place", ["Lyon", "Denver", "Delhi"])
def test_a_period_can_span_the_records_and_the_forecast(tools, place):
    _, _, values = gather(tools, place, "2026-12-20 to 2027-01-12", ["temperature", "rain", "gusts"])
    assert {name: (len(each), each.count(None)) for name, each in values.items()} == dict.fromkeys(
        values, (576, 0)
    )


def test_sea_and_land_measures_come_together(tools):
    _, _, values = gather(tools, "Brest, France", "tomorrow", ["waves", "wind", "air_quality"])
    assert all(len(each) == 24 and None not in each for each in values.values())
    assert [each.query["hourly"] for each in tools.asked("marine|air-quality")] in (
        ["wave_height", "european_aqi"],
        ["european_aqi", "wave_height"],
    )


def test_hours_beyond_the_forecast_are_unknown_and_said_to_be(tools):
    inquiry, _, values = gather(tools, "Lyon", "2027-01-23 to 2027-01-24", ["temperature"])
    assert [each is None for each in values["temperature"]] == [False] * 24 + [True] * 24
    assert inquiry.notes == ["The forecast goes no further than Saturday 23 January."]


def test_the_current_reading_stands_for_the_hour_under_way(tools):
    tools.switch(weather={"temperature_c": 7})
    _, hourly, values = gather(tools, "Denver", "now", ["temperature"], current=True)
    assert values["temperature"][0] == 7
    assert abs(hourly.observed_at - tools.now) < 3600
