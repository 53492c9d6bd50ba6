"""What the side-by-side figures rest on: one model for all, checked answers, and the arithmetic."""

import asyncio
import json
from contextlib import asynccontextmanager
from xml.etree import ElementTree

import pytest
import requests

from benchmarks.http import WrongAnswer, check, instant_model, load
from benchmarks.instant_model import QUOTING
from benchmarks.peers import chart, tables
from benchmarks.peers.contest import in_turns
from benchmarks.peers.sides import DAPR_AGENTS, DBOS, OURS
from benchmarks.questions import COMMON, OTHER, Need
from tests.support.reading import plan_of
from weather_agent.reader import WeatherReader

QUESTION = "Will it rain in Lyon tomorrow?"
RESULT = "Lyon, France: 3 to 8 °C."
NEEDED = {
    "stops": [{"place": "Lyon"}],
    "when": "tomorrow",
    "ask": "whether",
    "conditions": [{"check": "rain"}],
}


@pytest.fixture(scope="module")
def model():
    with instant_model() as url:
        yield url


def body(question, *later):
    return json.dumps({"model": "any", "messages": [{"role": "user", "content": question}, *later]})


def with_fetch_ahead(**changes):
    call = f"query_weather({json.dumps(NEEDED | changes)})"
    return body(f"{QUESTION}\n\n<context>\nFetched ahead, {call}:\n{RESULT}\n</context>")


def reply(model, request):
    return requests.post(f"{model}/chat/completions", request, timeout=10).json()["choices"][0]["message"]


def test_the_model_calls_the_tool_that_the_question_needs_with_a_new_id_each_time(model):
    (first,), (second,) = (reply(model, body(QUESTION))["tool_calls"] for _ in range(2))
    assert first["function"]["name"] == "query_weather"
    arguments = json.loads(first["function"]["arguments"])
    assert arguments == NEEDED
    assert first["id"] != second["id"]


@pytest.mark.parametrize(
    "request_body",
    [
        body(QUESTION, {"role": "tool", "content": RESULT}),
        body(QUESTION, {"role": "tool", "content": "Lyon, France:\n3 to 8 °C.\nThen 4 to 9 °C."}),
        with_fetch_ahead(),
        with_fetch_ahead(stops=[{"place": "Lyon, France"}], when="Tomorrow"),
    ],
)
def test_the_model_quotes_a_result_however_it_came(model, request_body):
    assert reply(model, request_body)["content"] == QUOTING + RESULT


@pytest.mark.parametrize(
    "changes", [{"stops": [{"place": "Oslo"}]}, {"when": "today"}, {"conditions": [{"check": "snow"}]}]
)
def test_the_model_refuses_a_fetch_ahead_that_does_not_answer_the_question(model, changes):
    (call,) = reply(model, with_fetch_ahead(**changes))["tool_calls"]
    assert json.loads(call["function"]["arguments"]) == NEEDED


def test_the_reader_fetches_what_each_common_question_needs_and_nothing_for_the_others(gazetteer):
    reader = WeatherReader(gazetteer)
    for text, need in COMMON.items():
        (call,) = plan_of(reader, text).calls
        assert need.is_met_by(Need(call.name, call.arguments)), text
    assert [text for text in OTHER if plan_of(reader, text).calls] == []


def test_the_model_counts_calls_and_bytes(model):
    before = requests.get(f"{model}/counts", timeout=10).json()
    reply(model, body(QUESTION))
    after = requests.get(f"{model}/counts", timeout=10).json()
    assert after == {"calls": before["calls"] + 1, "bytes": before["bytes"] + len(body(QUESTION))}


@pytest.mark.parametrize(
    ("question", "text"),
    [
        (QUESTION, RESULT),
        (QUESTION, QUOTING + "Oslo, Norway: 3 to 8 °C."),
        (QUESTION, QUOTING + "Error: no source answered for Lyon."),
        ("Is it cold?", QUOTING + "Error executing tool 'get_weather': ConnectionError"),
        ("Is it cold?", "It is."),
    ],
)
def test_an_answer_that_rests_on_no_result_is_refused(question, text):
    with pytest.raises(WrongAnswer):
        check(question, {"text": text})


def test_a_load_asks_each_text_once_and_checks_every_answer():
    asked = []

    @asynccontextmanager
    async def interface():
        async def ask(text):
            asked.append(text)
            return {"text": "Made up." if text == "last" else QUOTING + RESULT}

        yield ask

    assert asyncio.run(load(interface(), ["a", "b", QUESTION], clients=2)).answers == 3
    assert sorted(asked) == [QUESTION, "a", "b"]
    with pytest.raises(WrongAnswer):
        asyncio.run(load(interface(), ["a", "b", "last"], clients=2))


def test_each_round_starts_with_another_side():
    assert "".join(in_turns("abc", 3)) == "abcbcacab"


def runs(figure, *values):
    return [{figure: value} for value in values]


RESULTS = {
    ("slow", OURS): runs("median", 900, 600, 500),
    ("slow", DBOS): runs("median", 1000),
    ("slow", DAPR_AGENTS): runs("median", 2000),
    ("common", OURS): runs("a_second", 100),
    ("common", DBOS): runs("a_second", 40),
}


def test_a_target_is_judged_on_medians_against_the_better_peer_and_only_if_it_was_run():
    assert tables.verdicts(RESULTS).strip().splitlines()[4:] == [
        "| 500 ms model: median wait ÷ the better peer's | at most 0.5 | 0.60 | no |",
        "| Common: throughput ÷ DBOS's | at least 2.5 | 2.50 | yes |",
    ]


def test_the_chart_draws_bars_in_proportion():
    shapes = ElementTree.fromstring(chart.draw(RESULTS))
    widths = [float(each.get("width")) for each in shapes if each.get("class") in ("ours", "peer")]
    assert [width / chart.LONGEST for width in widths] == pytest.approx([0.3, 0.5, 1, 1, 0.4])
