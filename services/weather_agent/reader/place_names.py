"""Finds the place names in a question. Which town a name means is for the tools to say."""

from collections.abc import Sequence
from dataclasses import dataclass

from weather_agent.reader.tokens import Token
from weather_gazetteer import WELL_KNOWN, Gazetteer, towns_in

_LONGEST_NAME = 6
# With no "in" before it and no capital, a word must be this big a town to be taken for one.
_UNMISTAKABLE = 100_000
_NEVER_IN_A_NAME = ("comma", "stop", "position", "place")


@dataclass
class _Name:
    first: int
    last: int
    is_known: bool


class PlaceNames:
    """Marks the tokens of each name with the role `place`."""

    def __init__(self, text: str, tokens: list[Token], gazetteer: Gazetteer, expects_place: bool) -> None:
        self._text = text
        self._tokens = tokens
        self._gazetteer = gazetteer
        self._expects_place = expects_place
        # In ALL CAPS or Title Case, a capital says nothing.
        self._trusts_capitals = any(token.text.islower() for token in tokens)

    def find(self) -> list[str]:
        names: list[_Name] = []
        position = 0
        while position < len(self._tokens):
            if name := self._name_at(position, names[-1] if names else None):
                position = self._add(name, names)
            position += 1
        for name in names:
            for token in self._tokens[name.first : name.last + 1]:
                token.role, token.value = "place", None
        return [self._written(name.first, name.last) for name in names]

    def _add(self, name: _Name, names: list[_Name]) -> int:
        """Adds the name, with the regions written after it, and returns the position of its last token."""
        town = self._written(name.first, name.last)
        while last := self._region_after(name, town):
            name.last = last
        names.append(name)
        return name.last

    def _name_at(self, start: int, previous: _Name | None) -> _Name | None:
        token = self._tokens[start]
        if token.role == "position":
            return _Name(start, start, is_known=True)
        lead = self._lead_before(start, previous)
        unknown_last = self._end_of_unknown(start)
        known_last = self._end_of_known(start, lead)
        if known_last is not None and (
            known_last >= unknown_last or not lead or self._is_region(known_last + 1)
        ):
            return _Name(start, known_last, is_known=True)
        if unknown_last >= start and self._may_be_a_name(start, unknown_last, lead):
            return _Name(start, unknown_last, is_known=False)
        return None if known_last is None else _Name(start, known_last, is_known=True)

    def _lead_before(self, start: int, previous: _Name | None) -> str | None:
        """ "sure" after a word like "in" or within a list of places, "maybe" after one like "for"."""
        before = start - 1 - (start > 1 and self._tokens[start - 1].key == "the")
        if before < 0:
            return "sure" if self._expects_place else None
        between = self._tokens[previous.last + 1 : before + 1] if previous else []
        if between and all(token.role in ("comma", "place_joins") for token in between):
            return "sure" if self._is_capitalised(start) or self._tokens[start].role is None else "maybe"
        role = self._tokens[before].role
        if role == "place_leads" and before == start - 1:
            return "sure"
        return "maybe" if role in ("place_leads", "weak_leads", "follow_ups", "place_joins") else None

    def _end_of_known(self, start: int, lead: str | None) -> int | None:
        for last in range(min(len(self._tokens), start + _LONGEST_NAME) - 1, start - 1, -1):
            span = self._tokens[start : last + 1]
            if self._is_nameable(span) and self._is_known(start, last, lead):
                return last
        return None

    def _is_nameable(self, span: Sequence[Token]) -> bool:
        inner_stops = [token for token in span if token.role in _NEVER_IN_A_NAME and token.key != "."]
        has_own_word = any(token.role is None for token in span)
        is_phrase = len(span) > 1 and any(token.role == "checks" for token in span)  # Hot Springs
        return (
            span[0].is_word
            and span[-1].is_word
            and span[0].key != "the"
            and not inner_stops
            and (
                has_own_word
                or is_phrase
                or not any(token.role in ("time", "units", "here") for token in span)
            )
        )

    def _is_known(self, start: int, last: int, lead: str | None) -> bool:
        span = self._tokens[start : last + 1]
        is_capitalised = self._is_capitalised(start)
        if all(token.role for token in span):  # "in Nice", "Reading"
            is_alone = self._ends_phrase(last) and (lead == "sure" or is_capitalised)
            return (
                is_alone and span[0].role in ("checks", "plain") and self._size(start, last) >= _UNMISTAKABLE
            )
        size = self._size(start, last)
        if size and (is_capitalised or lead == "sure" or self._is_region(last + 1)):
            return True
        return size >= (WELL_KNOWN if lead or self._expects_place or len(span) > 1 else _UNMISTAKABLE)

    def _size(self, start: int, last: int) -> int:
        name = self._written(start, last)
        # GeoNames lists many an ordinary word among the other names of some town.
        towns = [m.town.population // (1 if m.is_own_name else 10) for m in self._gazetteer.towns_named(name)]
        return max(
            [*towns, *(region.population for region in self._gazetteer.regions_named(name))], default=0
        )

    def _end_of_unknown(self, start: int) -> int:
        """The last of a run of words that are in no vocabulary, or capitalised among such words."""
        last = start - 1
        for position in range(start, min(len(self._tokens), start + _LONGEST_NAME)):
            token = self._tokens[position]
            is_proper = (
                self._is_capitalised(position) and token.role in ("plain", "checks") and token.key != "i"
            )
            if token.role is None or is_proper or (token.role == "number" and len(token.key) >= 5):
                last = position
            elif last < start or not self._is_inside_a_name(position):
                break
        has_own_word = any(token.role in (None, "number") for token in self._tokens[start : last + 1])
        return last if has_own_word else start - 1

    def _is_inside_a_name(self, position: int) -> bool:
        """The "of" in "Isle of Skye", and the dot in "Mt. Fuji"."""
        key, before = self._tokens[position].key, self._tokens[position - 1].key
        return (key == "of" or (key == "." and len(before) <= 2)) and self._is_capitalised(position + 1)

    def _may_be_a_name(self, start: int, last: int, lead: str | None) -> bool:
        is_all_capitalised = self._is_capitalised(start) and self._is_capitalised(last)
        is_postcode = self._tokens[start].role == "number"
        return lead == "sure" or (lead == "maybe" and is_postcode) or is_all_capitalised

    def _region_after(self, name: _Name, town: str) -> int | None:
        start = name.last + 1
        separator = self._tokens[start].key if start < len(self._tokens) else ""
        start += separator in (",", "in")
        for last in range(min(len(self._tokens), start + _LONGEST_NAME) - 1, start - 1, -1):
            span, region = self._tokens[start : last + 1], self._written(start, last)
            if not (
                span[0].is_word and span[-1].is_word and self._gazetteer.regions_named(region, or_coded=True)
            ):
                continue
            is_there = bool(towns_in(self._gazetteer, town, [region]))
            if all(token.role for token in span):  # "Portland, OR", but not "Portland or Seattle"
                is_meant = span[0].text.isupper() and self._trusts_capitals
                return last if is_meant or (is_there and self._ends_phrase(last)) else None
            # "Boston, New York and Chicago" is a list. "Paris, Germany" is a mistake that must not be hidden.
            is_a_city = any(m.town.population >= _UNMISTAKABLE for m in self._gazetteer.towns_named(region))
            is_a_list = separator == "," and (is_a_city or self._gazetteer.regions_named(town))
            return last if is_there or not name.is_known or not is_a_list else None
        return None

    def _is_region(self, start: int) -> bool:
        start += start < len(self._tokens) and self._tokens[start].key == ","
        return any(
            self._tokens[start].role is None
            and self._gazetteer.regions_named(self._written(start, last), or_coded=True)
            for last in range(start, min(len(self._tokens), start + 3))
        )

    def _ends_phrase(self, last: int) -> bool:
        following = self._tokens[last + 1 : last + 2]
        return all(
            token.role in ("time", "stop", "comma", "place_joins", "weak_leads") for token in following
        )

    def _is_capitalised(self, position: int) -> bool:
        """Not counting the capital that starts a sentence."""
        if not (self._trusts_capitals and 0 < position < len(self._tokens)):
            return False
        before = self._tokens[position - 1]
        starts_sentence = before.role == "stop" and len(self._tokens[position - 2].key) > 2
        return self._tokens[position].text[0].isupper() and not starts_sentence

    def _written(self, first: int, last: int) -> str:
        written = self._text[self._tokens[first].start : self._tokens[last].end]
        return " ".join(written.split()).removesuffix("'s").removesuffix("’s")
