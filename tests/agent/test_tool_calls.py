"""What stands between a model's tool call and the tool: reading its arguments."""

import asyncio

import pytest
from pydantic import BaseModel

from durable_agent.store.records import Decision, ToolCall, Turn
from durable_agent.tools.access import ToolAccess
from durable_agent.tools.mcp.servers import McpServers
from durable_agent.tools.runner import Tools
from durable_agent.tools.toolbox import Toolbox, tool
from durable_agent.transcript import Transcript
from tests.support.model_calls import ASKED
from weather_wire.tools import ToolResult


class Size(BaseModel):
    width: int


@tool(reads_only=False)
def open_ticket(title: str = "", tags: list[str] | None = None, size: Size | None = None) -> ToolResult:
    """Opens a ticket."""
    return ToolResult(text="Opened.", data={"title": title, "tags": tags, "width": size and size.width})


def result_of(arguments):
    app = Toolbox([open_ticket], {})
    turn = Turn(runs=[], decision=Decision(calls=[ToolCall(name="open_ticket", arguments=arguments)]))
    transcript = Transcript(ASKED, tools=app.catalogue.tools, turns=[turn])
    (run,) = asyncio.run(
        Tools(app, Toolbox([], {}), McpServers({}, None), ToolAccess(), actions=None).run_due(transcript)
    )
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


@pytest.mark.parametrize("question", ['Weather in "{}"', "Weather in {}"])
def test_a_place_name_that_is_far_too_long_gets_a_plain_answer(chat, question):
    answer = chat(question.format("X" + "yz" * 150))

    assert "Bad arguments" not in answer.text
    assert "too long" in answer.text
