import asyncio
from datetime import UTC, datetime
from typing import Literal

import pytest

from durable_agent.tools.errors import ToolError
from durable_agent.tools.toolbox import Toolbox, tool
from durable_agent.wire.tools import ToolRequest
from weather_wire.tools import Call


@tool(reads_only=False)
def open_ticket(
    call: Call, title: str, urgency: Literal["low", "high"] | None = None, copies: int = 1
) -> str:
    """Opens a ticket
    at the help desk."""
    if title == "forbidden":
        raise ToolError("That queue is closed.")
    if title == "bug":
        raise RuntimeError("password=hunter2")
    return f"{call.user} {call.key} {title} {urgency} {copies}"


def run(**arguments):
    call = Call(user="u", key="k", asked_at=datetime.now(UTC))
    return asyncio.run(
        Toolbox([open_ticket], {}).run("open_ticket", ToolRequest(arguments=arguments, call=call))
    )


def test_a_typed_function_is_published_with_a_plain_schema():
    (spec,) = Toolbox([open_ticket], {}).catalogue.tools

    assert (spec.name, spec.description, spec.reads_only) == (
        "open_ticket",
        "Opens a ticket at the help desk.",
        False,
    )
    assert spec.parameters == {
        "type": "object",
        "additionalProperties": False,
        "required": ["title"],
        "properties": {
            "title": {"type": "string"},
            "urgency": {"type": "string", "enum": ["low", "high"]},
            "copies": {"type": "integer", "default": 1},
        },
    }


def test_a_tool_gets_the_calls_user_and_key_and_its_own_defaults():
    assert run(title="Printer", copies=None).text == "u k Printer None 1"


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ({"title": "t", "copies": "several"}, "bad_arguments", "copies: Input should be a valid integer"),
        ({"title": "t", "call": {"user": "somebody else"}}, "bad_arguments", "call: Extra inputs"),
        ({"title": "forbidden"}, "tool_error", "That queue is closed."),
        ({"title": "bug"}, "unavailable", "The open_ticket tool failed. Its app's log says why."),
    ],
)
def test_a_failure_is_a_result(arguments, code, message):
    result = run(**arguments)

    assert result.error.code == code
    assert message in result.text
    assert "hunter2" not in result.model_dump_json()


def test_a_tool_that_lets_stop_iteration_out_fails_and_does_not_hang():
    @tool(reads_only=True)
    def first() -> str:
        return next(iter([]))

    call = Call(user="local", key="k", asked_at=0)

    assert asyncio.run(Toolbox([first], {}).run("first", ToolRequest(arguments={}, call=call))).error


@pytest.mark.parametrize(
    ("returned", "text"),
    [({"open": [1, "é"]}, '{"open":[1,"é"]}'), (7, "7"), (object(), "The look tool failed.")],
)
def test_whatever_else_a_tool_returns_goes_as_json_or_is_its_failure(returned, text):
    @tool(reads_only=True)
    def look():
        return returned

    request = ToolRequest(arguments={}, call=Call(user="u", key="k", asked_at=datetime.now(UTC)))

    assert asyncio.run(Toolbox([look], {}).run("look", request)).text.startswith(text)


def test_a_parameter_with_no_type_is_named():
    @tool(reads_only=True)
    def look(queue, limit: int):
        return ""

    with pytest.raises(TypeError, match=r"look needs a type hint for queue\."):
        Toolbox([look], {})
