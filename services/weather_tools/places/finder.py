"""Finds the one place that each name means, or says what is needed to tell."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from durable_agent import AskUser, ToolError, Unavailable
from durable_agent.wire import Source
from weather_gazetteer import Gazetteer, is_too_large
from weather_language import Language
from weather_tools.fetching.concurrency import map_concurrently
from weather_tools.fetching.errors import SourceError
from weather_tools.places.candidates import Candidate
from weather_tools.places.choosing import (
    SMALL_TOWN,
    Context,
    as_saved,
    choose_together,
    favour_countries,
    is_sure,
    with_doubt,
)
from weather_tools.places.coordinates import InvalidCoordinates, parse_coordinates
from weather_tools.places.labels import as_place, label_of
from weather_tools.places.offline import as_candidate, spot_candidate
from weather_tools.places.online import OnlineSearch
from weather_tools.places.search import CandidateSearch
from weather_tools.places.strays import brought_near, strays
from weather_tools.places.terrain import favour_coast
from weather_wire.questions import Place

_NEAR_DEGREES = 0.5
# No place has a longer name, and the rest of such a text is not worth searching for or repeating.
_LONGEST_NAME = 200
_DIGIT = re.compile(r"\d")


class Located(NamedTuple):
    place: Place
    credit: Source | None = None


Found = Located | ToolError | list[Candidate]


class PlaceFinder:
    def __init__(self, gazetteer: Gazetteer, online: OnlineSearch) -> None:
        self._gazetteer = gazetteer
        self._search = CandidateSearch(gazetteer, online)
        self._choose_offline = lru_cache(maxsize=4096)(self._choose)

    def find_together(
        self,
        names: Sequence[str],
        surroundings: Sequence[Place],
        language: Language,
        are_saved: bool = False,
        is_about_sea: bool = False,
    ) -> list[Located | ToolError]:
        """Resolves the names of one request. Each helps to choose among the namesakes of the others."""
        # A saved name means the same whatever is asked.
        request = (tuple(names), tuple(surroundings), language, are_saved, is_about_sea and not are_saved)
        is_offline = all(map(self._is_offline, names))
        found = self._choose_offline(*request) if is_offline else self._choose(*request)
        found = found if are_saved or len(names) < 3 else self._without_strays(names, found, language)
        return [
            _outcome(name, each, language) if isinstance(each, list) else each
            for name, each in zip(names, found, strict=True)
        ]

    def _without_strays(
        self, names: Sequence[str], found: Sequence[Found], language: Language
    ) -> list[Found]:
        """Asks the place search, which has villages such as Glencoe in Scotland that the gazetteer lacks."""
        chosen, revised = list(map(_candidates_in, found)), list(found)
        for position, group in strays(names, chosen):
            if isinstance(found[position], list):
                namesakes = self._search.villages(names[position], language)
                revised[position] = brought_near(chosen[position], namesakes, group)
        return revised

    def _is_offline(self, asked: str) -> bool:
        is_a_name = len(asked) <= _LONGEST_NAME and not (is_too_large(asked) or _DIGIT.search(asked))
        return is_a_name and self._search.is_settled_offline(asked)

    def _choose(
        self,
        names: Sequence[str],
        surroundings: Sequence[Place],
        language: Language,
        are_saved: bool,
        by_sea: bool,
    ) -> list[Found]:
        found = map_concurrently(lambda name: self._look_up(name, surroundings, language), names)
        candidates = [favour_coast(each) if by_sea else each for each in map(_candidates_in, found)]
        if not (are_saved or surroundings):
            candidates = [favour_countries(each, language.phrases("countries")) for each in candidates]
        chosen = choose_together(candidates, surroundings)
        if are_saved:
            chosen = [as_saved(choices, surroundings) for choices in chosen]
        else:
            large = [each[0] for each in chosen if is_sure(each) and each[0].population >= SMALL_TOWN]
            context: Context = [*surroundings, *large]
            chosen = [with_doubt(*each, context) for each in zip(names, chosen, candidates, strict=True)]
        return [
            choices if isinstance(each, list) else each for each, choices in zip(found, chosen, strict=True)
        ]

    def _look_up(self, asked: str, surroundings: Sequence[Place], language: Language) -> Found:
        for place in surroundings:
            if asked == place.label:
                return Located(place)
        if len(asked) > _LONGEST_NAME:
            return AskUser(language.say("place.unknown", name=f"{asked[:40]}…"))
        if is_too_large(asked):
            return AskUser(language.say("place.too_large", name=asked))
        try:
            if position := parse_coordinates(asked):
                return Located(self._at(asked, *position, language))
            return self._search.candidates(asked, surroundings, language)
        except InvalidCoordinates:
            return AskUser(language.say("place.off_the_globe", name=asked))
        except SourceError as error:
            reason = language.say(f"source.{error.fault}", name=error.service.name)
            return Unavailable(language.say("place.search_failed", name=asked, reason=reason))

    def _at(self, asked: str, latitude: float, longitude: float, language: Language) -> Place:
        label = position = f"{latitude:.4f}, {longitude:.4f}"
        if town := self._gazetteer.nearest_town(latitude, longitude, _NEAR_DEGREES):
            near = label_of(as_candidate(self._gazetteer, town, 0), language)
            label = language.say("place.near", position=position, town=near)
        spot = spot_candidate(self._gazetteer, position, latitude, longitude, town, 0)
        return as_place(asked, spot, language).model_copy(update={"label": label})


def _candidates_in(found: Found) -> list[Candidate]:
    if isinstance(found, Located):
        place = found.place
        return [
            Candidate(place.name, None, None, place.country_code, place.latitude, place.longitude, None, 0, 1)
        ]
    return found if isinstance(found, list) else []


def _outcome(asked: str, choices: list[Candidate], language: Language) -> Located | ToolError:
    if is_sure(choices):
        return Located(as_place(asked, choices[0], language), choices[0].source)
    if not choices:
        return AskUser(language.say("place.unknown", name=asked))
    labels = [label_of(each, language) for each in choices]
    question = "place.did_you_mean" if choices[0].is_a_guess else "place.toss_up"
    return AskUser(language.say(question, name=asked, choices=language.listed(labels, "or")), labels)
