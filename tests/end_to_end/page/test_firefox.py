"""The main paths through the page, in Firefox as Mozilla ships it."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import KEYS, answered, ask, find_firefox, give_key, go_to, press, visiting
from tests.support.model import streams

OLDEST_TRIED = 157


@pytest.fixture(scope="module")
def firefox(playwright):
    if not (program := find_firefox()):
        pytest.skip("Firefox is not installed")
    with playwright.firefox.launch(channel="moz-firefox", executable_path=program) as running:
        if int(running.version.partition(".")[0]) < OLDEST_TRIED:
            pytest.skip(f"Firefox {running.version} may lack WebDriver commands that Playwright needs")
        yield running


def test_asking_choosing_watching_and_saving_a_home(firefox, stack):
    with visiting(firefox, stack.url) as page:
        page.get_by_label("Home", exact=True).fill("Lyon")
        press(page, "Save")
        expect(page.get_by_text("Your home is")).to_contain_text("Lyon, France")
        week = answered(ask(page, "Weather for the next 7 days"))
        expect(week.locator(".days li")).to_have_count(7)
        expect(week.locator(".line").first).to_be_visible()
        answered(ask(page, "Weather in Springfield")).get_by_role("button", name="Missouri").click()
        expect(page.locator(".exchange").nth(2).locator("h3")).to_contain_text("Missouri")

        go_to(page, "Watches")
        press(page, "Set one in a form")
        press(page, "Save the watch")
        expect(page.locator(".watch")).to_contain_text("Lyon")


def test_a_models_reply_is_streamed_and_outlasts_a_reload(firefox, agent, model):
    model.follow(lambda prompt: streams("Take these:\n", "- a hat\n", "- a map"))
    with visiting(firefox, agent.url) as page:
        give_key(page, KEYS["ana"])
        exchange = answered(ask(page, "Surprise me"))
        page.reload()

        expect(exchange.locator(".reply li")).to_have_text(["a hat", "a map"])
