"""Changing, refusing, ending and upgrading watches. It is 09:00 UTC on Friday 8 January 2027."""

from datetime import datetime
from functools import partial
from types import SimpleNamespace

import pytest

from durable_agent import AskUser, ToolError
from durable_agent.retention.profile_service import ProfileService
from durable_agent.tools.toolbox import Toolbox
from harness.watching import Watching, script_weather
from weather_agent.tools.saved_places import move_watches
from weather_agent.tools.watches import change_watches, list_watches, set_watch
from weather_agent.watches.records import users_watches_key, watch_key
from weather_agent.watches.search import Search
from weather_agent.watches.service import WatchService
from weather_agent.watches.workflows import BROKER, Delivery, deliver_notice
from weather_language import language
from weather_wire.profiles import Profile

HOUR, DAY = 3_600, 86_400
GUSTS = {"measure": "gusts", "above": 14, "unit": "m/s"}


@pytest.fixture
def watching(tools):
    tools.restart(cache_seconds=0)
    with Watching(tools) as running:
        yield running


@pytest.fixture
def gale_on_saturday(watching, tools):
    script_weather(tools, lambda _, hour: {"gusts_kmh": 72} if (hour.day, hour.hour) == (9, 15) else {})


def kinds(notices):
    return [each.kind for each in notices]


@pytest.mark.usefixtures("gale_on_saturday")
class TestAGaleThatWasTold:
    def test_its_notice_has_the_figures_in_the_unit_given_and_the_metadata(self, watching):
        watch = watching.add(place="Leeds", conditions=[GUSTS], metadata={"crane": 7})

        (notice,) = watching.news()
        (figure,), data = notice.data.figures, notice.data
        assert "gusts above 14 m/s" in watch.text
        assert "gusts up to 20 m/s" in notice.text
        assert (data.place.name, f"{data.period.start:%a %H}", data.metadata) == (
            "Leeds",
            "Sat 15",
            {"crane": 7},
        )
        assert (figure.subject, figure.value, figure.unit, data.conditions[0].above) == (
            "gusts",
            20,
            "m/s",
            14,
        )

    def test_a_new_limit_does_not_tell_it_again(self, watching):
        watching.add(place="Leeds", conditions=[GUSTS])
        watching.news()

        assert "gusts above 12 m/s" in watching.change(rule={"limit": 12}).text
        assert watching.news() == watching.after() == []

    def test_only_a_new_place_is_told_when_the_places_change(self, watching):
        watching.add(places=["Leeds", "York"], conditions=[GUSTS])
        first = watching.news()

        watching.change(rule={"places": ["Sheffield", "Leeds"]})

        later = watching.news() + watching.after()
        assert [each.data.place.name for each in later] == ["Sheffield"]
        assert len({each.id for each in first + later}) == 3
        watching.run(watching.service.cancel("local", "1"))
        assert not [key for key in watching.state.rows if key.startswith(("watch-", "place-"))]

    def test_it_does_not_keep_another_subject_quiet(self, watching):
        watching.add(place="Leeds", conditions=[GUSTS])
        watching.news()

        watching.change(rule={"conditions": ["cold"]})

        assert kinds(watching.news()) == ["triggered"]

    def test_a_watch_that_release_0_1_0_stored_tells_nothing_again_and_is_not_set_twice(self, watching):
        rule = {"place": "Cork", "measure": "gusts", "above": 60, "units": "metric"}
        watching.add(**rule)
        watching.news()
        stored = watching.state.rows[watch_key("local", "1")].value
        for field in ("position", "paused_until", "had_data_at", "has_fired", "is_closed"):
            del stored[field]
        stored["brief"] |= {"units": "metric", "text": "As it was worded then."}
        stored["told"][0]["kind"] = ""
        watching.state.rows[users_watches_key("local")].value["watches"]["1"] = "0123456789ab"

        assert watching.after() == watching.after() == []
        assert watching.add(**rule).text == "As it was worded then."

    def test_a_watch_on_a_group_follows_the_group(self, watching):
        watching.prefer(places={"sites": ["Leeds", "York"]})
        watching.add(place="my sites", conditions=[GUSTS])
        watching.news()
        watching.prefer(places={"sites": ["Leeds", "York", "Sheffield"]})

        watching.run(watching.service.follow_group("sites", watching.call()))

        assert [each.data.place.name for each in watching.news()] == ["Sheffield"]

    def test_it_also_follows_a_group_that_is_changed_through_the_profile(self, watching):
        profiles = ProfileService(
            watching.profiles, None, Profile, listeners=[partial(move_watches, watching.service)]
        )
        watching.prefer(places={"sites": ["Leeds", "York"]})
        watching.add(place="my sites", conditions=[GUSTS])
        watching.news()

        watching.run(profiles.patch("local", {"places": {"sites": ["Leeds", "Sheffield"]}}))

        assert [each.data.place.name for each in watching.news()] == ["Sheffield"]


def test_a_spell_of_wanted_weather_does_not_take_in_a_shower(watching, tools):
    script_weather(tools, lambda _, hour: {"precipitation_mm": 2} if hour.hour == 14 else {})

    watching.add(place="Lyon", conditions=["dry", {"measure": "wind", "below": 25}], when="tomorrow")

    (notice,) = watching.news()
    assert [(each.start.hour, each.end.hour) for each in notice.data.periods] == [(0, 14), (15, 0)]


def test_a_change_keeps_the_day_that_tomorrow_was(watching, tools):
    ends_at = watching.add(place="Lyon", above=45, when="tomorrow").ends_at
    tools.now += DAY

    assert watching.change(rule={"limit": 40}).ends_at == ends_at


def test_a_briefing_that_is_moved_just_after_it_came_is_not_sent_twice(watching, tools):
    watching.add(kind="briefing", place="London", at="9:10")
    assert kinds(watching.after(600)) == ["briefing"]

    assert f"{watching.change(rule={'at': '9:30'}).next_check:%a %H:%M}" == "Sat 09:30"
    assert watching.after(HOUR) == []


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        ({"conditions": ["frost", "hot"]}, "no hour with frost and hot weather"),
        ({"conditions": ["dry", "rain"]}, "no hour with"),
        ({"conditions": [{"measure": "wind", "above": 30}, "calm"]}, "no hour with"),
        ({"measure": "humidity", "above": 100}, "no hour with humidity above 100%"),
        ({"check": "dry", "hours": 3, "times": ["08:00-09:00"]}, "too few"),
        ({"kind": "window", "hours": 20, "daylight": True}, "too few"),
        ({"check": "rain", "when": "tomorrow", "weekdays": ["mon"]}, "none of its days"),
    ],
)
def test_a_watch_that_could_never_fire_is_refused_with_the_reason(watching, rule, reason):
    with pytest.raises(ToolError, match=reason):
        watching.add(place="Madrid", **rule)
    assert watching.listed() == []


def test_a_watch_on_waves_is_refused_inland(watching, tools):
    def inland(request, sample):
        sample.body["hourly"]["wave_height"] = [None] * len(sample.body["hourly"]["time"])
        return sample

    tools.reply("marine", inland)

    with pytest.raises(ToolError, match="no source forecasts wave"):
        watching.add(place="Madrid", measure="waves", above=2)


@pytest.mark.parametrize(
    "conditions",
    [
        ["frost", "rain"],
        ["sunny", "cold", "calm"],
        ["ice"],
        [{"measure": "wind", "above": 11, "unit": "Bft"}],
    ],
)
def test_weather_that_is_only_rare_can_be_watched(watching, conditions):
    assert watching.add(place="Madrid", conditions=conditions).status == "active"


@pytest.mark.parametrize(
    "change", [{"rule": {"limit": 900}}, {"until": "yesterday"}, {"until": "2027-03-01"}]
)
def test_a_change_that_is_refused_changes_nothing(watching, change):
    before = watching.add(place="Lyon", above=45, when="next week")

    with pytest.raises((ToolError, AskUser)):
        watching.change(**change)
    assert watching.listed() == [before]


def test_a_watch_over_several_places_that_ends_unfired_says_so_once(watching, tools):
    watching.add(places=["Lyon", "Paris"], above=45, when="today")
    tools.at("2027-01-08T23:50:00+01:00")

    assert (watching.after(0), kinds(watching.after()), watching.listed()) == ([], ["ended"], [])


def test_watches_that_end_while_the_agent_is_off_are_one_notice(watching):
    for place in ("Lyon", "Paris", "Nice"):
        watching.add(place=place, above=45, when="tonight")

    (notice,) = watching.after(2 * DAY)

    assert (notice.kind, notice.data.watches, watching.listed()) == ("failing", ["1", "2", "3"], [])


def test_cancelling_a_failing_watch_does_not_keep_an_outage_open(watching, tools):
    source = SimpleNamespace(is_down=True)
    script_weather(tools, lambda *_: {}, lambda: source.is_down)
    for place in ("Lyon", "Paris", "Nice"):
        watching.add(place=place, above=45)
    assert kinds(watching.after() + watching.after() + watching.after()) == ["failing"]

    watching.run(watching.service.cancel("local", "2"))
    source.is_down = False

    assert kinds(watching.after() + watching.after()) == ["recovered"]


@pytest.mark.parametrize(
    ("search", "ids"),
    [(Search(place="york"), ["2"]), (Search(kind="briefing"), ["3"]), (Search(text="frost"), ["1"])],
)
def test_watches_are_found_by_place_kind_or_subject(watching, search, ids):
    watching.add(place="Leeds", check="frost")
    watching.add(places=["Leeds", "York"], conditions=[GUSTS])
    watching.add(place="Leeds", kind="briefing", at="7:00")

    assert [each.id for each in watching.run(watching.service.newest("local", search=search)).watches] == ids


def test_only_a_severe_warning_breaks_quiet_hours_which_go_by_the_clock_at_home(watching, tools):
    watching.prefer(home="Lyon", quiet_hours="09:30-11:15")
    tools.switch(
        alerts=[{"event": "Fog", "severity": "moderate"}, {"event": "Tornado", "severity": "severe"}]
    )

    watching.add(kind="alerts", place="Tulsa")

    end = datetime.fromisoformat("2027-01-08T11:15+01:00")
    assert {each.data.warning.event: each.held_until for each in watching.news()} == {
        "Fog": end,
        "Tornado": None,
    }
    assert {watching.engine.inputs[key].held_until for key in watching.engine.deliveries} == {
        end.timestamp(),
        None,
    }


def test_a_held_notice_is_published_at_once_and_sent_after_a_durable_timer():
    steps = []
    context = SimpleNamespace(
        call_activity=lambda _, input, retry_policy: steps.append(input.channel),
        create_timer=lambda at: steps.append(at.timestamp()),
    )

    list(deliver_notice(context, Delivery(notice="n", channels=[BROKER, "phone"], held_until=1_000)))

    assert steps == [BROKER, 1_001, "phone"]


def test_the_schemas_of_the_watch_tools_are_small():
    tools = Toolbox((set_watch, list_watches, change_watches), {WatchService: None})

    assert len(tools.catalogue.model_dump_json()) < 5_500


def test_a_new_limit_does_not_keep_at_or_above(watching):
    watching.add(place="Leeds", conditions=[GUSTS | {"inclusive": True}])

    assert "gusts at or above 12 m/s" in watching.change(rule={"limit": 12}).text
    assert "gusts above 9 m/s" in watching.change(rule={"above": 9}).text


@pytest.mark.parametrize(
    ("limit", "code", "text", "is_found"),
    [
        ({"below": 2}, "es", "el aviso de frío", True),
        ({"below": -2}, "en", "my frost warning", True),
        ({"below": 30, "unit": "F"}, "fr", "alerte gel", True),
        ({"above": 30}, "en", "heat alert", True),
        ({"below": 15}, "en", "frost warning", False),
        ({"above": 2}, "en", "cold warning", False),
        ({"above": 2}, "en", "heat warning", False),
    ],
)
def test_a_limit_on_temperature_is_found_by_its_everyday_name(watching, limit, code, text, is_found):
    watch = watching.add(place="Leeds", conditions=[{"measure": "temperature", **limit}])

    assert bool(Search(text=text).among([watch], language(code))) == is_found
