"""Finds figures that are true, but of another day or place than a reply says.

Wherever it is unclear what a figure is of, it may be of anything: a true reply must not be withheld.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import groupby
from typing import NamedTuple, TypeVar
from zoneinfo import ZoneInfo

from weather_agent.guardrail.figures import Figure, figures_in, plain
from weather_agent.guardrail.support import is_supported, is_worked_out
from weather_agent.guardrail.words import weekdays, worded
from weather_wire.questions import Place
from weather_wire.tools import ToolResult

Subject = TypeVar("Subject", int, str)
"""A weekday's number, or a place's name."""
_RELATIVE_DAYS = {"<yesterday>": -1, "<today>": 0, "<tomorrow>": 1}


class _Line(NamedTuple):
    """Of a result. With no days or no places, it may be about any."""

    figures: list[Figure]
    days: frozenset[int] = frozenset()
    places: frozenset[str] = frozenset()


class Attribution:
    def __init__(self, results: Sequence[ToolResult], question: str, asked_at: datetime) -> None:
        places = [place for result in results for place in result.places]
        self._today = frozenset(asked_at.astimezone(ZoneInfo(each.timezone)).weekday() for each in places)
        self._places = _by_what_they_are_called(places)
        self._days = {name: frozenset({number}) for name, number in weekdays().items()} | {
            worded(words).pattern: _later(self._today, by) for words, by in _RELATIVE_DAYS.items()
        }
        self._lines = [
            _Line(list(figures_in(question))),
            *(line for each in results for line in self._read(each)),
        ]

    def misplaced(self, sentence: str) -> Iterator[Figure]:
        text, figures = plain(sentence), [each for each in figures_in(sentence) if each.scales]
        if not figures or worded(r"\b<comparing>\b").search(text):
            return
        has_other_times, is_of_a_night = (
            worded(rf"\b{each}\b").search(text) for each in ("<other_times>", "<night>")
        )
        of_days = _subjects_of(figures, text, {} if has_other_times else self._days)
        of_places = _subjects_of(figures, text, self._places)
        for figure, days, places in zip(figures, of_days, of_places, strict=True):
            days |= _later(days, 1) if is_of_a_night else frozenset()
            lines = (each for each in self._lines if _fits(each.days, days) and _fits(each.places, places))
            if not is_worked_out(figure) and not is_supported(
                figure, [f for each in lines for f in each.figures]
            ):
                yield figure

    def _read(self, result: ToolResult) -> Iterator[_Line]:
        if not result.places:
            yield _Line(list(figures_in(result.text)))
            return
        heading = frozenset[str]()
        for line in result.text.splitlines():
            text = plain(line)
            if (places := _named_in(text, self._places)) or text.endswith(":"):
                heading = places if text.endswith(":") else frozenset()
            yield _Line(list(figures_in(line)), self._days_of(text), places or heading)

    def _days_of(self, line: str) -> frozenset[int]:
        if worded(", <now>:").search(line):
            return self._today
        dated = worded(r"\b(<weekdays>) \d").findall(line)
        if len(dated) != 1:
            return frozenset()
        day = frozenset({weekdays()[dated[0]]})
        hours = worded(r"(\d\d:\d\d)<up_to>(\d\d:\d\d):").search(line)
        return day | _later(day, 1) if hours and hours[2] <= hours[1] else day


def _subjects_of(
    figures: Sequence[Figure], text: str, names: Mapping[str, frozenset[Subject]]
) -> Iterator[frozenset[Subject]]:
    """For each figure, those named since the figure before it, and those that follow in its own clause.

    They hold for later figures too, until a quantity comes a second time: "7 °C, down from 12 °C".
    """
    if _named_in(text, names, after=worded(r"(?:\b<not_of> (?:\w+ )?|\w ?- ?)").pattern):
        names = {}
    groups, gaps = _with_gaps(figures, text)
    subjects, told = frozenset[Subject](), set[str]()
    for alike, before, after in zip(groups, gaps, gaps[1:], strict=False):
        quantity = alike[0].scales[0].quantity
        *earlier, latest = worded(r"\b<turns>\b").split(before)
        if (named := _named_in(latest, names)) or earlier or quantity in told:
            subjects, told = named, set()
        if _named_in(worded(r"[,;:(]|\b<joiners>\b").split(after)[0], names):
            subjects |= _named_in(after, names)
        told.add(quantity)
        yield from [subjects] * len(alike)


def _with_gaps(figures: Sequence[Figure], text: str) -> tuple[list[list[Figure]], list[str]]:
    """The figures, with the ends of a range together, and the text before, between and after them."""
    groups = [list(alike) for _, alike in groupby(figures, key=lambda each: each.span)]
    edges = [0, *(edge for alike in groups for edge in alike[0].span), len(text)]
    return groups, [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def _named_in(text: str, names: Mapping[str, frozenset[Subject]], after: str = "") -> frozenset[Subject]:
    return frozenset(
        subject
        for name, meant in names.items()
        if re.search(rf"{after}(?<!\w){name}(?!\w)", text)
        for subject in meant
    )


def _by_what_they_are_called(places: Sequence[Place]) -> dict[str, frozenset[str]]:
    names = defaultdict[str, frozenset[str]](frozenset)
    for place in places:
        for name in filter(None, (place.name, place.asked)):
            names[re.escape(plain(name))] |= {place.name}
    return names


def _later(days: frozenset[int], by: int) -> frozenset[int]:
    return frozenset((day + by) % 7 for day in days)


def _fits(of_line: frozenset[Subject], of_figure: frozenset[Subject]) -> bool:
    return not of_line or not of_figure or not of_line.isdisjoint(of_figure)
