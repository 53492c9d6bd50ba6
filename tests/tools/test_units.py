from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from weather_language import language
from weather_tools.wording.formatter import Formatter
from weather_units import UNITS
from weather_wire.profiles import Profile

values = st.floats(-100, 2000)
quantities = st.sampled_from(sorted(UNITS["metric"]))
systems = st.sampled_from(sorted(UNITS))


def formatter(units):
    return Formatter(language(), units, datetime(2027, 1, 8, tzinfo=ZoneInfo("UTC")))


@pytest.mark.parametrize(
    ("value", "quantity", "shown"),
    [
        (5, "temperature", "41 °F"),
        (-40, "temperature", "-40 °F"),
        (100, "speed", "62 mph"),
        (25.4, "rain", "1 in"),
        (25.4, "snow", "10 in"),
        (1013.25, "pressure", "29.92 inHg"),
        (10, "distance", "6.2 mi"),
        (1, "height", "3.3 ft"),
    ],
)
def test_known_equivalents(value, quantity, shown):
    assert formatter("imperial").figure(value, quantity) == shown


@given(values, quantities, systems)
def test_converting_there_and_back_changes_nothing(value, quantity, units):
    unit = UNITS[units][quantity]

    assert unit.to_metric(unit.from_metric(value)) == pytest.approx(value, abs=1e-9)


@given(values, quantities, systems)
def test_what_is_shown_is_the_value_rounded(value, quantity, units):
    shown = formatter(units).number(value, quantity)

    assert abs(float(shown) - UNITS[units][quantity].from_metric(value)) <= 0.5 + 1e-9
    assert shown != "-0"


@given(st.floats(0.001, 5), st.sampled_from(["rain", "snow"]), systems)
def test_a_little_rain_is_not_shown_as_none(value, quantity, units):
    assert float(formatter(units).number(value, quantity)) > 0


@pytest.mark.parametrize(
    ("asked", "profile", "place", "symbol"),
    [
        (None, {}, "Austin", "°F"),
        (None, {}, "Lyon", "°C"),
        (None, {"home": "Lyon"}, "Austin", "°C"),
        (None, {"home": "Austin"}, "Lyon", "°F"),
        (None, {"home": "Austin", "units": "metric"}, "Dallas", "°C"),
        ("imperial", {"units": "metric"}, "Lyon", "°F"),
    ],
)
def test_units_come_from_the_question_the_preference_home_and_then_the_place(
    tools, asked, profile, place, symbol
):
    assert symbol in tools("get_weather", [place], units=asked, context={"profile": Profile(**profile)}).text
