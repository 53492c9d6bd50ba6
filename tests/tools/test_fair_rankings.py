"""Rankings, comparisons and searches that involve part of a day. It is 18:20 on Tuesday 5 January 2027."""

import pytest


@pytest.fixture
def ask(tools):
    tools.at("2027-01-05T18:20:00+00:00")
    return lambda stops="Leeds", **query: tools("query_weather", stops=stops, **query)


@pytest.mark.parametrize("by", ["day", None])
def test_the_dark_end_of_today_is_not_the_least_sunny_day(ask, by):
    result = ask("Cape Town", when="this week", ask="lowest", by=by, measures=["sunshine"])

    assert result.text.startswith("Thursday 7 January has the least sunshine")


def test_a_day_that_the_period_cuts_short_is_left_out_and_named(ask):
    result = ask(when="from Friday 9pm to Monday", ask="lowest", by="day", measures=["sunshine"])

    assert not result.text.startswith("Friday")
    assert "I left out Friday 8 January, which the period covers only in part." in result.text


def test_yesterday_is_compared_with_the_whole_of_today(ask):
    query = {"when": "yesterday", "ask": "compare", "than": "today", "direction": "more"}
    past, plain = (ask("Brisbane", past=each, **query).data["places"][0] for each in (True, False))

    assert past["comparison"] == plain["comparison"]


@pytest.mark.parametrize("by", ["day", "place"])
@pytest.mark.parametrize("conditions", [[], [{"measure": "wind", "below": 200}]])
def test_a_single_candidate_is_not_called_best(ask, by, conditions):
    text = ask(when="saturday", ask="best", by=by, conditions=conditions).text

    assert "to rank" in text
    assert "best" not in text


def test_the_best_place_right_now_is_about_this_hour(ask):
    result = ask(["Gurgaon", "Noida"], when="right now", ask="best", by="place")

    assert "has the best weather" in result.text
    assert {(each.end - each.start).total_seconds() for each in result.periods} == {3_600}


def test_hours_in_a_row_that_today_cannot_hold_are_searched_for(ask):
    calm = [{"measure": "wind", "below": 200, "hours": 48}]

    assert ask(conditions=calm, ask="whether").verdict is True
    assert ask(conditions=calm, ask="whether", past=True).verdict is True
    assert ask(conditions=calm, ask="whether", when="today").verdict is False
