"""What keeps the commands quick, checked without a clock."""

import subprocess
import sys

import pytest

HEAVY = {"rich", "prompt_toolkit", "requests", "aiohttp", "redis", "yaml", "dapr", "weather_gazetteer"}


@pytest.mark.parametrize(
    ("module", "unwanted"), [("main", HEAVY | {"pydantic", "http.client"}), ("commands.ask", HEAVY)]
)
def test_nothing_heavy_is_imported_before_it_is_needed(module, unwanted):
    program = f"import sys, weather_cli.{module}; print(*sys.modules)"

    imported = subprocess.check_output([sys.executable, "-c", program], text=True).split()

    assert unwanted.intersection(imported) == set()
