"""Finds the one place that a name means, or says what is needed to tell."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from babel import Locale
from tzfpy import get_tz

from weather_common.languages import Language
from weather_common.toolbox import AskUser, Unavailable
from weather_gazetteer import WELL_KNOWN, Gazetteer, fold, split_qualifiers
from weather_tools.fetching.errors import SourceError
from weather_tools.places.candidates import Candidate, likeliest
from weather_tools.places.offline import (
    airport_candidates,
    as_candidate,
    offline_candidates,
    respelt_candidates,
)
from weather_tools.places.online import OnlineSearch
from weather_tools.places.parts import part_candidates
from weather_wire.questions import Place, Source

_DEGREES = r"([-+]?\d{1,3}(?:\.\d+)?) ?°? ?"
_COORDINATES = re.compile(rf"\(?{_DEGREES}([NS])?(?: ?[,;] ?| ){_DEGREES}([EW])?\)?", re.IGNORECASE)
_AIRPORT = re.compile(r"\b(airport|aeropuerto)\b", re.IGNORECASE)
_AREA_OF_LABEL = re.compile(r"(?:.*, )?([^,]+) \(\w+ ([^,]+)\)$")
# Big enough to need no region beside its name, except in countries where people always give it.
_CITY = 250_000
_ALWAYS_WITH_REGION = ("US", "CA", "AU")
_NEAR_DEGREES = 0.5


class Located(NamedTuple):
    place: Place
    credit: Source | None = None


class PlaceFinder:
    def __init__(self, gazetteer: Gazetteer, online: OnlineSearch) -> None:
        self._gazetteer = gazetteer
        self._online = online
        self._offline = lru_cache(maxsize=4096)(self._look_offline)

    def find(self, asked: str, surroundings: Sequence[Place], language: Language) -> Located:
        for place in surroundings:
            if asked == place.label:
                return Located(place)
        if coordinates := _COORDINATES.fullmatch(asked.replace("−", "-")):
            return Located(self._at(asked, coordinates, language))
        chosen = likeliest(self._candidates(asked, language), surroundings)
        if not chosen:
            raise AskUser(language.say("place.unknown", name=asked))
        if len(chosen) > 1:
            labels = [_label(each, language) for each in chosen]
            raise AskUser(
                language.say("place.toss_up", name=asked, choices=language.listed(labels, "or")), labels
            )
        return Located(_as_place(asked, chosen[0], language), chosen[0].source)

    def _look_offline(self, asked: str) -> tuple[str, list[str], list[Candidate], bool]:
        """The name, the regions after it, its candidates, and whether those settle the matter."""
        # A label that stands for an area, as offered in a choice, means that area.
        name, qualifiers = split_qualifiers(self._gazetteer, _AREA_OF_LABEL.sub(r"\2, \1", asked))
        towns = offline_candidates(self._gazetteer, name, qualifiers)
        own = [each for each in towns if not each.is_other_name]
        is_known = any(each.population >= WELL_KNOWN or each.area for each in own)
        is_airport = _AIRPORT.search(name) or (name.isupper() and len(name) in (3, 4) and not is_known)
        if is_airport and (airports := airport_candidates(self._gazetteer, name, qualifiers)):
            return name, qualifiers, airports, True
        return (
            name,
            qualifiers,
            towns,
            any(each.population >= WELL_KNOWN or each.area or qualifiers for each in towns),
        )

    def _candidates(self, asked: str, language: Language) -> list[Candidate]:
        name, qualifiers, offline, is_settled = self._offline(asked)
        # Without a comma, "west Texas" is a part of the state, and not the town of West.
        is_a_part = "," not in asked and fold(name) in language.place_parts
        if is_a_part and (part := part_candidates(self._gazetteer, asked, [], language)):
            return part
        if is_settled or not fold(name):
            return offline
        try:
            online = self._online.candidates(asked, name, qualifiers, language.code)
        except SourceError as error:
            if offline:
                return offline
            reason = language.say(f"source.{error.fault}", name=error.service.name)
            raise Unavailable(language.say("place.search_failed", name=asked, reason=reason)) from None
        # "Heathrow" is the airport before it is a village in Florida, but "Ely" is no airport's code.
        airports = airport_candidates(
            self._gazetteer, name if online or offline else name.upper(), qualifiers
        )
        whole, *after_commas = [part.strip() for part in asked.split(",")]
        return (
            [*(online or offline), *airports]
            or part_candidates(self._gazetteer, whole, after_commas, language)
            or respelt_candidates(self._gazetteer, name, qualifiers)
        )

    def _at(self, asked: str, written: re.Match[str], language: Language) -> Place:
        latitude = float(written[1]) * (-1 if written[2] in ("S", "s") else 1)
        longitude = float(written[3]) * (-1 if written[4] in ("W", "w") else 1)
        if abs(latitude) > 90 or abs(longitude) > 180:
            raise AskUser(language.say("place.off_the_globe", name=asked))
        label = position = f"{latitude:.4f}, {longitude:.4f}"
        spot = Candidate(position, None, None, None, latitude, longitude, None, 0, 0)
        if town := self._gazetteer.nearest_town(latitude, longitude, _NEAR_DEGREES):
            near = as_candidate(self._gazetteer, town, 0)
            spot = spot._replace(region=near.region, country=near.country, country_code=near.country_code)
            label = language.say("place.near", position=position, town=_label(near, language))
        return _as_place(asked, spot, language).model_copy(update={"label": label})


def _as_place(asked: str, candidate: Candidate, language: Language) -> Place:
    return Place(
        asked=asked,
        name=candidate.name,
        region=candidate.region,
        country=candidate.country,
        country_code=candidate.country_code,
        latitude=round(candidate.latitude, 4),
        longitude=round(candidate.longitude, 4),
        timezone=candidate.timezone or get_tz(candidate.longitude, candidate.latitude) or "UTC",
        label=_label(candidate, language),
        area=candidate.area,
    )


def _label(candidate: Candidate, language: Language) -> str:
    needs_region = candidate.population < _CITY or candidate.country_code in _ALWAYS_WITH_REGION
    # "Bern, Berne" says nothing, where "Kansas City, Kansas" does.
    is_repeat = (
        fold(candidate.region or "").startswith(fold(candidate.name)) and candidate.country_code != "US"
    )
    countries = _countries(language.code)
    country = countries.get(candidate.country_code or "", candidate.country)
    parts = (candidate.name, candidate.region if needs_region and not is_repeat else None, country)
    label = ", ".join(dict.fromkeys(filter(None, parts)))
    if area := candidate.area:
        return language.say("place.stands_for", town=label, region=countries.get(area.code, area.name))
    return label


@cache
def _countries(language_code: str) -> Mapping[str, str]:
    """By their codes. The gazetteer's own names are English."""
    return {} if language_code == "en" else dict(Locale(language_code).territories)
