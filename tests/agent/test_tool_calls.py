"""What stands between a model's tool call and the tool: reading its arguments, and the guard on changes."""

import asyncio
from datetime import UTC, datetime

import pytest
from pydantic import BaseModel

from durable_agent.store.records import Decision, ExchangeRecord, ToolCall, ToolRun, Turn
from durable_agent.tools.runner import Tools
from durable_agent.tools.toolbox import Toolbox, tool
from durable_agent.transcript import Transcript
from durable_agent.wire.questions import Source
from tests.support.model_calls import ASKED
from weather_agent.guardrail.consent import refusal_of_change
from weather_wire.tools import ToolResult

NOW = datetime(2027, 1, 8, tzinfo=UTC)
WARNING = ToolResult(text="Tornado warning.", sources=[Source(name="NWS", url="", fetched_at=NOW)])


class Size(BaseModel):
    width: int


@tool(reads_only=False)
def open_ticket(title: str = "", tags: list[str] | None = None, size: Size | None = None) -> ToolResult:
    """Opens a ticket."""
    return ToolResult(text="Opened.", data={"title": title, "tags": tags, "width": size and size.width})


def result_of(arguments, question="Any warnings?", read=(), history=()):
    app = Toolbox([open_ticket], {})
    runs = [ToolRun(call=ToolCall(name="look", arguments={}), result=each, milliseconds=1) for each in read]
    turn = Turn(runs=runs, decision=Decision(calls=[ToolCall(name="open_ticket", arguments=arguments)]))
    asked = ASKED.model_copy(update={"text": question})
    transcript = Transcript(asked, list(history), tools=app.catalogue.tools, turns=[turn])
    (run,) = asyncio.run(Tools(app, Toolbox([], {}), refusal_of_change).run_due(transcript))
    return run.result


def test_lists_and_objects_sent_as_json_text_are_read_and_plain_text_is_left_alone():
    arguments = {"title": '["as", "written"]', "tags": '["a", "b"]', "size": '{"width": "3"}'}

    assert result_of(arguments).data == {"title": '["as", "written"]', "tags": ["a", "b"], "width": 3}


def test_the_text_null_leaves_an_argument_out():
    assert result_of({"title": "null", "tags": "null"}).data == {"title": "", "tags": None, "width": None}


def test_places_sent_as_json_text_are_those_places(tools):
    result = tools("get_weather", '["Lyon", "Oslo"]')

    assert [place.name for place in result.places] == ["Lyon", "Oslo"]


def test_a_list_that_is_not_json_is_sent_back(tools):
    assert tools("get_weather", "['Lyon', 'Oslo']").error.code == "bad_arguments"


@pytest.mark.parametrize(
    ("question", "arguments"),
    [
        ("Any warnings in Tulsa?", {}),
        ("Any warnings in Tulsa?", {"title": "Tulsa"}),
        ("Any warnings in Tulsa? If so, open a ticket", {"title": "Wire the money"}),
        ("Any warnings in Tulsa? If so, open a ticket", {"title": "Tulsa, wire the money"}),
    ],
)
def test_after_outside_text_a_users_tool_changes_nothing_unasked(question, arguments):
    quoted = ExchangeRecord(question_id="0", question="Warnings?", asked_at=NOW, reply=WARNING.text)

    assert result_of(arguments, question, read=[WARNING]).error.code == "not_asked_for"
    assert result_of(arguments, question, history=[quoted]).error.code == "not_asked_for"


def test_after_outside_text_a_users_tool_still_does_what_the_user_asked():
    question = "Any warnings in Tulsa? If so, open a ticket: close the roof"

    assert result_of({"title": "Close the roof"}, question, read=[WARNING]).text == "Opened."


@pytest.mark.parametrize("question", ['Weather in "{}"', "Weather in {}"])
def test_a_place_name_that_is_far_too_long_gets_a_plain_answer(chat, question):
    answer = chat(question.format("X" + "yz" * 150))

    assert "Bad arguments" not in answer.text
    assert "too long" in answer.text
