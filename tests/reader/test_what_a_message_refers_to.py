"""A reference to something said earlier is resolved, or else asked about. It is Friday 8 January 2027."""

import pytest

from harness.user import User
from tests.support.reading import plan_of, query_of

TRIP = "Flying to Lisbon on Sunday and Madrid on Tuesday. What should I pack?"
DRY_SPELL = "When are the next three dry days in a row in Cork?"


@pytest.mark.parametrize(
    ("messages", "when"),
    [
        ([TRIP, "Rain in Lisbon on Sunday?", "Show me Madrid in Fahrenheit"], "on tuesday"),
        ([TRIP, "Will it be dry in Lisbon at 3?"], "on sunday at 3"),
        (["Rain in Cork on Monday 5 to 10pm?", "How cold at 9?"], "monday at 21:00"),
        (["Rain in Cork on Thursday?", "How cold on Friday?"], "2027-01-15"),
        (["Did it rain in Cork last night?", "What about last weekend?"], "last weekend"),
        (["Wind in Hull on Monday", "What about Leeds, over the tops?", "Leeds?"], "on monday"),
        (["Headwind in Hull on Monday?", "How strong?"], "on monday"),
        ([DRY_SPELL, "How much rain before then?", "Until Monday"], "until monday"),
        (["Weather in Cork on the 23rd", "What about the Sunday instead?"], "2027-01-24"),
        (["Back to Saturday's wedding in Cork. Any rain in the evening?"], "saturday in evening"),
        (["Is there any day soon above 10C in Cork?"], "next 7 days"),
        (["Is it a good day to put the washing out?"], "today"),
    ],
)
def test_the_time_is_the_one_that_is_meant(reader, messages, when):
    assert query_of(reader, *messages).when == when


def test_both_days_are_the_last_two_that_were_asked_about(tools, reader):
    with User(tools, reader) as user:
        *_, answer = map(user, ["Wind in Cork on Saturday", "And Sunday?", "Rain on both days?"])

    assert answer.steps[0].arguments["when"] == "on saturday and sunday"


def test_a_second_question_in_a_message_has_the_day_of_the_first(reader):
    plan = plan_of(reader, "What time is sunset in Cork on Monday, and will it be clear that night?")

    assert [call.arguments["when"] for call in plan.calls] == ["on monday", "on monday night"]


@pytest.mark.parametrize(
    "messages",
    [
        [DRY_SPELL, "How much rain before then?"],
        ["Is there a day next week with light winds in Cork?", "What time is sunrise that day?"],
        ["Rain in Cork on Monday 5 to 10pm?", "How cold at 10 on Tuesday?"],
    ],
)
def test_a_time_that_is_not_known_is_asked_for(reader, messages):
    plan = plan_of(reader, *messages)

    assert (plan.calls, plan.asks_user) == ([], True)


@pytest.mark.parametrize(
    "message",
    [
        "Which nights will have rain or snow and be below 3 degrees?",
        "Warn me if that changes to rain",
        "When is the next snow due after tonight?",
    ],
)
def test_the_rest_is_not_offered_if_an_unread_word_changes_its_meaning(reader, message):
    assert plan_of(reader, message, "yes").calls == []


@pytest.mark.parametrize(
    ("message", "side"),
    [
        ("Our limit is 9 m/s. Warn me about gusts", "above"),
        ("Our limit is 9 m/s. Warn me if gusts go over that", "above"),
        ("Our wind limit is 9 m/s. Let me know when it is ok to go out", "below"),
        ("Tell me when there is wind up to 9 m/s", "below"),
    ],
)
def test_a_watch_on_a_working_limit_is_for_the_side_that_is_meant(reader, message, side):
    (condition,) = plan_of(reader, message).calls[-1].arguments["conditions"]

    assert condition[side] == 9


@pytest.mark.parametrize("days", ["on a Saturday", "on Saturday mornings"])
def test_a_watch_for_any_saturday_repeats(reader, days):
    (call,) = plan_of(reader, f"Warn me of thunderstorms {days}").calls

    assert (call.arguments["weekdays"], call.arguments.get("when")) == (["sat"], None)


def test_a_forecast_that_is_to_be_sent_is_a_briefing_whatever_it_includes(reader):
    (call,) = plan_of(reader, "Email me the forecast Monday to Friday at 6am with the gusts").calls

    assert (call.arguments["kind"], call.arguments["measures"]) == ("briefing", ["gusts"])


def test_a_unit_lasts_through_a_message_that_was_declined(reader):
    query = query_of(reader, "Gusts in Cork in m/s", "When does it drop back?", "Gusts on Monday")

    assert query.units.wind == "m/s"


@pytest.mark.parametrize("opening", ["Find me", "Is there"])
def test_a_morning_in_a_week_is_searched_for(reader, opening):
    assert (
        query_of(reader, f"{opening} a morning next week with wind under 10 knots and no rain").ask == "which"
    )


def test_degrees_are_of_the_measure_that_is_named(reader):
    (condition,) = query_of(reader, "When's the soil next above 2 degrees?").conditions

    assert condition.measure == "soil_temperature"


def test_warmer_is_about_the_sea_after_the_sea(reader):
    query = query_of(reader, "Sea temperature in Cork", "Is that warmer than Faro?")

    assert query.measures == ("sea_temperature",)


def test_a_high_pollen_count_is_not_a_high_temperature(reader):
    assert [call.name for call in plan_of(reader, "Is there a high pollen count today?").calls] == ["get_air"]


@pytest.mark.parametrize(
    ("messages", "places"),
    [
        (["Weather in Cork", "I meant Faro", "Which is the best beach day?"], ["Faro"]),
        (["Weather in Cork", "Weather in Faro", "Which three days are best for golf?"], ["Faro"]),
        (["Weather in Cork", "Just Faro. Compare Saturday and Sunday for wind"], ["Faro"]),
        (["Weather in Cork", "I meant Faro", "And Oslo?", "Which is warmer?"], ["Faro", "Oslo"]),
    ],
)
def test_a_place_that_was_given_up_is_not_compared(tools, reader, messages, places):
    with User(tools, reader) as user:
        *_, answer = map(user, messages)

    assert [place.name for place in answer.places] == places
