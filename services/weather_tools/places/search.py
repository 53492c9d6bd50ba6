"""Every place that a name could mean: from the gazetteer, and from the place search where that is unsure."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from weather_gazetteer import WELL_KNOWN, Gazetteer, fold, split_qualifiers
from weather_language import Language, any_word_for
from weather_tools.fetching.errors import SourceError
from weather_tools.places.candidates import SAME_PLACE_KM, Candidate, kilometres
from weather_tools.places.offline import (
    airport_candidates,
    candidates_near,
    offline_candidates,
    respelt_candidates,
)
from weather_tools.places.online import OnlineSearch
from weather_tools.places.parts import part_candidates
from weather_tools.places.postcodes import postcode_candidates, split_postcode
from weather_wire.questions import Place

_AIRPORT = re.compile(rf"\b({any_word_for('airport')})\b", re.IGNORECASE)
# "M25" is a postcode in Manchester, but is far more often the motorway.
_ROAD = re.compile(r"[ABM]\d+")
_AREA_OF_LABEL = re.compile(r"(?:.*, )?([^,]+) \(\w+ ([^,]+)\)")


class _Offline(NamedTuple):
    name: str
    qualifiers: list[str]
    candidates: list[Candidate]
    is_settled: bool


class CandidateSearch:
    def __init__(self, gazetteer: Gazetteer, online: OnlineSearch) -> None:
        self._gazetteer = gazetteer
        self._online = online
        self._offline = lru_cache(maxsize=4096)(self._look_offline)

    def candidates(self, asked: str, surroundings: Sequence[Place], language: Language) -> list[Candidate]:
        """Raises SourceError if only the place search could know, and it fails."""
        postcode, rest = split_postcode(asked)
        if postcode and (found := self._by_postcode(postcode, rest, surroundings, language)):
            return found
        return self._by_name(asked, language)

    def villages(self, asked: str, language: Language) -> list[Candidate]:
        """The place search's places of exactly this name, even if the gazetteer has a better-known one."""
        try:
            found = self._online.candidates(asked, asked, [], language.code)
        except SourceError:
            return []
        return [each for each in found if fold(each.name) == fold(asked)]

    def is_settled_offline(self, asked: str) -> bool:
        """Whether a name with no postcode has its candidates from the gazetteer alone."""
        return self._offline(asked).is_settled

    def _by_postcode(
        self, postcode: str, rest: str, surroundings: Sequence[Place], language: Language
    ) -> list[Candidate]:
        name, qualifiers, named, _ = self._offline(rest)
        if found := postcode_candidates(self._gazetteer, postcode, [name, *qualifiers] if name else []):
            if name or not postcode.isdigit():
                return [
                    each._replace(is_a_guess=not name and bool(_ROAD.fullmatch(postcode))) for each in found
                ]
            return self._among_countries(postcode, found, surroundings, language)
        # In "75001 Paris" the town says which country's code it is, and stands in for a code that is unknown.
        towns = [each for each in named if not (each.area or each.county)]
        everywhere = postcode_candidates(self._gazetteer, postcode, [])
        if not named and len(postcode) > 5 and postcode[-1].isalpha():
            return everywhere  # Such a code is enough by itself, whatever street comes before it.
        agreeing = [spot for spot in everywhere if any(kilometres(spot, each) < 30 for each in towns)]
        return agreeing or ([] if everywhere else towns)

    def _among_countries(
        self, postcode: str, found: list[Candidate], surroundings: Sequence[Place], language: Language
    ) -> list[Candidate]:
        """Many countries use the same digits. The user's own comes first, then the best-known town."""
        countries = {place.country_code for place in surroundings}
        if local := [each for each in found if each.country_code in countries]:
            return local
        return self._with_online(postcode, _Offline(postcode, [], found, False), language)

    def _by_name(self, asked: str, language: Language) -> list[Candidate]:
        name, qualifiers, candidates, is_settled = offline = self._offline(asked)
        # Without a comma, "west Texas" is a part of the state, and not the town of West.
        is_a_part = "," not in asked and fold(name) in language.place_parts
        if is_a_part and (part := part_candidates(self._gazetteer, asked, [], language)):
            return part
        if is_settled or not fold(name):
            return candidates
        found = self._with_online(asked, offline, language)
        # "Heathrow" is the airport before it is a village in Florida, but "Ely" is no airport's code.
        airports = airport_candidates(self._gazetteer, name if found else name.upper(), qualifiers)
        whole, *after_commas = [part.strip() for part in asked.split(",")]
        return (
            [*found, *airports]
            or part_candidates(self._gazetteer, whole, after_commas, language)
            or respelt_candidates(self._gazetteer, name, qualifiers)
        )

    def _with_online(self, asked: str, offline: _Offline, language: Language) -> list[Candidate]:
        try:
            online = self._online.candidates(asked, offline.name, offline.qualifiers, language.code)
        except SourceError:
            if not offline.candidates:
                raise
            online = []
        known = [each for each in offline.candidates if not (online and each.postcode)]
        own = [each for each in known if not each.is_other_name]
        return [*known, *(new for new in online if all(kilometres(new, old) >= SAME_PLACE_KM for old in own))]

    def _look_offline(self, asked: str) -> _Offline:
        # A label such as one offered in a choice, which names a town and the area it represents, means the
        # area.
        label = _AREA_OF_LABEL.fullmatch(asked) if asked.endswith(")") else None
        name, qualifiers = split_qualifiers(self._gazetteer, label.expand(r"\2, \1") if label else asked)
        found = offline_candidates(self._gazetteer, name, qualifiers)
        found = found or candidates_near(self._gazetteer, name, qualifiers)
        is_known = any(_is_well_known(each) and not each.is_other_name for each in found)
        is_airport = _AIRPORT.search(name) or (name.isupper() and len(name) in (3, 4) and not is_known)
        if is_airport and (airports := airport_candidates(self._gazetteer, name, qualifiers)):
            return _Offline(name, qualifiers, airports, is_settled=True)
        return _Offline(name, qualifiers, found, any(_is_well_known(each) or qualifiers for each in found))


def _is_well_known(candidate: Candidate) -> bool:
    return bool(
        candidate.population >= WELL_KNOWN or candidate.area or candidate.county or candidate.is_landmark
    )
