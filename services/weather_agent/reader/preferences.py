"""Sentences that set a preference: "My home is Lyon", "Use Fahrenheit", "The cabin is in Tahoe City"."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from weather_agent.reader.roles import with_roles
from weather_agent.reader.sentence import Sentence
from weather_agent.reader.vocabulary import Vocabulary
from weather_common.units import system_of

# Not after "St." or "D.C.".
_END_OF_SENTENCE = re.compile(r"(?<=\w\w\w[.!?;])\s+")

_IN_A_NAME = (None, "plain", "determiners", "own_places", "home", "units_word")

ReadPlaces = Callable[[str], Sentence]


class Stated(NamedTuple):
    arguments: dict[str, Any]
    language: str
    rest: str
    """What else the message says."""


def find_preference(text: str, vocabularies: Sequence[Vocabulary], read_places: ReadPlaces) -> Stated | None:
    arguments: dict[str, Any] | None = None
    rest, code = [], ""
    for sentence in _END_OF_SENTENCE.split(text):
        stated = (
            (found, vocabulary.language.code)
            for vocabulary in vocabularies
            if (found := _read(vocabulary.without_courtesies(sentence), vocabulary, read_places)) is not None
        )
        if first := next(stated, None):
            arguments, code = (arguments or {}) | first[0], first[1]
        else:
            rest.append(sentence)
    return None if arguments is None else Stated(arguments, code, " ".join(rest))


def _read(clause: str, vocabulary: Vocabulary, read_places: ReadPlaces) -> dict[str, Any] | None:
    if (whole := _read_whole(clause, vocabulary, read_places)) is not None:
        return whole
    if not any(pattern.match(clause) for pattern in vocabulary.preferences):
        return None
    # "I live in Austin and prefer Celsius"
    for joint in (each for each in with_roles(clause, vocabulary) if each.role in ("place_joins", "comma")):
        halves = (clause[: joint.start].strip(" ,"), clause[joint.end :].strip())
        both = [_read_whole(half, vocabulary, read_places) for half in halves]
        if both[0] and both[1] and both[0].keys().isdisjoint(both[1]):
            return both[0] | both[1]
    return None


def _read_whole(clause: str, vocabulary: Vocabulary, read_places: ReadPlaces) -> dict[str, Any] | None:
    matches = filter(None, (pattern.fullmatch(clause) for pattern in vocabulary.preferences))
    found = (_arguments(match, vocabulary, read_places) for match in matches)
    return next((each for each in found if each is not None), None)


def _arguments(
    match: re.Match[str], vocabulary: Vocabulary, read_places: ReadPlaces
) -> dict[str, Any] | None:
    """None unless every slot holds what it should: "My car is in trouble" fits a pattern too."""
    arguments: dict[str, Any] = match.groupdict()
    if "units" in arguments:
        units = [each.value for each in with_roles(arguments["units"], vocabulary) if each.role == "units"]
        system = system_of(units[0]) if units and units[0] else None
        return {"units": system} if system else None
    name = with_roles(arguments.get("name") or arguments.get("forget") or "", vocabulary)
    if any(each.role not in _IN_A_NAME for each in name) or [each.role for each in name] == ["plain"]:
        return None
    for slot in arguments.keys() & {"home", "places"}:
        said = read_places(arguments[slot])
        is_only_places = all(
            each.role in ("place", "comma", "place_joins", "determiners", "stop") for each in said.tokens
        )
        # "I live in" is followed by a place, however unknown. "My car is in" need not be.
        is_plausible = slot == "home" or not said.unlisted_places or arguments[slot][0].isupper()
        if not (said.places and is_only_places and is_plausible) or (slot == "home" and len(said.places) > 1):
            return None
        arguments[slot] = said.places[0] if slot == "home" else said.places
    return arguments
