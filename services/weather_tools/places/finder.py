"""Finds the one place that a name means, or says what is needed to tell."""

import re
from collections.abc import Sequence
from functools import lru_cache

from tzfpy import get_tz

from weather_common.languages import Language
from weather_common.toolbox import AskUser, Unavailable
from weather_gazetteer import WELL_KNOWN, Gazetteer, fold, split_qualifiers
from weather_tools.fetching.errors import SourceError
from weather_tools.fetching.upstream import Upstream
from weather_tools.places.candidates import Candidate, likeliest
from weather_tools.places.offline import as_candidate, offline_candidates
from weather_tools.places.online import online_candidates
from weather_tools.sources import open_meteo_geocoding
from weather_wire.questions import Place

_DEGREES = r"([-+]?\d{1,3}(?:\.\d+)?) ?°? ?"
_COORDINATES = re.compile(rf"\(?{_DEGREES}([NS])?(?: ?[,;] ?| ){_DEGREES}([EW])?\)?", re.IGNORECASE)
# Big enough to need no region beside its name, except in countries where people always give it.
_CITY = 250_000
_ALWAYS_WITH_REGION = ("US", "CA", "AU")
_NEAR_DEGREES = 0.5


class PlaceFinder:
    def __init__(self, gazetteer: Gazetteer, upstream: Upstream) -> None:
        self._gazetteer = gazetteer
        self._upstream = upstream
        self._offline = lru_cache(maxsize=4096)(self._look_offline)

    def find(self, asked: str, surroundings: Sequence[Place], language: Language) -> Place:
        for place in surroundings:
            if asked == place.label:
                return place
        if coordinates := _COORDINATES.fullmatch(asked.replace("−", "-")):
            return self._at(asked, coordinates, language)
        name, candidates = self._candidates(asked, language)
        chosen = [_as_place(asked, each, language) for each in likeliest(candidates, surroundings)]
        if not chosen:
            raise AskUser(language.say("place.unknown", name=asked))
        if len(chosen) > 1:
            labels = [place.label for place in chosen]
            raise AskUser(
                language.say("place.toss_up", name=name, choices=language.listed(labels, "or")), labels
            )
        return chosen[0]

    def _look_offline(self, asked: str) -> tuple[str, list[str], list[Candidate]]:
        name, qualifiers = split_qualifiers(self._gazetteer, asked)
        return name, qualifiers, offline_candidates(self._gazetteer, name, qualifiers)

    def _candidates(self, asked: str, language: Language) -> tuple[str, list[Candidate]]:
        name, qualifiers, offline = self._offline(asked)
        is_settled = any(each.population >= WELL_KNOWN or each.stands_for or qualifiers for each in offline)
        if is_settled or not fold(name):
            return name, offline
        # The last word of "Lake Victoria" only looks like a region, so the whole is tried too.
        whole, *after_commas = [part.strip() for part in asked.split(",") if part.strip()]
        try:
            for attempt, within in {whole: after_commas, name: qualifiers}.items():
                hits = open_meteo_geocoding.search(self._upstream, attempt)
                if online := online_candidates(self._gazetteer, hits, attempt, within):
                    return attempt, online
        except SourceError as error:
            if not offline:
                reason = language.say(f"source.{error.fault}", name=error.service.name)
                raise Unavailable(language.say("place.search_failed", name=asked, reason=reason)) from None
        return name, offline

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
    )


def _label(candidate: Candidate, language: Language) -> str:
    needs_region = candidate.population < _CITY or candidate.country_code in _ALWAYS_WITH_REGION
    parts = (candidate.name, candidate.region if needs_region else None, candidate.country)
    label = ", ".join(dict.fromkeys(filter(None, parts)))
    return (
        language.say("place.stands_for", town=label, region=candidate.stands_for)
        if candidate.stands_for
        else label
    )
