"""Reads the tables in `data/`."""

import csv
import lzma
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from weather_gazetteer.folding import fold
from weather_gazetteer.records import SkiArea

_DATA = Path(__file__).with_name("data")


def rows_of(name: str) -> Iterator[list[str]]:
    open_file = lzma.open if name.endswith(".xz") else open
    with open_file(_DATA / name, "rt", encoding="utf-8", newline="") as file:
        yield from csv.reader(file, delimiter="\t")


@cache
def everyday_names() -> dict[str, Any]:
    return tomllib.loads((_DATA / "everyday_names.toml").read_text("utf-8"))


@cache
def _heights() -> dict[str, Any]:
    return tomllib.loads((_DATA / "heights.toml").read_text("utf-8"))


@cache
def _exonyms() -> frozenset[str]:
    return frozenset(tomllib.loads((_DATA / "exonyms.toml").read_text("utf-8"))["names"])


def is_exonym(name: str) -> bool:
    """Whether it is in everyday use for a city that has another name in the data, as "Londres" is."""
    return fold(name) in _exonyms()


def summit_height(landmark: str) -> float | None:
    """In metres, or None if that landmark is not a summit."""
    height: float | None = _heights()["summits"].get(landmark)
    return height


@cache
def ski_areas() -> list[SkiArea]:
    return [SkiArea(*row) for row in _heights()["ski_areas"].values()]


def is_too_large(name: str) -> bool:
    """Whether the name is a continent, a sea or a mountain range, which no single position can represent."""
    return fold(name) in everyday_names()["too_large"]
