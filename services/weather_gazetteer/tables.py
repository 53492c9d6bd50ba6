"""Reads the tables in `data/`."""

import csv
import lzma
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from weather_gazetteer.folding import fold

_DATA = Path(__file__).with_name("data")


def rows_of(name: str) -> Iterator[list[str]]:
    open_file = lzma.open if name.endswith(".xz") else open
    with open_file(_DATA / name, "rt", encoding="utf-8", newline="") as file:
        yield from csv.reader(file, delimiter="\t")


@cache
def everyday_names() -> dict[str, Any]:
    return tomllib.loads((_DATA / "everyday_names.toml").read_text("utf-8"))


def is_too_large(name: str) -> bool:
    """Whether it is a continent, a sea or a mountain range, for whose weather no one spot can stand."""
    return fold(name) in everyday_names()["too_large"]
