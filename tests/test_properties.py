"""Whatever is typed or sent, the reader and the parsers give a result or their one kind of error."""

import json
import re
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.model_calls import ASKED
from weather_agent.reader.lexicon import data_file, lexicons
from weather_sample.app import respond
from weather_sample.scene import Scene
from weather_sample.switches import Switches
from weather_tools.alerts import bright_sky, canada, meteoalarm_feed, nws
from weather_tools.alerts import met_norway as met_alerts
from weather_tools.fetching.errors import SourceError
from weather_tools.fetching.upstream import _reading
from weather_tools.sources import met_norway, wttr
from weather_tools.sources.nws import grid, observations
from weather_tools.sources.open_meteo import geocoding, reply
from weather_wire.profiles import Profile
from weather_wire.rules import Rule

REPEATABLE = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
WORDS = sorted(
    {
        phrase.strip()
        for each in lexicons()
        for phrases in data_file(each.code)["words"].values()
        for phrase in re.sub(r"[][()!]", "", phrases).replace("|", ",").split(",")[:3]
    }
)
OTHERS = [
    "Paris",
    "St.",
    "NY",
    "tomorrow",
    "at",
    "7",
    "6:30",
    "-3",
    "1e9",
    "99999999999",
    "12/31",
    ",",
    "²",
    "٣",
]
OPENINGS = ["", "Warn me if", "Tell me when", "Brief me daily", "Cancel watch", "My home is", "Avísame si"]


@settings(REPEATABLE, max_examples=600)
@given(
    st.sampled_from(OPENINGS),
    st.lists(st.sampled_from(WORDS) | st.sampled_from(OTHERS) | st.text(max_size=4), max_size=10),
)
def test_any_words_give_calls_or_a_reply(reader, opening, words):
    plan = reader.read(ASKED.model_copy(update={"text": " ".join([opening, *words])}), [], Profile())

    assert bool(plan.calls) != bool(plan.reply)
    for call in plan.calls:
        assert call.name != "set_watch" or Rule.model_validate(call.arguments)


PLACE = {
    "latitude": "45",
    "longitude": "5",
    "lat": "45",
    "lon": "5",
    "timezone": "auto",
    "name": "Lyon",
    "forecast_days": "1",
}
WANTED = {"current": "temperature_2m", "hourly": "temperature_2m,weather_code", "daily": "temperature_2m_max"}
PARSERS = {
    "api.open-meteo.com/v1/forecast": reply.parse_forecast,
    "geocoding-api.open-meteo.com/v1/search": geocoding.parse_hits,
    "api.weather.gov/gridpoints/SMP/800000,1300000": grid.parse_grid,
    "api.weather.gov/stations/S800000_1300000/observations/latest": observations.parse_observation,
    "api.met.no/weatherapi/locationforecast/2.0/complete": met_norway.parse_forecast,
    "wttr.in/45,5": wttr.parse_reply,
    "api.weather.gov/alerts/active": nws.parse_alerts,
    "api.weather.gc.ca/collections/weather-alerts/items": canada.parse_alerts,
    "api.brightsky.dev/alerts": bright_sky.parse_alerts,
    "api.met.no/weatherapi/metalerts/2.0/current.json": met_alerts.parse_alerts,
    "feeds.meteoalarm.org/api/v1/warnings/feeds-france": meteoalarm_feed.parse_feed,
}
ODD = st.sampled_from(
    [None, "", "x", -1, 0, 1e308, 10**30, True, [], {}, [None], {"": 1}, "9999-99-99", "P9999999999D"]
)


def shortened(value):
    """Past the first few, a series' hours are all alike, and only make each example slower."""
    if isinstance(value, dict):
        return {key: shortened(each) for key, each in value.items()}
    return [shortened(each) for each in value[:24]] if isinstance(value, list) else value


@pytest.mark.parametrize("url", PARSERS)
def test_a_reply_with_any_part_replaced_is_read_or_found_garbled(gazetteer, url):
    scene = Scene(PLACE | WANTED, 1.8e9, Switches.model_validate({"alerts": [{}]}), gazetteer)
    whole = json.dumps(shortened(respond(url, scene)[0]))
    assert PARSERS[url](whole.encode())

    @settings(REPEATABLE, max_examples=150)
    @given(st.data())
    def damaged(data):
        document = holder = json.loads(whole)
        while True:
            key = data.draw(
                st.sampled_from(sorted(holder) if isinstance(holder, dict) else range(len(holder)))
            )
            if not (isinstance(holder[key], dict | list) and holder[key] and data.draw(st.integers(0, 5))):
                break
            holder = holder[key]
        holder[key] = data.draw(ODD)
        with suppress(SourceError), _reading(nws._ALERTS):
            assert PARSERS[url](json.dumps(document).encode()) is not None

    damaged()
