"""Notices a name that came out on another continent, in a list of places that lie close together."""

from collections.abc import Iterator, Sequence

from weather_tools.places.candidates import Candidate, kilometres
from weather_tools.places.choosing import (
    FAR_KM,
    LARGE_TOWN,
    NEARBY_KM,
    choose_together,
    is_qualified,
    is_sure,
)


def strays(names: Sequence[str], chosen: Sequence[list[Candidate]]) -> Iterator[tuple[int, list[Candidate]]]:
    """The position of each such name, with the places that lie together."""
    settled = [each[0] for each in chosen if is_sure(each)]
    doubted = [position for position, each in enumerate(chosen) if _could_stray(names[position], each)]
    if not doubted or len(settled) < 2:
        return
    groups = ([each for each in settled if kilometres(each, middle) < NEARBY_KM] for middle in settled)
    group = max(groups, key=len)
    if len(group) < 2 or len(group) * 2 < len(names):
        return
    for position in doubted:
        if all(kilometres(choice, each) > FAR_KM for choice in chosen[position] for each in group):
            yield position, group


def brought_near(
    choices: list[Candidate], namesakes: Sequence[Candidate], group: Sequence[Candidate]
) -> list[Candidate]:
    """The namesakes near the group, or else the distant choices for the user to confirm."""
    near = [one for one in namesakes if any(kilometres(one, each) < NEARBY_KM for each in group)]
    if near:
        return choose_together([near], group)[0]
    return choices if choices[1:] else [choices[0]._replace(is_a_guess=True)]


def _could_stray(asked: str, choices: list[Candidate]) -> bool:
    """People do set a large city or a famous place against those near home."""
    return bool(choices) and not any(
        each.population >= LARGE_TOWN or each.is_more_than_a_town or is_qualified(asked, each)
        for each in choices
    )
