"""Watches, as people ask for them."""

import pytest

from tests.support.chat import Chat
from tests.support.model_calls import ASKED
from tests.support.watching import Watching
from weather_wire.profiles import Profile

WEEKDAYS = ["mon", "tue", "wed", "thu", "fri"]


@pytest.fixture
def plan(reader):
    profile = Profile(home="Lyon", places={"the yard": "Cork"})
    return lambda text: reader.read(ASKED.model_copy(update={"text": text}), [], profile)


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        (
            "Tell me if it will freeze at home in the next two days",
            [{"place": "home", "check": "freezing", "when": "in the next two days"}],
        ),
        (
            "Warn me when gusts at the yard go over 60 km/h",
            [{"place": "the yard", "measure": "gusts", "above": 60, "units": "metric"}],
        ),
        (
            "Let me know about severe alerts for Tulsa",
            [{"kind": "alerts", "place": "Tulsa", "severity": "severe"}],
        ),
        (
            "Tell me when there are 3 dry hours in daylight this weekend",
            [{"kind": "window", "hours": 3, "daylight": True, "when": "this weekend"}],
        ),
        (
            "Every weekday at 6:30 brief me on Dunedin",
            [{"kind": "briefing", "place": "Dunedin", "at": "06:30", "days": WEEKDAYS}],
        ),
        ("Brief me at 6:30 daily for Dunedin", [{"kind": "briefing", "place": "Dunedin", "at": "06:30"}]),
        (
            "send me the weather for Oslo every sunday evening at 8",
            [{"kind": "briefing", "place": "Oslo", "at": "20:00", "days": ["sun"]}],
        ),
        ("Give me a morning briefing for Oslo", [{"kind": "briefing", "place": "Oslo", "at": "07:00"}]),
        (
            "Cada día a las 7:15 dame el parte de Sevilla",
            [{"kind": "briefing", "place": "Sevilla", "at": "07:15"}],
        ),
        (
            "Can you alert me if it drops below 28F in Fargo?",
            [{"place": "Fargo", "measure": "temperature", "below": 28, "units": "imperial"}],
        ),
        ("Notify me of frost below 4 degrees", [{"measure": "temperature", "below": 4}]),
        ("Warn me if the wind goes over 20 knots", [{"measure": "wind", "above": 37.04, "units": "metric"}]),
        (
            "If it snows in Oslo or Bergen, let me know",
            [{"place": "Oslo", "check": "snow"}, {"place": "Bergen", "check": "snow"}],
        ),
        (
            "Warn me if it goes above 30 or below 5 degrees",
            [{"measure": "temperature", "above": 30}, {"measure": "temperature", "below": 5}],
        ),
        ("Let me know when the rain stops", [{"check": "dry"}]),
        (
            "Warn me about tornado warnings in Tulsa",
            [{"kind": "alerts", "place": "Tulsa", "hazard": "tornado"}],
        ),
        (
            "Hey, alert me if it goes above freezing",
            [{"measure": "temperature", "above": 0, "units": "metric"}],
        ),
        ("Warn me if it drops below zero, please", [{"measure": "temperature", "below": 0}]),
        ("Can you let me know if it freezes in Oslo?", [{"place": "Oslo", "check": "freezing"}]),
        ("Warn me of frost or wind over 50", [{"check": "frost"}, {"measure": "wind", "above": 50}]),
        (
            "Brief me Mon-Fri at 7am and 6pm",
            [{"kind": "briefing", "at": at, "days": WEEKDAYS} for at in ("07:00", "18:00")],
        ),
        ("Brief me Monday to Thursday at 7", [{"kind": "briefing", "at": "07:00", "days": WEEKDAYS[:4]}]),
        (
            "Set a daily briefing for Toulouse at 7",
            [{"kind": "briefing", "place": "Toulouse", "at": "07:00"}],
        ),
        ("Frost watch for Grenoble", [{"place": "Grenoble", "check": "frost"}]),
        (
            "Tell me when there is an 8 hour dry window in Lyon",
            [{"kind": "window", "place": "Lyon", "hours": 8}],
        ),
        (
            "Alert me to orange or red warnings in Galway",
            [{"kind": "alerts", "place": "Galway", "severity": "severe"}],
        ),
        ("Brief me every night at 12", [{"kind": "briefing", "at": "00:00"}]),
        ("Warn me of frost so the pipes don’t freeze", [{"check": "frost"}]),
        ("warn me if it’s going to freeze, my tomatoes are outside", [{"check": "freezing"}]),
        ("Please alert me of fog because I commute by moped. Thanks!", [{"check": "fog"}]),
        ("I need a frost alert for my seedlings", [{"check": "frost"}]),
        ("“Keep an eye on strong winds for me”", [{"check": "windy"}]),
        ("Warn me of frost and snow", [{"check": "frost"}, {"check": "snow"}]),
        ("avísame si hiela, que tengo los tomates fuera", [{"check": "freezing"}]),
        ("Warn me of more than 2 cm of rain", [{"measure": "rain", "above": 20, "units": "metric"}]),
        (
            "Warn me if it goes below 3 degrees or the wind goes over 40 mph",
            [{"measure": "temperature", "below": 3}, {"measure": "wind", "above": 40, "units": "imperial"}],
        ),
        (
            "Warn me of frost because I am in Oslo next week",
            [{"place": "Oslo", "check": "frost", "when": "next week"}],
        ),
        ("Warn me if the chance of rain is over 70%", [{"measure": "rain_chance", "above": 70}]),
        ("Warn me if it feels like below -10", [{"measure": "feels_like", "below": -10}]),
        ("Warn me of heavy rain or hail", [{"check": "heavy_rain"}, {"check": "hail"}]),
        ("Watch Oslo for fog", [{"place": "Oslo", "check": "fog"}]),
        ("Avísame si hiela en Burgos", [{"place": "Burgos", "check": "freezing"}]),
    ],
)
def test_a_sentence_becomes_rules(plan, text, rules):
    assert [(each.name, each.arguments) for each in plan(text).calls] == [
        ("set_watch", {"kind": "weather"} | rule) for rule in rules
    ]


@pytest.mark.parametrize(
    ("text", "tools"),
    [
        ("Tell me if it is raining in Oslo", ["query_weather"]),
        ("Tell me if I need an umbrella tomorrow", ["query_weather"]),
        ("Can you tell me if it will snow tomorrow?", ["query_weather"]),
        ("Tell me when it will next rain", ["query_weather"]),
        ("Tell me when the sun sets", ["query_weather"]),
        ("Give me the daily forecast", ["query_weather"]),
        ("Give me the forecast for each day this week", ["query_weather"]),
        ("Brief me on Oslo", ["query_weather"]),
        ("Brief me on the weather in Oslo tomorrow", ["query_weather"]),
        ("Any tornado watches for Tulsa?", ["get_alerts"]),
        ("Tell me if it will rain tomorrow", ["query_weather"]),
        ("Tell me if it will freeze tonight", ["query_weather"]),
        ("Tell me if it rains tomorrow", ["set_watch"]),
        ("Let me know if it's going to freeze in Oslo", ["query_weather", "set_watch"]),
        ("Brief me on Oslo for the next 3 days", ["query_weather"]),
        ("Brief me on Oslo this evening", ["query_weather"]),
        ("Tell me if Tulsa has any alerts", ["get_alerts"]),
        ("End of the tornado watch in Tulsa?", ["get_alerts"]),
        ("Tell me if it will freeze in Lyon", ["set_watch"]),
        ("Tell me if it will rain", ["query_weather"]),
        ("Let me know if it is nice outside", ["query_weather"]),
        ("Show my watches", ["list_watches"]),
        ("Stop watching Oslo", ["change_watches"]),
    ],
)
def test_a_question_is_not_taken_for_a_watch(plan, text, tools):
    assert [each.name for each in plan(text).calls] == tools


@pytest.mark.parametrize(
    "text",
    [
        "Warn me if it does not rain",
        "Warn me when the wind is over 7 beaufort",
        "Warn me when the pollen is high",
        "Notify me when my parcel comes",
        "Warn me when the fog lifts",
        "Alert me when the wind drops",
        "Warn me when the storm is over",
        "Warn me 2 hours before it rains",
        "Warn me if rain goes over 10 mm in an hour",
        "Warn me if it doesn't rain",
        "Warn me when the wind is low",
        "Warn me if it is colder than usual",
        "Warn me of rain during the day",
        "Warn me of frost because my chillies die at 5 degrees",
        "Warn me of frost so I can act, but only if it lasts",
        "Warn me of rain, I care about the heavy kind",
        "Brief me every day except Sunday",
        "Brief me every 2 hours",
        "Brief me daily at 25:00",
    ],
)
def test_what_cannot_be_watched_for_sets_no_other_watch(plan, text):
    assert (plan(text).calls, plan(text).reply[:12]) == ([], "I could not ")


def test_a_refusal_names_the_word_that_a_watch_would_lose(plan):
    assert 'not read "unless"' in plan("Warn me of frost unless it is cloudy").reply


def test_two_conditions_at_once_are_not_split_into_two_watches(plan):
    refused = plan("Warn me if it is cold and windy")

    assert (refused.calls, '"or"' in refused.reply) == ([], True)


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("cancel the wind alert", ["1", "3"]),
        ("get rid of the wind watch", ["1", "3"]),
        ("turn the frost alert back on", ["1", "2", "3"]),
        ("turn off frost warnings", ["2", "3"]),
        ("don’t warn me about frost anymore", ["2", "3"]),
        ("stop the morning briefing", ["1", "2"]),
        ("actually, cancel that", ["1", "2"]),
        ("cancel all my alerts", ["3"]),
        ("stop the evening briefing", ["1", "2", "3"]),
        ("change the frost watch to 4 degrees", ["1", "2", "3"]),
        ("what alerts have i set", ["1", "2", "3"]),
        ("use mph for wind", ["1", "2", "3"]),
    ],
)
def test_watches_are_managed_by_the_names_that_people_give_them(tools, reader, text, left):
    with Watching(tools) as watching:
        chat = Chat(tools, reader, watching.service)
        chat.profile = Profile(home="Lyon")
        for order in ("Warn me of frost", "Warn me of wind over 50 km/h", "Brief me daily at 7"):
            chat(order)

        answer = chat(text)

        assert (sorted(each.id for each in watching.listed()), answer.places) == (left, [])
