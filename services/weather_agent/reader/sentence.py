"""One question with its words sorted into roles, and what can be read from them with no context."""

import re
from collections.abc import Sequence
from itertools import dropwhile, pairwise
from typing import Any

from weather_agent.reader.limits import find_limits
from weather_agent.reader.place_names import PlaceNames
from weather_agent.reader.roles import mark, with_roles
from weather_agent.reader.tokens import Token
from weather_agent.reader.vocabulary import Phrases, Vocabulary
from weather_common.when import NOW, parse_when
from weather_common.when.words import plain
from weather_gazetteer import Gazetteer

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
        parts = self.vocabulary.language.place_parts
        self.unlisted_places = PlaceNames(text, self.tokens, gazetteer, parts, expects_place).mark()

    def has(self, *roles: str) -> bool:
        return any(token.role in roles for token in self.tokens)

    def values(self, *roles: str) -> list[str]:
        """Each once, by role and then in the order written."""
        found = (token.value for role in roles for token in self.tokens if token.role == role and token.value)
        return list(dict.fromkeys(found))

    def words(self, role: str | None) -> list[str]:
        return [token.text for token in self.tokens if token.role == role]

    @property
    def units(self) -> Any:
        is_fahrenheit = any(
            each.measure == "temperature" and each.value > _SURELY_FAHRENHEIT for each in self.limits
        )
        return next(reversed(self.values("units")), "imperial" if is_fahrenheit else None)

    @property
    def is_surely_weather(self) -> bool:
        return self.has(*_TOPICS)

    @property
    def names_a_topic(self) -> bool:
        has_figure = any(abs(each.value) < _BEYOND_ANY_WEATHER for each in self.limits) or (
            self.has("number") and self.has("units")
        )
        return self.has(*_TOPICS, *_WEAK_TOPICS, "steps") or has_figure

    @property
    def places(self) -> list[str]:
        found = []
        for before, token in zip([None, *self.tokens], self.tokens, strict=False):
            # "On my way to work" names no place, and "at work" does.
            is_own = token.role == "own_places" and before and before.role in _BEFORE_A_PLACE
            if token.value and (token.role == "place" or is_own):
                found.append(token.value)
        is_elsewhere_too = bool(found) and self.has("than", "place_joins")
        wants_home = self.has("home") and (not found or is_elsewhere_too)
        first = next((token.role for token in self.tokens if token.role in ("home", "place")), None)
        return list(
            dict.fromkeys([*["home"] * (wants_home and first == "home"), *found, *["home"] * wants_home])
        )

    @property
    def destinations(self) -> list[str]:
        """Places that are surely meant as such, as in "a hotel in Lyon" and not in "Paris Hilton"."""
        leads = (*_BEFORE_A_PLACE, "weak_leads")
        words = [token for token in self.tokens if token.role != "determiners"]
        led_in = [b.value for a, b in pairwise(words) if a.role in leads and b.role == "place"]
        return [each for each in led_in if each and each not in self.unlisted_places]

    def times(self) -> tuple[list[str], list[str]]:
        """The time phrases before any "than", and those after it."""
        cut = next((at for at, token in enumerate(self.tokens) if token.role == "than"), len(self.tokens))
        before, after = (
            [token.value for token in part if token.role == "time" and token.value]
            for part in (self.tokens[:cut], self.tokens[cut:])
        )
        return before, after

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
