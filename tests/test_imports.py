"""Which code may import which. CONTRIBUTING.md gives these rules in words."""

import ast
import re
from functools import cache
from importlib.util import resolve_name
from typing import NamedTuple

import pytest

from tests.support.shared import CHECKOUT

SERVICES = CHECKOUT / "services"
PACKAGES = [each.parent.name for each in SERVICES.glob("*/__init__.py")]
OURS = " ".join([*PACKAGES, "benchmarks chaos evals examples tests"])
SHARED = "weather_wire weather_common weather_gazetteer"


class Rule(NamedTuple):
    """Each field is a list of dotted names, and a name stands for all that is under it."""

    within: str
    never: str
    but: str = ""
    """What may be imported all the same."""
    except_in: str = ""

    def forbids(self, importer, imported):
        applies = is_under(importer, self.within) and not is_under(importer, self.except_in)
        return applies and is_under(imported, self.never) and not is_under(imported, self.but)


def in_agent(names):
    return " ".join(f"weather_agent.{name}" for name in names.split())


def in_cli(names):
    return " ".join(f"weather_cli.{name}" for name in names.split())


RULES = {
    **{
        f"{package} uses only the shared packages": Rule(package, OURS, but=f"{package} {SHARED}")
        for package in PACKAGES
    },
    "the wire types stand alone": Rule("weather_wire", OURS, but="weather_wire"),
    "the gazetteer is above what is common": Rule("weather_common", "weather_gazetteer"),
    "the tools app holds no user data": Rule("weather_tools", "dapr"),
    "the loop knows nothing about weather": Rule(
        in_agent("loop"),
        in_agent("reader checking watches own_tools")
        + " weather_gazetteer weather_common.when weather_wire.watches weather_wire.findings",
        but="weather_gazetteer.fold",
    ),
    "the loop knows no provider": Rule(
        in_agent("loop"), in_agent("models"), but=in_agent("models.protocol models.no_model")
    ),
    "providers' libraries stay in their adapters": Rule(
        OURS, "openai anthropic", except_in=in_agent("models.apis")
    ),
    "the store knows nothing of its users": Rule(
        in_agent("store dapr"), in_agent("loop models reader checking watches own_tools live")
    ),
    "entry points only hand work on": Rule(
        in_agent("entrypoints"),
        in_agent("models reader checking own_tools loop.turn loop.workflow dapr.state dapr.workflows"),
    ),
    "only the wiring imports entry points": Rule(
        OURS, in_agent("entrypoints"), except_in=in_agent("entrypoints bootstrap")
    ),
    "only the agent's start imports the wiring": Rule(
        OURS, in_agent("bootstrap"), except_in=in_agent("__main__")
    ),
    "only entry points speak HTTP": Rule(
        "weather_agent", "fastapi starlette", except_in=in_agent("entrypoints")
    ),
    "only the command line imports commands": Rule(
        OURS, in_cli("commands"), except_in=in_cli("main watch_commands")
    ),
    "the Python client needs no stack or terminal": Rule(
        in_cli("client transport errors"), OURS, but="weather_wire " + in_cli("transport errors")
    ),
}


def is_under(name, parents):
    return any(f"{name}.".startswith(f"{parent}.") for parent in parents.split())


def imports_in(module, source):
    """Wherever they stand: in a function, or for the type checker alone."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from ((module, each.name) for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            yield from ((module, f"{origin}.{each.name}") for each in node.names)


@cache
def all_imports():
    found = []
    for path in SERVICES.rglob("*.py"):
        found += imports_in(".".join(path.relative_to(SERVICES).with_suffix("").parts), path.read_bytes())
    return found


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES.keys())
def test_imports_go_one_way(rule):
    assert [" imports ".join(pair) for pair in all_imports() if rule.forbids(*pair)] == []


def test_no_rule_has_outlived_the_code_that_it_names():
    known = {name for pair in all_imports() for name in pair}
    named = re.findall(r"weather_\S+", " ".join(field for rule in RULES.values() for field in rule))

    assert {name for name in named if not any(is_under(each, name) for each in known)} == set()


@pytest.mark.parametrize(
    ("module", "source"),
    [
        ("weather_agent.health", "import weather_tools.app"),
        ("weather_tools.app", "def later():\n from weather_agent.store import ledger"),
        ("weather_cli.main", "from tests.support import stack"),
        ("weather_wire.tools", "from weather_common.errors import SetupError"),
        ("weather_agent.loop.turn", "from weather_agent import reader"),
        ("weather_agent.loop.__init__", "from ..watches import desk"),
        ("weather_agent.front_desk", "from .entrypoints.access import User"),
        ("weather_agent.entrypoints.pubsub", "from weather_agent.dapr.state import State"),
        ("weather_cli.chat.session", "from weather_cli.commands.ask import ask"),
    ],
)
def test_a_wrong_import_is_caught_however_it_is_written(module, source):
    (pair,) = imports_in(module, source)

    assert any(rule.forbids(*pair) for rule in RULES.values())
