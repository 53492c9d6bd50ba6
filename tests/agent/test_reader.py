"""Questions as people put them, with no model. It is Friday 8 January 2027."""

import pytest

from weather_wire.profiles import Profile


def names(answer):
    return [place.name for place in answer.places]


def starts(answer):
    return [f"{period.start:%d %H}" for period in answer.periods]


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("Weather in Boston, New York and Chicago", ["Boston", "New York City", "Chicago"]),
        ("Weather in Gotha, Berlin and Hamburg", ["Gotha", "Berlin", "Hamburg"]),
        ("Weather in Walla Walla, Washington", ["Walla Walla"]),
        ("Is alot of rain due in Tulsa?", ["Tulsa"]),
        ("Weather in Oslo, including the wind", ["Oslo"]),
        ("Weather in Oslo and bergen", ["Oslo", "Bergen"]),
        ("Will it snow in Oslo for my flight?", ["Oslo"]),
        ("Find me a flight to Oslo", []),
        ("How is the weather in OH?", ["Columbus"]),
    ],
)
def test_places(chat, text, places):
    assert names(chat(text)) == places


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Weather in Lyon on the twelfth", ["12 00"]),
        ("How cold will the next two nights be in Lyon?", ["08 18", "09 18"]),
        ("Will it snow in Lyon by Sunday?", ["08 00"]),
        ("This time, the forecast for Monday in Lyon", ["11 00"]),
    ],
)
def test_times(chat, text, expected):
    assert starts(chat(text)) == expected


def test_spanish_is_answered_in_spanish_and_finds_home(chat):
    chat.profile = Profile(home="Sevilla")

    answer = chat("¿Va a llover mañana?")

    assert [place.country_code for place in answer.places] == ["ES"]
    assert "sábado 9 de enero" in answer.text
    assert answer.verdict is not None


@pytest.mark.parametrize("text", ["Play the song Purple Rain", "Wie wird das Wetter morgen in Köln?"])
def test_other_topics_and_languages_get_no_weather(chat, text):
    answer = chat(text)

    assert answer.places == []
    assert "English and Spanish" in answer.text


def test_a_follow_up_keeps_the_places_and_the_comparison(chat):
    chat("Porto or Vigo, which is drier?")

    answer = chat("And Sunday?")

    assert (names(answer), starts(answer)) == (["Porto", "Vigo"], ["10 00", "10 00"])
    assert answer.text.startswith("Driest: ")


def test_a_date_carries_over_to_another_place_and_tomorrow_does_not(chat):
    chat("Forecast for Lyon on the 12th")
    assert starts(chat("What is the weather in Graz?")) == ["12 00"]

    chat("Forecast for Lyon tomorrow")
    assert starts(chat("What is the weather in Graz?")) == ["08 10"]


def test_there_is_the_place_that_another_topic_was_about(chat):
    chat.profile = Profile(home="Leeds")
    chat("Who is Paris Hilton?")
    assert names(chat("What is the weather?")) == ["Leeds"]

    chat("Find me a hotel in Lyon")
    assert names(chat("What is the weather there?")) == ["Lyon"]


def test_the_best_so_many_hours_is_a_window(chat):
    (step,) = chat("Best 3 hours for a ride in Ghent tomorrow?").steps

    assert (step.name, step.arguments) == (
        "find_window",
        {"places": ["Ghent"], "when": "tomorrow", "hours": 3},
    )


@pytest.mark.parametrize(
    "text",
    ["Is it snowing up north?", "What's the weather on the east coast?"],
)
def test_a_direction_is_no_town(chat, text):
    chat.profile = Profile(home="Denver")

    answer = chat(text)

    assert (answer.kind, answer.places) == ("question", [])


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Forecast for northern Norway", "Tromsø"),
        ("weather in west Texas", "El Paso"),
        ("weather in West, Texas", "West"),
        ("Weather in upstate New York", "Queensbury"),
        ("Weather in downtown Chicago", "Chicago"),
        ("Weather in South Bend", "South Bend"),
        ("El tiempo en el sur de Italia", "Palermo"),
        ("what is the weather in d. c.", "Washington"),
    ],
)
def test_a_part_of_a_region_is_its_largest_town(chat, text, name):
    assert names(chat(text)) == [name]


@pytest.mark.parametrize(
    ("words", "start"),
    [
        ("on the twenty first", "21 00"),
        ("at five thirty p. m.", "08 17"),
        ("at half past three", "08 15"),
        ("at nine o'clock tomorrow", "09 09"),
        ("at lunch time", "08 12"),
        ("tomorrow p.m.", "09 12"),
        ("a week from Monday", "18 00"),
        ("on January 20 5 pm", "20 17"),
    ],
)
def test_times_as_they_are_spoken(chat, words, start):
    assert starts(chat(f"Weather in Lyon {words}")) == [start]


@pytest.mark.parametrize(
    "words", ["at quarter to five", "on Arbor Day", "for Labor Day weekend", "in eleven years"]
)
def test_a_time_that_cannot_be_read_is_never_answered_for_today(chat, words):
    assert chat(f"What is the weather in Lyon {words}?").periods == []


@pytest.mark.parametrize("text", ["Can I mow the lawn tomorrow?", "How does tomorrow look?"])
def test_weather_can_be_asked_about_without_a_weather_word(chat, text):
    chat.profile = Profile(home="Lyon")

    assert starts(chat(text)) == ["09 00"]


def test_a_place_after_a_question_without_one_corrects_it(chat):
    chat.profile = Profile(home="Denver")
    chat("What is the forecast for Monday?")

    answer = chat("Millbrae.")

    assert (names(answer), starts(answer)) == (["Millbrae"], ["11 00"])


def test_a_follow_up_about_the_days_ahead_leaves_the_past(chat):
    chat("What was the weather in Paris in March 2020?")

    (step,) = chat("The next 7 days in Cape Town").steps

    assert (step.name, step.arguments["when"]) == ("get_forecast", "next 7 days")
