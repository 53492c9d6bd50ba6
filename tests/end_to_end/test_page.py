"""The page in a real Chromium, on a stack with no model."""

import json
import re

import pytest
import requests
from playwright.sync_api import expect

from tests.support.browser import PHONE, answered, ask, chromium, visiting
from tests.support.stack import weather_up
from tests.support.waiting import eventually

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


@pytest.fixture(scope="module")
def _plain_stack(tmp_path_factory):
    with weather_up(tmp_path_factory.mktemp("page"), cache_seconds=0, watch_seconds=1) as stack:
        yield stack


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser, stack):
    with visiting(browser, stack.url) as opened:
        yield opened


def go_to(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()


def test_a_question_is_told_drawn_and_credited_and_its_step_opens(page, stack):
    stack.switch(weather={"temperature_c": 7})

    page.get_by_role("button", name="Kyoto").click()

    exchange = answered(page.locator(".exchange"))
    expect(exchange.locator(".reply")).to_contain_text("Kyoto, Japan, now")
    expect(exchange.get_by_role("region", name="Kyoto, Japan").locator(".temperature")).to_have_text("7°C")
    expect(exchange.locator(".source")).to_have_text(re.compile(r"Open-Meteo.*, fetched (just now|.* ago)"))
    expect(exchange.locator(".step summary")).to_have_text(re.compile(r"query_weather.*Kyoto.*\d m?s"))
    expect(exchange.get_by_text('"temperature_c": 7')).to_be_hidden()
    exchange.locator(".step summary").click()
    expect(exchange.get_by_text('"temperature_c": 7')).to_be_visible()


@pytest.mark.parametrize(
    ("example", "shown", "count"),
    [
        ("Lyon", ".chart", 1),
        ("Cape Town", ".days li", 7),
        ("Lisbon", ".comparison dt", 2),
        ("Tulsa", ".alert", 1),
    ],
)
def test_the_other_examples_work_with_no_model(browser, stack, example, shown, count):
    stack.switch(alerts=[{}])
    with visiting(browser, stack.url, PHONE, color_scheme="dark") as page:
        page.locator(".examples").get_by_role("button", name=example).tap()

        expect(answered(page.locator(".exchange")).locator(shown)).to_have_count(count)
        assert page.locator(".scroller").evaluate("each => each.scrollWidth <= each.clientWidth")
        assert page.locator(".composer").evaluate("each => each.getBoundingClientRect().right <= 360")


def test_a_follow_up_keeps_the_place_and_marks_the_asked_hours_and_a_reload_keeps_both(page):
    answered(ask(page, "What's the weather in Osaka?"))

    follow_up = answered(ask(page, "And tomorrow afternoon?"))

    expect(follow_up.locator(".where")).to_have_text(re.compile("Osaka, Japan.*12:00 to 18:00"))
    assert follow_up.locator(".asked").evaluate("band => [band.style.left, band.style.width]") == [
        "50%",
        "25%",
    ]
    replies = page.locator(".reply").all_text_contents()
    page.reload()
    expect(page.locator(".reply")).to_have_text(replies)


def test_places_stand_side_by_side(page):
    cards = answered(ask(page, "Weather in Oslo and Cork tomorrow")).locator(".weather")

    left, right = cards.evaluate_all("cards => cards.map(each => each.getBoundingClientRect().toJSON())")
    assert left["top"] == right["top"]
    assert left["right"] < right["left"]


def test_markup_in_a_question_a_place_name_and_an_alert_stays_text(page, stack):
    stack.switch(places=[f"Zzyzxville, {MARKUP}"])
    place = answered(ask(page, "Weather in Zzyzxville"))
    stack.switch(alerts=[{"event": f"Gale {MARKUP}", "text": f"Stay in {MARKUP}"}])
    alert = answered(ask(page, "Any alerts for Tulsa?")).locator(".alert")

    expect(place.locator("h3")).to_contain_text(MARKUP)
    expect(alert).to_contain_text(f"Gale {MARKUP}")
    expect(alert).to_contain_text(f"Stay in {MARKUP}")
    expect(page.locator("img[src=x], b:text-is('bold')")).to_have_count(0)

    go_to(page, "New conversation")
    expect(page.locator(".welcome")).to_be_visible()
    expect(ask(page, MARKUP).locator(".question")).to_have_text(MARKUP)
    expect(page.get_by_role("link", name=MARKUP)).to_be_visible()
    expect(page.locator("img[src=x], b:text-is('bold')")).to_have_count(0)


def test_the_browser_itself_refuses_to_make_markup_of_a_string(page):
    attempt = "() => { try { document.body.innerHTML = '<b>' } catch (error) { return error.message } }"

    assert "TrustedHTML" in page.evaluate(attempt)


def test_a_watch_is_set_by_a_sentence_sends_its_notice_and_is_paused_resumed_and_cancelled(page, stack):
    stack.switch(weather={"temperature_c": 12})
    go_to(page, "Watches")
    page.get_by_label("What to watch for").fill("Warn me when it will freeze in Springfield")
    page.keyboard.press("Enter")
    expect(page.locator(".said")).to_contain_text("Which Springfield")
    page.keyboard.type("Missouri\n")
    watch = page.locator(".watch", has_text="Springfield, Missouri")
    expect(watch).to_have_text(re.compile("Active.*Last check.*Next check", re.DOTALL))

    stack.switch(weather={"temperature_c": -4})

    expect(page.get_by_role("link", name="Notices")).to_contain_text("unread")
    page.locator(".toast").get_by_role("link", name="Springfield").click()
    expect(page.locator(".notice", has_text="Springfield")).to_contain_text("Triggered")
    expect(page.get_by_role("link", name="Notices")).not_to_contain_text("unread")

    go_to(page, "Watches")
    for button, health in (("Pause", "Paused"), ("Resume", "Active")):
        watch.get_by_role("button", name=button).click()
        expect(watch.locator(".tag")).to_have_text(health)
    watch.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Cancel the watch").click()
    expect(watch).to_have_count(0)
    assert "Springfield" not in stack.get("/v1/watches").text


def test_the_example_of_a_watch_sets_one(page, stack):
    page.locator(".examples").get_by_role("button", name="Cork").click()
    answered(page.locator(".exchange"))

    (watch,) = (each for each in stack.get("/v1/watches").json()["watches"] if "Cork" in each["text"])
    requests.delete(f"{stack.url}/v1/watches/{watch['id']}", timeout=60)
    assert watch["rule"]["check"] == "freezing"


def test_preferences_are_kept_and_change_the_figures_drawn(page, stack):
    stack.switch(weather={"temperature_c": 10})
    go_to(page, "Preferences")
    page.get_by_label("°F, mph").check()
    page.get_by_label("Home").fill("Lyon")
    page.get_by_role("button", name="Add a name").click()
    page.keyboard.type("sites")
    page.keyboard.press("Tab")
    page.keyboard.type("Cork; Oslo\n")
    expect(page.get_by_text("Saved")).to_be_visible()
    profile = {"units": "imperial", "home": "Lyon", "places": {"sites": ["Cork", "Oslo"]}}
    assert stack.get("/v1/profile").json() == profile

    go_to(page, "New conversation")
    card = answered(ask(page, "What's the weather now?")).get_by_role("region", name="Lyon, France")
    expect(card.locator(".temperature")).to_have_text("50°F")

    go_to(page, "Preferences")
    expect(page.get_by_label("Place", exact=True)).to_have_value("Cork; Oslo")
    page.get_by_role("button", name="Remove").click()
    page.get_by_label("By country").check()
    page.get_by_label("Home").clear()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved")).to_be_visible()
    assert stack.get("/v1/profile").json() == {}


def test_the_theme_follows_the_system_until_one_is_chosen(page):
    light, dark = "rgb(247, 248, 251)", "rgb(14, 19, 28)"
    expect(page.locator("body")).to_have_css("background-color", light)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", dark)

    go_to(page, "Preferences")
    page.get_by_label("Light").check()
    page.reload()

    expect(page.get_by_label("Light")).to_be_checked()
    expect(page.locator("body")).to_have_css("background-color", light)


def test_on_a_phone_a_past_conversation_is_opened_from_the_menu_and_erased(browser, stack):
    stack.ask("Weather in Turku", conversation="from/else where")
    with visiting(browser, stack.url, PHONE) as page:
        page.get_by_role("button", name="Open the menu").tap()
        go_to(page, "Weather in Turku")
        expect(page.locator(".reply")).to_contain_text("Finland, now")
        expect(page.get_by_role("navigation")).to_be_hidden()

        page.get_by_role("button", name="Open the menu").tap()
        page.get_by_role("button", name="Erase “Weather in Turku”").tap()
        page.get_by_role("button", name="Erase", exact=True).tap()

        expect(page.locator(".welcome")).to_be_visible()
        expect(page.locator(".past")).not_to_contain_text("Turku")
        page.go_back()
        expect(page.get_by_text("That conversation is not here")).to_be_visible()
    assert stack.get("/v1/conversations/from/else where").status_code == 404


def test_the_keyboard_alone_asks_reads_the_chart_and_opens_a_step(page, stack):
    stack.switch(weather={"temperature_c": 9})
    expect(page.get_by_label("Your question")).to_be_focused()
    page.keyboard.type("Will it rain in Osaka")
    page.keyboard.press("Shift+Enter")
    page.keyboard.type("tomorrow?\n")
    exchange = answered(page.locator(".exchange"))

    def back_to(target):
        eventually(
            lambda: page.keyboard.press("Shift+Tab") or target.evaluate("each => each.matches(':focus')")
        )

    back_to(exchange.get_by_role("slider"))
    page.keyboard.press("ArrowRight")
    expect(exchange.locator(".readout")).to_contain_text("01:00 · 9 °C")
    back_to(exchange.locator(".step summary"))
    page.keyboard.press("Enter")
    expect(exchange.get_by_text("Arguments")).to_be_visible()
    page.keyboard.press("/")
    expect(page.get_by_label("Your question")).to_be_focused()
    expect(page.get_by_label("Your question")).to_be_empty()


def test_a_refused_question_says_why_and_is_given_back(page):
    text = "rain " * 900 + "?"

    expect(ask(page, text).locator(".reply")).to_contain_text("at most 4,000 characters")
    expect(page.get_by_label("Your question")).to_have_value(text)


def test_weather_that_cannot_be_had_is_a_failure_and_nothing_is_drawn(page, stack):
    stack.switch(troubles=[{"status": 200}])

    exchange = ask(page, "Weather in Perth, Australia")

    expect(exchange).to_have_attribute("data-status", "failed")
    expect(exchange.locator(".step .tag")).to_have_text("failed")
    expect(exchange.locator(".weather")).to_have_count(0)


def test_the_reference_shows_every_route_and_loads_nothing_from_another_host(browser, stack):
    paths, requested = stack.get("/openapi.json").json()["paths"], []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("request", lambda request: requested.append(request.url))
        page.goto(f"{stack.url}/docs")

        expect(page.locator(".opblock")).to_have_count(sum(map(len, paths.values())))

    assert [url for url in requested if not url.startswith((stack.url, "data:"))] == []


def test_the_description_gives_errors_as_they_are_sent_and_defines_all_that_it_names(stack):
    document = stack.get("/openapi.json").json()
    schemas, refused = document["components"]["schemas"], stack.post("/v1/questions", json={})

    promised = document["paths"]["/v1/questions"]["post"]["responses"]
    assert (refused.status_code, set(promised)) == (422, {"200", "202", "4XX", "5XX"})
    assert list(promised["4XX"]["content"]) == [refused.headers["content-type"]]
    assert set(schemas["Problem"]["properties"]) == set(refused.json())
    named = set(re.findall(r'"\$ref": "([^"]+)"', json.dumps(document)))
    assert named == {f"#/components/schemas/{name}" for name in schemas}


def test_a_file_that_the_page_does_not_have_is_not_found(stack):
    for name in ("nothing.js", "views", "%2e%2e/bootstrap.py", "%00"):
        assert stack.get(f"/page/{name}").status_code == 404


@pytest.fixture
def preferences(page, stack):
    """The form, opened on a profile whose home is Lyon."""
    url = f"{stack.url}/v1/profile"
    requests.put(url, json={"home": "Lyon"}, timeout=60).raise_for_status()
    go_to(page, "Preferences")
    expect(page.get_by_label("Home")).to_have_value("Lyon")
    yield page
    requests.put(url, json={}, timeout=60).raise_for_status()


def save_home(page, home):
    page.get_by_label("Home").fill(home)
    page.get_by_role("button", name="Save").click()


def test_a_form_left_open_saves_only_what_was_changed_in_it(preferences, stack):
    newer = {"home": "Oslo", "places": {"work": "Bern"}}
    requests.put(f"{stack.url}/v1/profile", json=newer, timeout=60).raise_for_status()

    preferences.get_by_label("°F, mph").check()
    preferences.get_by_role("button", name="Save").click()

    expect(preferences.get_by_text("Saved")).to_be_visible()
    assert stack.get("/v1/profile").json() == {"units": "imperial", **newer}
    expect(preferences.get_by_label("Home")).to_have_value("Oslo")


def test_of_two_saves_made_offline_the_newer_wins(preferences, stack):
    sent = []

    def offline_for_the_first_tries(route):
        sent.append(route.request.post_data_json["home"])
        return route.abort() if sent[-1] == "Oslo" and len(sent) < 4 else route.continue_()

    preferences.route("**/v1/profile", offline_for_the_first_tries)
    save_home(preferences, "Oslo")
    save_home(preferences, "Bern")

    expect(preferences.get_by_text("Saved")).to_be_visible()
    assert sent == ["Oslo"] * 4 + ["Bern"]
    assert stack.get("/v1/profile").json() == {"home": "Bern"}


def test_the_form_offers_the_choices_for_an_ambiguous_home_and_keeps_the_old_one(preferences, stack):
    save_home(preferences, "Springfield")

    expect(preferences.locator(".settings .problem")).to_contain_text("Springfield, Missouri")
    assert stack.get("/v1/profile").json() == {"home": "Lyon"}
