"""Questions by HTTP and by command, with no model."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from urllib.parse import quote

import pytest

from weather_cli.client import Client

FRIDAY = datetime(2027, 1, 8, 9, tzinfo=UTC)


def test_an_answer_has_the_place_the_day_the_verdict_and_the_source(stack):
    stack.switch(now=FRIDAY.timestamp(), weather={"temperature_c": 7, "precipitation_mm": 0.5, "wind_kmh": 5})

    answer = stack.ask("Will it rain in Lyon tomorrow?", asked_at=FRIDAY.isoformat())

    assert (answer["status"], answer["kind"], answer["verdict"]) == ("answered", "weather", True)
    assert answer["text"].startswith(
        "Yes. Lyon, France, Saturday 9 January: rain, about 12 mm, 78% chance. 7 °C."
    )
    assert "sample data" in answer["text"]
    (place,) = answer["places"]
    assert (place["asked"], place["region"], place["timezone"]) == (
        "Lyon",
        "Auvergne-Rhône-Alpes",
        "Europe/Paris",
    )
    assert answer["periods"] == [{"start": "2027-01-09T00:00:00+01:00", "end": "2027-01-10T00:00:00+01:00"}]
    assert [step["name"] for step in answer["steps"]] == ["query_weather"]
    assert answer["sources"][0]["url"] == "https://open-meteo.com/"
    assert answer["usage"] == {"model_calls": 0, "input_tokens": 0, "output_tokens": 0}
    assert stack.get(f"/v1/questions/{answer['id']}").json() == answer


def test_a_conversation_asks_for_a_missing_place_and_then_keeps_it(stack):
    texts = ["Will it snow tomorrow?", "Oslo", "And on Sunday?"]

    answers = [stack.ask(text, conversation="a/trip ✈") for text in texts]

    assert [answer["kind"] for answer in answers] == ["question", "weather", "weather"]
    assert answers[1]["steps"][0]["arguments"] == {
        "stops": [{"place": "Oslo"}],
        "when": "tomorrow",
        "ask": "whether",
        "conditions": [{"check": "snow"}],
    }
    assert answers[2]["places"] == answers[1]["places"]
    assert [each.question for each in Client(stack.url).conversation("a/trip ✈").exchanges] == texts
    assert stack.get("/v1/conversations").json()["conversations"][0]["title"] == texts[0]


def test_an_unknown_place_gets_a_question_back_and_no_figures(stack):
    answer = stack.ask("Forecast for Qwzzlton")

    assert (answer["status"], answer["kind"], answer["places"]) == ("answered", "question", [])
    assert 'could not find a place called "Qwzzlton"' in answer["text"]
    assert not re.search(r"\d", answer["text"])


@pytest.mark.parametrize("status", [503, 200])
def test_a_failing_source_gets_a_failure_and_no_figures(stack, status):
    stack.switch(troubles=[{"status": status}])

    answer = stack.ask("Rome now?")

    assert (answer["status"], answer["error"]["code"], answer["places"]) == ("failed", "unavailable", [])
    assert "could not get the weather for" in answer["text"]
    assert not re.search(r"\d", answer["text"])


def test_the_same_id_gives_the_same_answer_and_costs_nothing(stack):
    with ThreadPoolExecutor(5) as threads:
        answers = list(threads.map(lambda _: stack.ask("Weather in Cork", id="once"), range(5)))
    stack.switch()

    assert all(answer == answers[0] for answer in [*answers, stack.ask("Weather in Cork", id="once")])
    assert stack.sample_requests() == {}
    assert stack.post("/v1/questions", json={"text": "Weather in Bern", "id": "once"}).status_code == 409


def test_ids_and_conversations_belong_to_their_user(stack):
    stack.ask("Weather in Porto", id="mine", conversation="ours", user="a")

    other = stack.ask("Weather tomorrow", id="mine", conversation="ours", user="b")

    assert other["kind"] == "question"
    assert stack.get("/v1/questions/mine").status_code == 404
    assert stack.get("/v1/questions/mine?user=a").json()["places"][0]["name"] == "Porto"


TOWNS = """Paris, Lyon, Oslo, Bern, Cork, Graz, Leeds, Porto, Vigo, Turin, Milan, Ghent, Basel, Malmö, Brno,
    Krakow, Riga, Bilbao, Nantes, Bremen and Gdansk"""


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        ({"text": "  "}, 422, "empty"),
        ({"text": "x" * 4001}, 422, "4,000 characters"),
        ({"text": "x" * 70_000}, 413, "64 KB"),
        ({"text": f"Weather in {TOWNS}"}, 422, "20 places"),
        ({"text": "Hi", "conversation_id": "c"}, 422, "conversation_id"),
        ({"text": "Hi", "asked_at": "2027-01-08T09:00"}, 422, "timezone"),
        ({"text": "\ud800"}, 422, "JSON"),
        ("{", 422, "JSON"),
    ],
)
def test_a_bad_request_is_refused_with_the_reason(stack, body, status, reason):
    response = stack.post("/v1/questions", data=body if isinstance(body, str) else json.dumps(body))

    assert (response.status_code, response.headers["content-type"]) == (status, "application/problem+json")
    assert reason in response.json()["detail"]


@pytest.mark.parametrize("headers", [{"Origin": "https://site.example"}, {"Host": "site.example"}])
def test_a_web_page_cannot_drive_the_api(stack, headers):
    assert stack.post("/v1/questions", json={"text": "Hi"}, headers=headers).status_code == 403


def test_the_command_prints_the_answer_and_exits_by_its_outcome(stack):
    answered = stack.weather("ask", "--sample", "Rain", "in", "Oslo", "tomorrow?")
    as_json = stack.weather("ask", "--sample", "--json", "--id", "by-command", "Weather in Oslo")
    conflicting = stack.weather("ask", "--sample", "--id", "by-command", "Weather in Bern")
    empty = stack.weather("ask", "--sample", " ")
    stack.switch(troubles=[{"status": 500}])
    failed = stack.weather("ask", "--sample", "Weather in Bergen")

    assert [each.returncode for each in (answered, as_json, conflicting, empty, failed)] == [0, 0, 2, 2, 1]
    assert re.match(r"(Yes|No)\. Oslo, Norway", answered.stdout)
    assert json.loads(as_json.stdout) == stack.get("/v1/questions/by-command").json()


def test_a_trip_gets_both_days_the_warnings_of_its_own_department_and_advice(stack):
    warnings = [
        {"id": area, "area": area, "ends_in_hours": 48} for area in ("Var", "Bouches-du-Rhône", "Gard")
    ]
    weather = {"temperature_c": 9, "precipitation_mm": 0.5, "wind_kmh": 10}
    stack.switch(now=FRIDAY.timestamp(), alerts=warnings, weather=weather)

    answer = stack.ask(
        "I'm going to Marseille this weekend, what do you recommend?", asked_at=FRIDAY.isoformat()
    )

    warning, heading, saturday, sunday, advice, _ = answer["text"].splitlines()
    assert warning.startswith("Warning for Bouches-du-Rhône: Wind warning (orange), until Sunday 10 January")
    assert heading == "Marseille, France:"
    assert saturday.startswith("Saturday 9 January: rain")
    assert sunday.startswith("Sunday 10 January: rain")
    assert advice.startswith("An official warning applies")
    assert advice.endswith("Take an umbrella. Wear a coat.")


def test_last_year_is_compared_with_the_forecast(stack):
    stack.switch(now=FRIDAY.timestamp())

    answer = stack.ask(
        "Was it warmer in Austin this week last year than it will be this week?", asked_at=FRIDAY.isoformat()
    )

    verdict, last_year, this_week, _ = answer["text"].splitlines()
    then, now = map(
        int,
        re.fullmatch(r"(?:Yes|No)\. .*: an average high of (\d+) °F against (\d+) °F\.", verdict).groups(),
    )
    assert answer["verdict"] is (then > now)
    assert f"Thursday 8 January 2026 to Saturday 10 January 2026: highs around {then} °F" in last_year
    assert f"Friday 8 January to Sunday 10 January: highs around {now} °F" in this_week
    assert [period["start"][:10] for period in answer["periods"]] == ["2026-01-08", "2027-01-08"]


@pytest.mark.parametrize("question_id", ["x/events", "x/cancel", "x/events/events"])
def test_an_id_that_ends_like_a_route_can_be_read_and_followed(stack, question_id):
    answer = stack.ask("Weather in Oslo", id=question_id)
    path = f"/v1/questions/{quote(question_id, safe='')}"

    assert stack.get(path).json() == answer
    assert "event: answer" in stack.get(f"{path}/events").text
