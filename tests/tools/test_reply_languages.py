"""Replies follow the grammar and the conventions of the language that they are in."""

import asyncio
import re

import pytest

from durable_agent.wire.tools import ToolRequest

DAY = "2027-01-09"
GUSTS = {"measure": "gusts", "above": 14.5, "unit": "m/s"}
QUERIES = [
    {"when": "this weekend", "measures": ["wind", "humidity", "rain"]},
    {"when": DAY, "measures": ["sun", "moon", "tides", "certainty"]},
    {"when": DAY, "ask": "whether", "conditions": [GUSTS, "dry"]},
    {"when": DAY, "ask": "compare", "than": "today"},
    {"when": "next week", "ask": "highest", "measures": ["rain"]},
    {"ask": "next", "conditions": ["rain"]},
]


@pytest.fixture
def reply(tools):
    def ask(code, **query):
        request = ToolRequest(arguments={"stops": ["Le Havre"], **query}, call=tools.call(language=code))
        return asyncio.run(tools.toolbox.run("query_weather", request)).text

    return ask


@pytest.mark.parametrize("query", QUERIES)
def test_french_has_its_own_figures_times_and_punctuation(reply, query):
    text = reply("fr", **query)

    assert "\xa0:" in text
    assert re.findall(r"\d\.\d|[^\xa0][:;%]|'|\bà Le |\bde [aeiou]", text) == []


@pytest.mark.parametrize(
    ("code", "query", "expected"),
    [
        ("fr", QUERIES[2], "les rafales ne restent pas au-dessus de 14,5 m/s"),
        ("es", QUERIES[2], "las rachas no se mantienen por encima de 14,5 m/s"),
        ("en", QUERIES[2], "gusts do not stay above 14.5 m/s"),
        ("fr", QUERIES[3], "de moins que le vendredi 8 janvier"),
        ("es", QUERIES[3], "El sábado 9 de enero tiene"),
        ("fr", {"ask": "next", "by": "night", "conditions": ["frost"]}, "la prochaine nuit avec des gelées"),
        ("es", {"ask": "next", "by": "night", "conditions": ["frost"]}, "la próxima noche con helada"),
        ("es", {"when": "next week", "conditions": ["rain"]}, "lluvia el martes y el viernes"),
    ],
)
def test_articles_agree_with_what_is_substituted(reply, code, query, expected):
    assert expected in reply(code, **query)


def test_the_winds_direction_follows_the_wind(reply):
    assert re.search(r"wind up to \d+ km/h, from the", reply("en", **QUERIES[0]))
