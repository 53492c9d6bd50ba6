"""Which of a model's replies may be shown."""

import pytest

from durable_agent.store.records import Decision, ToolCall, ToolRun, Turn
from durable_agent.transcript import Transcript
from tests.support.model_calls import ASKED
from weather_agent.guardrail import WeatherGuardrail
from weather_wire.profiles import Profile
from weather_wire.tools import ToolResult

FORECAST = """No. Lyon, France, Saturday 9 January: cloudy, 20% chance of rain. 3 to 8 °C. Wind up to 32 km/h.
Sunday 10 January: rain from 14:00, about 6.4 mm, 80% chance. -2 to 11 °C."""


@pytest.fixture
def objection(reader, tools):
    lyon = tools("get_weather", places=["Lyon"]).places

    def check(reply, question="Will it rain in Lyon tomorrow?", result=FORECAST):
        asked = ASKED.model_copy(update={"text": question})
        found = ToolResult(
            text=result or "", **({"places": lyon, "verdict": False} if result == FORECAST else {})
        )
        runs = (
            [ToolRun(call=ToolCall(name="tool", arguments={}), result=found, milliseconds=1)]
            if result
            else []
        )
        turns = [Turn(runs=runs, decision=Decision())]
        transcript = Transcript(asked, plan=reader.read(asked, [], Profile()), turns=turns)
        return WeatherGuardrail(reader).objection(reply, transcript)

    return check


@pytest.mark.parametrize(
    "reply",
    [
        "No, Saturday stays dry at 3-8°C, with a 20 percent chance.",
        "Cloudy, with no snow. There won't be any fog.",
        "Between 37 and 46 °F, with winds of 20 mph.",
        "About 6 mm (0.25 inches) from 2 PM on Sunday, January 10th, 2027.",
        "Sunday is 3 degrees warmer, but falls to **−2 °C**, over the next 2 days.",
        "Winds of around 30 km/h, and under 10 °C.",
        "| Sun 1/10 | 11/-2 °C |",
        "### 1. Sabato 9 gennaio, Lyon (69001)",
        "Pluie dès 14h, moins 2 °C, le 10.01.2027.",
        "Lluvia desde las 2 de la tarde, y 2 grados bajo cero.",
        "El domingo, al menos 6 mm.",
        "最低気温は-2℃です",
        "El domingo caerán 6,4 mm, con 11 grados.",
    ],
)
def test_rounding_conversion_differences_dates_and_times_pass(objection, reply):
    assert objection(reply) is None


@pytest.mark.parametrize(
    ("reply", "named"),
    [
        ("Up to 9 °C.", "9 °c"),
        ("From 3 to 8 °F.", "8 °f"),
        ("Wind up to 32 mph.", "32 mph"),
        ("Down to 2 °C on Sunday.", "2 °c"),
        ("A 32% chance.", "32%"),
        ("A high of 15.", "15"),
        ("A high of 9.", "9"),
        ("| Sat | 85/70 °F |", "85/70"),
        ("Between 12/5 °C.", "12/5"),
        ("A 75-degree day.", "75"),
        ("Over the weekend it reaches 17 °C.", "17"),
        ("**Yes** — take an umbrella.", "opposite"),
        ("It is cloudy and snowing lightly.", "snowing"),
        ("It reaches fifteen degrees.", "digits"),
        ("Yes, it will rain.", "opposite"),
    ],
)
def test_a_changed_figure_unit_sign_or_verdict_does_not(objection, reply, named):
    assert named in objection(reply)


@pytest.mark.parametrize(
    "reply", ["It is 8 °C.", "It stays dry in Lyon.", "Expect sunshine tomorrow.", "Morgen 40 mm Regen."]
)
def test_weather_with_nothing_fetched_does_not(objection, reply):
    assert objection(reply, "And what of the morrow?", result=None)


def test_a_figure_from_the_question_passes(objection):
    assert objection("It stays under 25 °C.", "Will it pass 25 °C in Lyon?") is None


def test_other_topics_and_the_users_own_tools_pass(objection):
    assert objection("12 times 12 is 144.", "What is a dozen squared?", result=None) is None
    assert objection("The greenhouse is at 19 °C.", "Check my sensor", result="Greenhouse: 19 °C") is None


def test_an_hour_in_the_question_excuses_no_figure(objection):
    assert "15 °c" in objection("It will be 15 °C.", "Weather in Lyon tomorrow at 15")


@pytest.mark.parametrize(
    "reply",
    [
        "Hi! Ask me about rain, snow or wind for today or tomorrow.",
        "I couldn't find it, so I can't tell whether it will rain tomorrow.",
        "You're welcome! Stay warm today!",
    ],
)
def test_offers_refusals_and_good_wishes_describe_no_weather(objection, reply):
    assert objection(reply, "Hello", result=None) is None
