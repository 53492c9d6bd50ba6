"""Questions that are easily answered with something else. It is Friday 8 January 2027."""

import pytest

from weather_wire.profiles import Profile


@pytest.fixture
def chat(chat):
    chat.profile = Profile(home="Denver")
    return chat


@pytest.mark.parametrize(
    ("text", "rain", "verdict", "opening"),
    [
        ("Will it rain in Lyon in the next 10 days?", 0, False, "No."),
        (
            "Will it rain in Lyon in the next 30 days?",
            0,
            None,
            "I cannot tell for all of that time. It is not so",
        ),
        (
            "Will it be dry in Lyon in the next 30 days?",
            0,
            None,
            "I cannot tell for all of that time. It is so",
        ),
        ("Will it rain in Lyon in the next 30 days?", 2, True, "Yes."),
        ("Will it be dry in Lyon in the next 30 days?", 2, False, "No."),
        ("Will it be warm in Lyon in the next 20 days?", 0, True, "Yes."),
        ("Will it be warm in Lyon in the next 40 days?", 0, None, "I cannot tell for all"),
        ("Will Lyon be warmer than usual in the next 30 days?", 0, None, "I cannot tell for all"),
    ],
)
def test_a_period_past_the_forecast_has_a_verdict_only_if_settled(chat, tools, text, rain, verdict, opening):
    tools.switch(weather={"precipitation_mm": rain, "temperature_c": 24})

    answer = chat(text)

    assert (answer.verdict, answer.text[: len(opening)]) == (verdict, opening)


def test_hours_with_only_a_temperature_are_not_dry_ones(chat, tools):
    def blank_from_noon(_, sample):
        hourly = sample.body["hourly"]
        for name in ("precipitation", "precipitation_probability", "weather_code", "snowfall"):
            hourly[name] = [
                each if label < "2027-01-09T12" else None
                for label, each in zip(hourly["time"], hourly[name], strict=True)
            ]
        del sample.body["daily"]
        return sample

    tools.restart(sources="open-meteo")
    tools.switch(weather={"precipitation_mm": 0})
    tools.reply("api.open-meteo.com/v1/forecast", blank_from_noon)

    answer = chat("Rain in Lyon tomorrow?")

    assert (answer.verdict, "Some hours have no data" in answer.text) == (None, True)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("how much snow is truckee getting", "Truckee"),
        ("is truckee cold", "Truckee"),
        ("when will truckee see snow", "Truckee"),
        ("what's truckee looking like tomorrow", "Truckee"),
        ("is mobile getting rain", "Mobile"),
        ("mobile weather", "Mobile"),
        ("aurora colorado forecast", "Aurora"),
        ("mobile rain today", "Mobile"),
        ("will it be cloudy in Aurora, Illinois", "Aurora"),
    ],
)
def test_a_town_needs_no_capital_and_no_lead(chat, text, name):
    assert [place.name for place in chat(text).places] == [name]


@pytest.mark.parametrize(
    "text",
    [
        "is it nice out",
        "what is a forecast",
        "is it good reading weather",
        "is there a major storm coming",
        "will baby be cold tonight",
        "is the sun out",
        "how hot is the sun today",
        "what is the humidity",
        "will there be frost on the ground",
        "how much snow will fall",
    ],
)
def test_ordinary_questions_are_answered_for_home(chat, text):
    assert [place.name for place in chat(text).places] == ["Denver"]


@pytest.mark.parametrize(
    "text",
    [
        "aurora forecast",
        "road conditions tomorrow",
        "avalanche conditions in Chamonix",
    ],
)
def test_what_no_tool_has_is_said_to_be_lacking(chat, text):
    assert chat(text).text.startswith(("I have no data on", "No tengo datos de"))


@pytest.mark.parametrize(
    "text",
    [
        "how far is the sun",
        "what is the temperature of the sun",
        "who sang purple rain",
        "when was purple rain released",
        "what is a tornado",
        "how are clouds formed",
        "what temperature does water freeze at",
        "did the thunder win last night",
        "how do you say rain in french",
        "i have a cold",
        "is it monday or tuesday",
        "where is my umbrella",
        "¿a qué distancia está el sol?",
    ],
)
def test_a_weather_word_does_not_make_a_weather_question(chat, text):
    assert chat(text).steps == []


def test_metres_a_second_with_no_limit_leave_it_too(chat):
    assert "°F" in chat("wind in m/s tomorrow").text
