"""One question with its words sorted into roles, and what can be read from them with no context."""

import re
from collections.abc import Sequence
from copy import copy
from itertools import dropwhile, pairwise
from typing import Self

from weather_agent.reader.limits import find_limits
from weather_agent.reader.place_names import PlaceNames
from weather_agent.reader.roles import mark, with_roles
from weather_agent.reader.tokens import Token
from weather_agent.reader.vocabulary import Phrases, Vocabulary
from weather_common.units import system_of
from weather_common.when import NOW, parse_when
from weather_common.when.words import MONTHS, plain
from weather_gazetteer import Gazetteer
from weather_wire.profiles import Units

_TOPICS = ("weather", "forecast", "measures", "checks", "hazards", "air", "sun")
_WEAK_TOPICS = (
    "weak_measures",
    "weak_checks",
    "comparatives",
    "picks",
    "advice",
    "alerts",
    "severities",
    "sea",
    "window",
    "outdoors",
    "activities",
)
_BEYOND_ANY_WEATHER = 150
# No weather is that hot in Celsius.
_SURELY_FAHRENHEIT = 57
_BEFORE_A_PLACE = ("place_leads", "position_leads")
_BEFORE_A_NOUN = (*_BEFORE_A_PLACE, "weak_leads", "determiners")


def in_likeliest_language(text: str, vocabularies: Sequence[Vocabulary]) -> tuple[Vocabulary, list[Token]]:
    """The one that knows the most of its words. Between equals, the first."""
    read = [(vocabulary, with_roles(text, vocabulary)) for vocabulary in vocabularies]
    return max(read, key=lambda each: sum(token.role is not None for token in each[1]))


class Sentence:
    def __init__(
        self,
        text: str,
        vocabularies: Sequence[Vocabulary],
        gazetteer: Gazetteer,
        saved_names: Sequence[str] = (),
        expects_place: bool = False,
    ) -> None:
        self.text = text
        self._usual_units: Units | None = None
        self.vocabulary, self.tokens = in_likeliest_language(text, vocabularies)
        self._mark_saved(saved_names)
        self._mark_than()
        for word, following in pairwise(self.tokens):
            if word.role == "best":
                word.role = "window" if following.role == "time" and following.key.isdigit() else "plain"
        self.limits = list(find_limits(self.tokens))
        for limit in self.limits:
            self.tokens[limit.position].role = "limit"
        self._mark_holidays()
        for unwanted in self.follows("excluding", "units"):  # "in Celsius, not Fahrenheit"
            mark([unwanted], "plain", None)
        for season in self.follows("normal", "time"):  # "Is that normal for January?"
            if season.value == "this time" or (season.value in MONTHS and not self.has("open")):
                mark([season], "plain", None)
        language = self.vocabulary.language
        self.unlisted_places = PlaceNames(text, self.tokens, gazetteer, language, expects_place).mark()

    def has(self, *roles: str | None) -> bool:
        return any(token.role in roles for token in self.tokens)

    def values(self, *roles: str) -> list[str]:
        """Each once, by role and then in the order written."""
        found = (token.value for role in roles for token in self.tokens if token.role == role and token.value)
        return list(dict.fromkeys(found))

    def words(self, role: str | None) -> list[str]:
        return [token.text for token in self.tokens if token.role == role]

    def words_among(self, name: str) -> list[str]:
        """Those that are in one of the language's further lists, whatever their role."""
        means = self.vocabulary.language.means
        return [each.text for each in self.tokens if each.role != "place" and means(each.key, name)]

    def matches(self, pattern: str) -> list[str]:
        return [each[0] for each in self.vocabulary.patterns[pattern].finditer(self.text)]

    def has_loose(self, name: str) -> bool:
        return any(self.is_among(each, name) for each in self.tokens)

    def is_among(self, token: Token, name: str) -> bool:
        """Not counting a word that was read as part of a place or a time."""
        return token.role not in ("place", "time") and self.vocabulary.language.means(token.key, name)

    def follows(self, role: str, *others: str | None) -> list[Token]:
        """The words with one of those other roles that come next after one with that role."""
        words = [each for each in self.tokens if each.role not in _BEFORE_A_NOUN or each.role == role]
        return [b for a, b in pairwise(words) if a.role == role and b.role in others]

    @property
    def units(self) -> Units | None:
        is_fahrenheit = any(
            each.measure == "temperature" and each.value > _SURELY_FAHRENHEIT for each in self.limits
        )
        named = list(filter(None, map(system_of, self.values("units"))))
        return named[-1] if named else "imperial" if is_fahrenheit else self._usual_units

    def with_limits_in(self, units: Units) -> Self:
        """A copy, since one sentence is shared by all who say it."""
        other = copy(self)
        other._usual_units = units
        other.limits = [
            each._replace(value=each.value_in(units), units=units) if each.units else each
            for each in self.limits
        ]
        return other

    @property
    def is_surely_weather(self) -> bool:
        return self.has(*_TOPICS)

    @property
    def points_back(self) -> bool:
        """As "on the Saturday" does, where a bare "Saturday" is the next one."""
        means = self.vocabulary.language.means
        return any(means(a.key, "pointers") and b.role == "time" for a, b in pairwise(self.tokens))

    @property
    def is_past(self) -> bool:
        """Which "It rained all day. Is it dry on Monday?" is not."""
        rest = list(
            dropwhile(lambda each: each.role != "past" and not self.is_among(each, "past_forms"), self.tokens)
        )
        later = dropwhile(lambda each: each.role not in ("stop", "comma"), rest)
        return bool(rest) and not self.has("future") and all(each.role != "present" for each in later)

    @property
    def asks_only_when(self) -> bool:
        return self.has("when") and all(
            each.role in ("when", "place_joins", "position_leads", "stop") for each in self.tokens
        )

    @property
    def names_weather(self) -> bool:
        return self.has(*_TOPICS, "weak_checks", "weak_measures", "comparatives")

    @property
    def names_a_topic(self) -> bool:
        asks_if_normal = self.has("normal") and self.has("present") and not self.has(None)
        has_figure = any(abs(each.value) < _BEYOND_ANY_WEATHER for each in self.limits) or (
            self.has("number") and self.has("units")
        )
        return self.has(*_TOPICS, *_WEAK_TOPICS, "steps") or has_figure or asks_if_normal

    @property
    def places(self) -> list[str]:
        found = []
        for before, token in zip([None, *self.tokens], self.tokens, strict=False):
            # "On my way to work" names no place, and "at work" does.
            leads = _BEFORE_A_NOUN if self.is_among(token, "possessives") else _BEFORE_A_PLACE
            is_own = token.role == "own_places" and before and before.role in leads
            if token.value and (token.role == "place" or is_own):
                found.append(token.value)
        is_elsewhere_too = bool(found) and self.has("than", "place_joins")
        at_home = ("home", "here") if found and self.has("than") else ("home",)
        wants_home = self.has(*at_home) and (not found or is_elsewhere_too)
        first = next((token.role for token in self.tokens if token.role in (*at_home, "place")), None)
        return list(
            dict.fromkeys([*["home"] * (wants_home and first in at_home), *found, *["home"] * wants_home])
        )

    @property
    def destinations(self) -> list[str]:
        """The last place or list of them that is surely meant as such: "in Lyon", not "Paris Hilton"."""
        found: list[str | None] = []
        for lead, word in pairwise(token for token in self.tokens if token.role != "determiners"):
            if word.role == "place" and word.value not in self.unlisted_places:
                if lead.role in _BEFORE_A_NOUN:
                    found = [word.value]
                elif found and lead.role == "place_joins":
                    found.append(word.value)
        return list(filter(None, found))

    def times(self) -> tuple[list[str], list[str]]:
        """The time phrases before any "than", and those after it."""
        cut = next((at for at, token in enumerate(self.tokens) if token.role == "than"), len(self.tokens))
        before, after = (
            [token.value for token in part if token.role == "time" and token.value]
            for part in (self.tokens[:cut], self.tokens[cut:])
        )
        # "Out on the 15th, back on the 19th" is all of those days.
        between = list(dropwhile(lambda each: each.role != "time", self.tokens))
        is_a_trip = len(before) == 2 and any(self.is_among(each, "returning") for each in between)
        return [trip] if is_a_trip and parse_when(trip := " to ".join(before)) else before, after

    def _mark_than(self) -> None:
        """In some languages one word is both "what" and "than", as Spanish "que" is."""
        for token in dropwhile(lambda each: each.role != "comparatives", self.tokens):
            if token.role == "open" and self.vocabulary.language.means(token.key, "than"):
                token.role = "than"

    def _mark_holidays(self) -> None:
        """No list has them all, but "Arbor Day" has their shape."""
        for name, day in pairwise(self.tokens):
            if (
                name.role is None
                and day.text.istitle()
                and self.vocabulary.language.means(day.key, "holiday_ends")
            ):
                mark([name, day], "holidays", None)

    def _mark_saved(self, names: Sequence[str]) -> None:
        phrases = Phrases((self.vocabulary.language.bare(name), name) for name in names)
        for position in range(len(self.tokens)) if names else ():
            length, name = phrases.longest_at(self.tokens, position) or (0, None)
            span = self.tokens[position : position + length]
            if name and all(token.role in (None, "plain", "own_places") for token in span):
                start = position - (position > 0 and self.tokens[position - 1].role == "own_places")
                mark(self.tokens[start : position + length], "place", name)


def as_one_time(phrases: list[str]) -> str | None:
    """Phrases from different parts of a question, such as "tomorrow" and "at 3pm". If they do not go
    together, the result does not parse either, and the tool asks."""
    definite = (each for each in phrases if parse_when(each) is not NOW and each != "this time")
    phrases = list(dict.fromkeys(definite)) or phrases[:1]
    # "Today's 5 day forecast" is five days, of which today is one.
    if any(re.search(r"\d day$|weekly|extended", plain(each)) for each in phrases):
        phrases = [each for each in phrases if plain(each) != "today"]
    joined = (" ".join(phrases), " ".join(reversed(phrases)), " and ".join(phrases))
    return next((each for each in joined if parse_when(each)), joined[0]) or None
