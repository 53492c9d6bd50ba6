"""Finds the place names in a question. Which town a name means is for the tools to say."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from weather_agent.reader.roles import mark
from weather_agent.reader.tokens import Token
from weather_common.languages import Language
from weather_common.when.words import LEFT_OUT, is_a_count_of_time
from weather_gazetteer import WELL_KNOWN, Gazetteer, towns_in

_LONGEST_NAME = 6
# With no "in" before it and no capital, a word must be this big a town to be taken for one.
_UNMISTAKABLE = 100_000
_LEADS = ("place_leads", "position_leads", "weak_leads", "follow_ups", "place_joins", "than", "limits")
# Words that are often in names too: Hot Springs, Salt Lake City, Nice.
_ORDINARY = (
    "plain",
    "checks",
    "weak_checks",
    "weak_measures",
    "vague_times",
    "own_places",
    "activities",
    "looks",
    "not_covered",
)
_ENDS_A_PHRASE = ("time", "stop", "comma", "units", "future", "weather", "forecast", *_LEADS)
_SAID_OF_A_PLACE = ("checks", "weak_checks", "comparatives", "looks", "stop")

_SPACED_INITIALS = re.compile(r"(?<=\b\w\.) (?=\w\.)")

Lead = Literal["sure", "maybe"] | None
"""What the words before say: "sure" after one like "in" or within a list, "maybe" after one like "for"."""


@dataclass
class _Name:
    first: int
    last: int
    is_known: bool


class PlaceNames:
    def __init__(
        self, text: str, tokens: list[Token], gazetteer: Gazetteer, language: Language, expects_place: bool
    ) -> None:
        self._language = language
        self._is_all_lower_case = text[1:].islower()
        self._text = text
        self._tokens = tokens
        self._gazetteer = gazetteer
        self._expects_place = expects_place
        # In ALL CAPS or Title Case, a capital says nothing.
        self._trusts_capitals = expects_place or any(token.text.islower() for token in tokens)

    def mark(self) -> set[str]:
        """Gives each name's tokens the role `place`, and returns the names that the gazetteer lacks."""
        names: list[_Name] = []
        position = 0
        while position < len(self._tokens):
            if name := self._name_at(position, self._lead_before(position, names[-1] if names else None)):
                town = self._written(name.first, name.last)
                while last := self._region_after(name, town):
                    name.last = last
                names.append(name)
                position = name.last
            position += 1
        if len(names) == 2 and self._is_its_county(*names):
            names = [_Name(names[0].first, names[1].last, names[0].is_known)]
        for name in names:
            # The "west" of "west Texas" is no place of the user's own.
            for first in range(max(0, name.first - 2), name.first):
                if (
                    " ".join(token.key for token in self._tokens[first : name.first])
                    in self._language.place_parts
                ):
                    name.first = first
            mark(self._tokens[name.first : name.last + 1], "place", self._written(name.first, name.last))
        return {self._written(name.first, name.last) for name in names if not name.is_known}

    def _name_at(self, start: int, lead: Lead) -> _Name | None:
        if self._tokens[start].role == "position":
            return _Name(start, start, is_known=True)
        lasts = range(min(len(self._tokens), start + _LONGEST_NAME) - 1, start - 1, -1)
        known = next((last for last in lasts if self._is_known(start, last, lead)), None)
        unknown = self._end_of_unknown(start)
        if known is not None and (known >= unknown or self._is_region(known + 1)):
            return _Name(start, known, is_known=True)
        if unknown >= start and (self._may_be_a_name(start, unknown, lead) or (lead and known is not None)):
            # "In Paris olly" ends with a stray word, and "in Paris Hill" does not.
            is_stray = known is not None and self._is_capitalised(start) and not self._is_capitalised(unknown)
            return _Name(start, known if is_stray and known is not None else unknown, is_known=is_stray)
        return None if known is None else _Name(start, known, is_known=True)

    def _lead_before(self, start: int, previous: _Name | None) -> Lead:
        before = start - 1 - (start > 1 and self._tokens[start - 1].role == "determiners")
        if before < 0:
            return "sure" if self._expects_place else None
        between = self._tokens[previous.last + 1 : before + 1] if previous else []
        if previous and between and all(token.role in ("comma", "place_joins") for token in between):
            # Whoever writes "Oslo, including wind" would have given a second town its capital too.
            is_like_it = self._tokens[start].role is None and not self._is_capitalised(previous.first)
            return "sure" if self._is_capitalised(start) or is_like_it else "maybe"
        role = self._tokens[before].role
        return (
            "sure" if role == "place_leads" and before == start - 1 else "maybe" if role in _LEADS else None
        )

    def _is_known(self, start: int, last: int, lead: Lead) -> bool:
        span, is_capitalised = self._tokens[start : last + 1], self._is_capitalised(start)
        if not _could_be_a_name(span):
            return False
        if all(token.role for token in span):  # "in Nice", "Reading", "LA"
            is_code = is_capitalised and len(span[0].text) > 1 and span[0].text.isupper() and lead is not None
            is_coded = is_code and self._gazetteer.regions_named(self._written(start, last), or_coded=True)
            if is_coded and span[0].role not in ("units", "time"):
                return True  # "in OH"
            is_alone = (
                (lead == "sure" or is_capitalised)
                and span[0].role in _ORDINARY
                and len(span[0].key) > 2
                and self._ends_phrase(last)
            )
            is_alone |= span[0].role == "not_covered" and (  # "aurora weather", but not "aurora forecast"
                self._is_region(last + 1) or any(token.role == "weather" for token in self._tokens)
            )
            is_alone |= span[0].role in _ORDINARY and self._has_its_region_next(start, last)  # "nice france"
            return (is_code or is_alone) and self._size(start, last) >= (
                WELL_KNOWN if span[1:] else _UNMISTAKABLE
            )
        # In lower case, "la playa" is a beach before it is a village.
        is_announced = lead == "sure" and span[0].role != "determiners"
        if is_capitalised or is_announced or self._is_region(last + 1):
            return self._size(start, last) > 0
        if start == last and self._is_an_everyday_word(start):
            return False
        if (
            lead
            and self._is_all_lower_case
            and self._tokens[start - 1].role == "weak_leads"
            and self._ends_phrase(last)
        ):
            least = 1 if len(self._written(start, last)) > 5 else WELL_KNOWN  # "weather for wasilla"
            return self._size(start, last, is_doubtful=True) >= least
        follows_determiner = start > 0 and self._tokens[start - 1].role == "determiners"
        is_likely = (
            lead
            or self._expects_place
            or span[1:]
            or self._ends_phrase(last)
            or is_subject(self._tokens, start, self._language)
        ) and not follows_determiner
        return self._size(start, last, is_doubtful=True) >= (WELL_KNOWN if is_likely else _UNMISTAKABLE)

    def _has_its_region_next(self, start: int, last: int) -> bool:
        following = [each for each in self._tokens[last + 1 : last + 3] if each.role != "comma"][:1]
        regions = [each.text for each in following if each.role is None]
        return bool(regions and towns_in(self._gazetteer, self._written(start, last), regions))

    def _is_an_everyday_word(self, position: int) -> bool:
        """As in "on my mobile" and "mobile homes", but not "the mobile forecast" or "is mobile dry"."""
        after = [each.role for each in self._tokens[position + 1 : position + 2]]
        follows_determiner = position > 0 and self._tokens[position - 1].role == "determiners"
        is_a_thing = after == [None] or (follows_determiner and after not in (["weather"], ["forecast"]))
        return is_a_thing and self._language.means(self._tokens[position].key, "everyday")

    def _size(self, start: int, last: int, is_doubtful: bool = False) -> int:
        name = self._written(start, last)
        # GeoNames lists many a short ordinary word among the other names of some town.
        counts_others = not is_doubtful or len(name) > 4 or not name.isascii()
        matches = (m for m in self._gazetteer.towns_named(name) if m.is_own_name or counts_others)
        towns = [m.town.population // (1 if m.is_own_name or not is_doubtful else 10) for m in matches]
        regions = self._gazetteer.regions_named(name) if counts_others or len(name) == 4 else []
        return max([*towns, *(region.population for region in regions)], default=0)

    def _end_of_unknown(self, start: int) -> int:
        """The last of a run of words that are in no vocabulary, or capitalised among such words."""
        last = start - 1
        for position in range(start, min(len(self._tokens), start + _LONGEST_NAME)):
            token = self._tokens[position]
            is_proper = self._is_capitalised(position) and token.role in _ORDINARY and len(token.key) > 2
            if token.role is None or is_proper or (token.role == "number" and len(token.key) >= 5):
                last = position
            elif last < start or not self._is_inside_a_name(position):
                break
        span = self._tokens[start : last + 1]
        return last if span[1:] or any(token.role in (None, "number") for token in span) else start - 1

    def _is_inside_a_name(self, position: int) -> bool:
        """The "of" in "Isle of Skye", and the dot in "Mt. Fuji"."""
        key, before = self._tokens[position].key, self._tokens[position - 1].key
        return (key == "of" or (key == "." and len(before) <= 2)) and self._is_capitalised(position + 1)

    def _may_be_a_name(self, start: int, last: int, lead: Lead) -> bool:
        is_postcode = any(map(str.isdigit, self._tokens[start].key))
        if all(is_a_count_of_time(token.key) for token in self._tokens[start : last + 1]) and not is_postcode:
            return False
        return (
            lead == "sure"
            or (is_postcode and (lead == "maybe" or self._tokens[start - 1].role in ("weather", "forecast")))
            or all(map(self._is_capitalised, (start, last)))
        )

    def _region_after(self, name: _Name, town: str) -> int | None:
        start = name.last + 1
        has_comma = any(token.role == "comma" for token in self._tokens[start : start + 1])
        start += any(token.role in ("comma", "place_leads") for token in self._tokens[start : start + 1])
        for last in range(min(len(self._tokens), start + _LONGEST_NAME) - 1, start - 1, -1):
            span, region = self._tokens[start : last + 1], self._written(start, last)
            if not (
                span[0].is_word and span[-1].is_word and self._gazetteer.regions_named(region, or_coded=True)
            ):
                continue
            there = towns_in(self._gazetteer, town, [region])
            if all(token.role for token in span):  # "Portland, OR", but not "Portland or Seattle"
                # The "on" of "London on Saturday" belongs to the time, and "ok" is said of the weather.
                has_a_use = span[0].key in LEFT_OUT or span[0].role in (*_LEADS, "time")
                endings = ("stop",) if has_a_use else ("time", "stop")
                is_last = all(each.role in endings for each in self._tokens[last + 1 : last + 2])
                is_last &= has_comma or span[0].key not in ("ok", "hi")
                is_code = len(span[0].text) > 1 and span[0].text.isupper() and self._trusts_capitals
                return last if is_code or (there and is_last) else None
            # "Boston, New York and Chicago" is a list. "Paris, Germany" is a mistake that must not be hidden.
            goes_on = any(each.role in ("comma", "place_joins") for each in self._tokens[last + 1 : last + 2])
            are_cities = self._is_a_city(region) and (goes_on or self._is_a_city(town))
            is_a_list = has_comma and (are_cities or self._gazetteer.regions_named(town))
            is_dwarfed = self._is_a_city(town) and all(m.town.population < _UNMISTAKABLE for m in there)
            is_there = there and not (has_comma and are_cities and goes_on and is_dwarfed)
            return last if is_there or not name.is_known or not is_a_list else None
        return None

    def _is_its_county(self, town: _Name, other: _Name) -> bool:
        """The gazetteer has no counties, and "Dover, Kent" is no list with Kent, Washington in it."""
        if [token.role for token in self._tokens[town.last + 1 : other.first]] != ["comma"]:
            return False
        first, second = (self._written(each.first, each.last) for each in (town, other))
        is_plain = all(each.isalpha() or each in " .-'’" for each in first + second)
        is_large = self._is_a_city(first) or self._gazetteer.regions_named(first)
        return is_plain and not (
            is_large and (self._is_a_city(second) or self._gazetteer.regions_named(second))
        )

    def _is_a_city(self, name: str) -> bool:
        matches = self._gazetteer.towns_named(name)
        return any(each.is_own_name and each.town.population >= _UNMISTAKABLE for each in matches)

    def _is_region(self, start: int) -> bool:
        start += any(token.role == "comma" for token in self._tokens[start : start + 1])
        return any(
            self._tokens[start].role is None
            and self._gazetteer.regions_named(self._written(start, last), or_coded=True)
            for last in range(start, min(len(self._tokens), start + 3))
        )

    def _ends_phrase(self, last: int) -> bool:
        following = [token for token in self._tokens[last + 1 : last + 3] if token.key != "the"]
        return all(token.role in _ENDS_A_PHRASE for token in following[:1])

    def _is_capitalised(self, position: int) -> bool:
        """Not counting the capital that starts a sentence."""
        if not (self._trusts_capitals and 0 < position < len(self._tokens)):
            return False
        follows_abbreviation = (
            self._tokens[position - 1].key == "." and len(self._tokens[position - 2].key) <= 2
        )
        starts_sentence = self._tokens[position - 1].role == "stop" and not follows_abbreviation
        return self._tokens[position].text[0].isupper() and not starts_sentence

    def _written(self, first: int, last: int) -> str:
        written = self._text[self._tokens[first].start : self._tokens[last].end]
        written = _SPACED_INITIALS.sub("", " ".join(written.split()))
        is_possessive = written.endswith(("'s", "’s")) and not self._is_a_city(written)  # St. John's
        return written[:-2] if is_possessive else written


def is_subject(tokens: Sequence[Token], position: int, language: Language) -> bool:
    """Whether a word stands where "it" would: "is truckee getting snow", "will vail be cold"."""
    return (
        position > 0
        and language.means(tokens[position - 1].key, "subject_leads")
        and all(
            each.role in _SAID_OF_A_PLACE or language.means(each.key, "subject_verbs")
            for each in tokens[position + 1 : position + 2]
        )
    )


def _could_be_a_name(span: Sequence[Token]) -> bool:
    if not (span[0].is_word and span[-1].is_word) or span[0].key == "the":
        return False
    if any(token.role in ("comma", "stop", "position", "place") and token.key != "." for token in span):
        return False
    return (
        len(span) == 1
        or any(token.role is None for token in span)
        or all(token.role in _ORDINARY for token in span)
    )
