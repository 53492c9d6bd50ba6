"""Which of a model's replies may be shown."""

import tomllib
from importlib.resources import files
from pathlib import Path

import pytest

from durable_agent.store.records import ExchangeRecord
from tests.support.replies import run_of, transcript_of
from weather_agent.guardrail.lexicon import lexicons, plain
from weather_agent.guardrail.replies import WeatherGuardrail

TABLES = [tomllib.loads(each.read_text("utf-8")) for each in sorted(Path(__file__).parent.glob("*.toml"))]
CASES = [{"at": table["at"], **case} for table in TABLES for case in table["case"]]


@pytest.fixture(scope="module")
def objection(gazetteer):
    return WeatherGuardrail(gazetteer).objection


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["question"])
def test_true_replies_are_shown_and_false_ones_are_not(case, tools, objection):
    tools.at(case["at"])
    language = case.get("language", "en")
    if "alerts" in case:
        tools.switch(alerts=case["alerts"])
    runs = {
        key: [run_of(tools, case.get("tool", "query_weather"), case[key], language=language)]
        for key in ("ahead", "chosen")
        if key in case
    }
    transcript = transcript_of(tools, case["question"], language=language, **runs)
    if "earlier" in case:
        asked_at = transcript.asked.asked_at
        transcript.history.append(
            ExchangeRecord(question_id="p", question=case["earlier"], asked_at=asked_at, reply="")
        )

    withheld = [(each, why) for each in case["true"] if (why := objection(each, transcript))]
    shown = [each for each in case["false"] if not objection(each, transcript)]

    assert (withheld, shown) == ([], [])


@pytest.mark.parametrize(
    ("reply", "is_shown"),
    [
        ("A wind warning is in force, so secure anything loose.", True),
        ("There are no flood warnings.", True),
        ("There are no official warnings.", False),
        ("A tornado warning is in force.", False),
    ],
)
def test_a_warning_must_be_the_one_that_was_issued(tools, objection, reply, is_shown):
    tools.switch(alerts=[{"event": "Wind warning"}])
    run = run_of(tools, "get_alerts", {"places": ["Denver"]})

    assert (objection(reply, transcript_of(tools, "Tell me of Denver", chosen=[run])) is None) is is_shown


def test_an_unchecked_word_is_named_even_if_the_question_has_it(tools, objection):
    tools.at("2027-01-05T18:20:00+00:00")
    run = run_of(tools, "query_weather", {"stops": ["Adelaide"], "when": "this week"})
    transcript = transcript_of(tools, "Which day tops the week in Adelaide?", chosen=[run])

    why = objection("Wednesday tops the week at 31 °C.", transcript)

    assert '"tops" cannot be checked, so leave it out, or say only what the figure is of' in why


@pytest.mark.parametrize("language", ["en", "es", "fr"])
@pytest.mark.parametrize(
    "query",
    [
        {"when": "now"},
        {"when": "next 10 days", "measures": ["rain", "wind", "advice"]},
        {"when": "this weekend", "by": "part"},
        {"when": "tonight", "by": "hour"},
        {"when": "last week"},
        {"when": "next 3 days", "ask": "highest", "measures": ["temperature"]},
        {"ask": "next", "conditions": ["rain"]},
        {"when": "this weekend", "measures": ["waves", "sun"]},
    ],
)
def test_the_tools_own_sentences_are_shown(tools, objection, query, language):
    run = run_of(tools, "query_weather", {"stops": ["Nice", "Honolulu"], **query}, language=language)
    transcript = transcript_of(tools, "Nice, Honolulu", chosen=[run], language=language)

    assert run.result.places
    assert objection(run.result.text, transcript) is None


@pytest.mark.parametrize("words", lexicons().values(), ids=lexicons())
def test_no_word_is_missed_by_skipping_patterns_for_their_first_letters(words):
    listed = tomllib.loads(
        files("weather_agent.guardrail").joinpath(f"words/{words.code}.toml").read_text("utf-8")
    )
    replies = [plain(reply) for case in CASES for reply in case["true"]]
    texts = [*replies, *(each for patterns in listed["words"].values() for each in patterns.split(", "))]

    found = [(kind, text) for kind in listed["words"] for text in texts if words.any_of(kind).search(text)]

    assert found
    assert [(kind, text) for kind, text in found if not words.has(kind, text)] == []
