"""Which of several places a name means, and when that must be asked."""

from itertools import permutations

import pytest

from harness.chat import Chat
from harness.user import User
from harness.watching import Watching
from weather_wire.profiles import Profile


def regions(tools, names, **context):
    result = tools("find_places", names, context=context)
    assert result.data, result.text
    return [place["region"] for place in result.data["places"]]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Leeds", "Sheffield", "Hull"], {"England"}),
        (["Ottawa", "Montreal", "Hull"], {"Ontario", "Quebec"}),
        (["Lincoln", "York", "Durham"], {"England"}),
        (["Omaha", "Lincoln"], {"Nebraska"}),
        (["Boston", "Cambridge", "Worcester"], {"Massachusetts"}),
        (["Edinburgh", "Glasgow", "Perth"], {"Scotland"}),
        (["Seville", "Cordoba", "Granada"], {"Andalucía"}),
        (["53.8, -1.5", "Lancaster"], {"England"}),
        (["Toronto", "London", "Tokyo"], {"Ontario", "England", "Tokyo"}),
        (["Dallas", "Paris"], {"Texas", "Île-de-France"}),
        (["Chicago", "Birmingham"], {"Illinois", "England"}),
    ],
)
def test_the_other_places_of_a_request_count_in_any_order(tools, names, expected):
    for order in permutations(names):
        assert set(regions(tools, order)) == expected, order


def test_one_neighbour_does_not_silently_draw_a_great_city_away(tools):
    result = tools("find_places", ["Toronto", "London"])

    assert result.asks_user
    assert "London, United Kingdom or London, Ontario" in result.text


def test_a_saved_list_is_weighed_together(tools):
    profile = Profile(places={"my sites": ["Lincoln", "York"]})

    assert regions(tools, ["my sites"], profile=profile) == ["England", "England"]


def test_a_saved_name_keeps_the_meaning_that_it_was_saved_with(tools):
    assert tools("find_places", ["Newcastle"]).asks_user
    assert regions(tools, ["home"], profile=Profile(home="Newcastle")) == ["New South Wales"]


@pytest.mark.parametrize("town", ["Hull", "Lincoln"])
def test_watches_set_by_one_sentence_count_towards_each_other(tools, reader, town):
    with Watching(tools) as watching:
        chat = Chat(tools, reader, watching.service)
        text = chat(f"Alert me if gusts exceed 14 m/s in Leeds, Sheffield or {town}").text

    assert text.partition(": gusts")[0].count("United Kingdom") == 3, text


@pytest.mark.parametrize(("name", "country"), [("Hull", "GB"), ("Odessa", "UA"), ("Reading", "GB")])
def test_a_well_known_town_wins_under_its_everyday_name(tools, name, country):
    assert tools("find_places", [name]).data["places"][0]["country_code"] == country


@pytest.mark.parametrize(
    ("name", "question"),
    [
        ("Newcastle", "Which Newcastle do you mean"),
        ("Wokinghm", "Do you mean Wokingham"),
        ("M25", "Do you mean M25 Prestwich"),
        ("Africa", "too large for one forecast"),
        ("the North Sea", "too large for one forecast"),
        ("Paris, Kent", "could not find"),
    ],
)
def test_what_is_unlikely_is_asked_about(tools, name, question):
    result = tools("find_places", [name])

    assert result.asks_user
    assert question in result.text


@pytest.mark.parametrize("name", ["Surrey", "Newcastle", "2000", "Georgia"])
def test_each_choice_that_is_offered_can_be_given_back(tools, name):
    choices = tools("find_places", [name]).choices

    assert len(choices) > 1
    assert [tools("find_places", [each]).data["places"][0]["label"] for each in choices] == choices


def test_another_name_of_a_distant_city_does_not_silently_beat_a_towns_own(tools):
    result = tools("find_places", ["Bandon"])

    assert result.asks_user
    assert "Ireland" in result.text
    assert regions(tools, ["Cork", "Kinsale", "Bandon"]) == ["Munster"] * 3


@pytest.mark.parametrize("code", ["KP", "mad"])
def test_a_code_of_a_distant_town_is_not_taken_for_it(tools, code):
    result = tools("query_weather", stops=[code, "Bristol"])

    assert [each.name for each in result.places] == ["Bristol"]


@pytest.mark.parametrize(
    ("name", "country"),
    [
        *(("Munich", "DE"), ("Londres", "GB"), ("NYC", "US"), ("LA", "US"), ("Bombay", "IN")),
        *(("Cologne", "DE"), ("Ginebra", "CH"), ("Seville", "ES"), ("Madras", "IN"), ("Wien", "AT")),
    ],
)
def test_names_in_everyday_use_need_no_question(tools, name, country):
    assert tools("query_weather", stops=name).places[0].country_code == country


def test_a_stray_among_neighbours_is_their_village_or_else_a_question(tools):
    stops = ["Fort William", "Aviemore", "Glencoe"]
    assert 'not sure which place "Glencoe" is' in tools("query_weather", stops=stops).text

    def with_the_village(_, sample):
        village = {"name": "Glencoe", "latitude": 56.68, "longitude": -5.1, "feature_code": "PPL"}
        sample.body["results"].append(village | {"admin1": "Scotland", "country_code": "GB"})
        return sample

    tools.reply("name=Glencoe|/search", with_the_village)
    tools.at("2027-06-08T09:00:00+00:00")  # The first search is no longer cached.
    assert regions(tools, stops) == ["Scotland"] * 3


def test_a_long_name_is_not_doubted_for_being_far_away(tools):
    jamaica = tools("query_weather", stops="Kingston, Jamaica").places

    assert regions(tools, ["Kingston upon Thames"], surroundings=jamaica) == ["England"]


def test_a_new_conversation_means_the_namesake_that_the_user_watches(tools, reader):
    with User(tools, reader) as user:
        assert user("Weather in Whitby").places[0].country_code == "CA"
        user.add(place="Whitby, England", check="frost")
        user.start_conversation()

        assert user("Weather in Whitby").places[0].country_code == "GB"
