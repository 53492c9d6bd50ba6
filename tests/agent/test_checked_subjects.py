"""A true figure must stay with its own day and place. It is Friday."""

import re
from datetime import UTC, datetime

import pytest

from durable_agent.store.records import Decision, ToolCall, ToolRun, Turn
from durable_agent.transcript import Transcript
from tests.support.model_calls import ASKED
from weather_agent.guardrail import WeatherGuardrail

WEEKEND = """Warmest: Porto (on average 12 °C).
Lyon, France:
Saturday 9 January: rain from 17:00, about 3.3 mm, 79% chance. -2 to 7 °C.
Sunday 10 January: rain until 02:00, about 0.6 mm, 76% chance. -5 to 2 °C.
Monday 11 January: clear, dry. -8 to 1 °C.
Porto, Portugal:
Saturday 9 January: clear, dry. 0 to 10 °C.
Sunday 10 January: rain from 03:00 to 18:00, about 23 mm, 100% chance. 4 to 15 °C."""
NOW = "Lyon, France, now: clear, 20 °C."
TONIGHT = "Lyon, France, Friday 8 January, 18:00 to 06:00: overcast. -2 to 5 °C."


@pytest.fixture
def objection(reader, tools):
    found = tools("get_weather", places=["Lyon", "Porto"])

    def check(reply, result=WEEKEND, asked_at=datetime(2027, 1, 8, 9, tzinfo=UTC)):
        result = found.model_copy(update={"text": result}) if isinstance(result, str) else result
        run = ToolRun(call=ToolCall(name="tool", arguments={}), result=result, milliseconds=1)
        asked = ASKED.model_copy(update={"asked_at": asked_at})
        return WeatherGuardrail(reader).objection(
            reply, Transcript(asked, turns=[Turn(runs=[run], decision=Decision())])
        )

    return check


@pytest.mark.parametrize(
    ("reply", "named"),
    [
        ("Saturday reaches 15 °C.", "15 °c"),
        ("Tomorrow reaches 59 °F.", "59 °f"),
        ("Expect 23 mm of rain in Lyon.", "23 mm"),
        ("In Porto on Saturday, the high is 7 °C.", "7 °c"),
        ("Lyon: Saturday 2 °C, Sunday 7 °C.", "2 °c, 7 °c"),
        ("It is 10 °C in Lyon and 7 °C in Porto.", "10 °c"),
        ("**Sunday**: rain, about 0.6 mm, 79% chance.", "79%"),
        ("| Lyon | 4 to 15 °C |", "4 to 15 °c"),
        ("Tomorrow is cloudy and cold, with a high of 15 °C.", "15 °c"),
        ("Saturday is wet, but Sunday reaches 10 °C.", "10 °c"),
        ("On Tuesday it is 7 °C.", "7 °c"),
        ("Mañana habrá 15 grados.", "15 grados"),
        ("Il fera 15 degrés à Lyon.", "15 degrés"),
    ],
)
def test_a_figure_of_another_day_or_place_is_not_shown(objection, reply, named):
    assert f"give {named} for another day or place" in objection(reply)


@pytest.mark.parametrize(
    "reply",
    [
        "In Lyon, Saturday brings 3.3 mm (79%) and -2 to 7 °C, and Sunday 0.6 mm and -5 to 2 °C.",
        "Expect 7 °C on Saturday and 2 °C on Sunday in Lyon.",
        "Lyon and Porto reach 7 °C and 15 °C.",
        "Highs are 7 °C and 15 °C in Lyon and Porto, respectively.",
        "Between 2 and 15 °C in Lyon and Porto.",
        "Sunday reaches 2 °C, down from 7 °C.",
        "It reaches 7 °C, warmer than Sunday.",
        "Sunday is 5 degrees colder.",
        "Expect 3.3 mm of rain lasting into Sunday.",
        "It reaches 7 °C, but Sunday is colder.",
        "After a dry Saturday, Porto gets 23 mm.",
        "From Saturday to Monday it gets as warm as 15 °C.",
        "Saturday-Monday: up to 15 °C.",
        "Saturday night falls to -5 °C.",
        "Tonight falls to -2 °C.",
        "Saturday is dry, and the next day has 23 mm.",
        "Saturday is dry in Porto, but the weekend ends with 23 mm.",
        "Lyon reaches 7 °C, and the coast 15 °C.",
        "Porto is warmer, at 12 °C on average.",
        "Lyon is wet on Saturday. The warmest it gets anywhere is 15 °C.",
        "Lyon is cold, while the coast reaches 15 °C.",
        "Go to Porto on Saturday to avoid the 23 mm of rain.",
        "Sunday is wet, and 11 January drops to -8 °C.",
        "Sunday is wet, Mon drops to -8 °C.",
        "Lyon stays below 10 °C on Sunday.",
        "El domingo por la mañana caerán 23 mm.",
        "Pasado mañana caerán 23 mm.",
        "À Oporto 15 °C et Lyon 7 °C.",
    ],
)
def test_a_true_reply_passes_however_it_is_put(objection, reply):
    assert objection(reply) is None


def test_the_weather_now_is_not_tomorrows(objection):
    assert objection("It is 20 °C today.", NOW) is None
    assert "another day" in objection("It will be 20 °C tomorrow.", NOW)


def test_a_night_belongs_to_both_its_days(objection):
    assert objection("It is -2 °C early on Saturday.", TONIGHT) is None
    assert "another day" in objection("It is -2 °C early on Sunday.", TONIGHT)


def test_today_is_by_the_places_clock(objection, tools):
    tools.at("2027-01-08T20:00:00+00:00")
    tools.switch(weather={"temperature_c": 20})
    result, asked_at = tools("get_forecast", ["Auckland"]), datetime.fromtimestamp(tools.now, UTC)

    assert objection("Today, Saturday, it is 20 °C. It is 20 °C today.", result, asked_at) is None
    assert "another day" in objection("It is 20 °C tomorrow.", result, asked_at)


@pytest.mark.parametrize("language", ["en", "es"])
@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("get_weather", {}),
        ("get_forecast", {"when": "next 10 days", "measure": "rain", "advice": True}),
        ("get_forecast", {"when": "this weekend", "by": "part_of_day", "pick": "wettest"}),
        ("get_forecast", {"when": "tonight", "by": "hour"}),
        ("get_history", {"when": "last week"}),
        ("compare_weather", {"is_it": "warmer", "than": "yesterday"}),
        ("find_next", {"check": "rain"}),
        ("get_sea", {"when": "this weekend"}),
    ],
)
def test_the_tools_own_sentences_pass(objection, tools, tool, arguments, language):
    result = tools(tool, ["Nice", "Porto", "Honolulu"], context={"language": language}, **arguments)

    assert re.search(r"\d °[CF]", result.text)
    assert objection(result.text, result.model_copy(update={"verdict": None})) is None
