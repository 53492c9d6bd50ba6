"""A language's phrases, ready to be looked up."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from rapidfuzz import process
from rapidfuzz.distance import OSA

from weather_agent.reader.tokens import Token, as_key, tokenize
from weather_common.languages import Language
from weather_common.when import is_time_word
from weather_common.when.words import WEEKDAYS

Value = TypeVar("Value")

_SHORTEST_MISSPELT = 8
_LONGEST_MONTH = 31
_OFTEN_MISSPELT = (*WEEKDAYS, "tomorrow", "yesterday", "weekend", "afternoon")
_AROUND_A_SENTENCE = ' .!?;¿¡"“”'


class Meaning(NamedTuple):
    role: str
    value: str | None


class Phrases(Generic[Value]):
    def __init__(self, entries: Iterable[tuple[str, Value]]) -> None:
        self._values: dict[tuple[str, ...], Value] = {}
        for phrase, value in entries:
            self._values.setdefault(tuple(token.key for token in tokenize(phrase)), value)
        self._longest = max(map(len, self._values), default=0)

    def longest_at(self, tokens: Sequence[Token], start: int) -> tuple[int, Value] | None:
        """How many tokens the longest phrase from here takes, and what it means."""
        keys = tuple(token.key for token in tokens[start : start + self._longest])
        lengths = (length for length in range(len(keys), 0, -1) if keys[:length] in self._values)
        return next(((length, self._values[keys[:length]]) for length in lengths), None)


class Vocabulary:
    def __init__(self, language: Language) -> None:
        self.language = language
        self.phrases = Phrases(_entries(language.words))
        self._weather_words = {
            word: meaning
            for word, meaning in _entries(language.words)
            if len(word) > 3 and meaning.role in ("weather", "forecast", "measures", "checks", "units")
        }
        self._long_words = [each for each in self._weather_words if len(each) >= _SHORTEST_MISSPELT]
        self.preferences = [re.compile(each, re.IGNORECASE) for each in language.patterns["preferences"]]
        self.orders = [
            (kind, re.compile(each, re.IGNORECASE)) for kind, own in language.orders.items() for each in own
        ]
        self.briefing_words = {
            name: re.compile(each, re.IGNORECASE) for name, each in language.briefing_words.items()
        }
        self.patterns = {
            name: re.compile("|".join(patterns), re.IGNORECASE)
            for name, patterns in language.patterns.items()
            if name not in ("preferences", "rewordings")
        }
        pairs = (each.split(" => ") for each in language.patterns["rewordings"])
        self._rewordings = [(re.compile(wording, re.IGNORECASE), plainly) for wording, plainly in pairs]
        translations = language.time_words.items()
        self._in_english = Phrases(
            (phrase, english) for english, own in translations for phrase in own.split(",")
        )
        self._days = {
            spelling: english
            for english in _OFTEN_MISSPELT
            for spelling in [as_key(language.time_words.get(english, english)).partition(",")[0]]
            if len(spelling) > 6
        }

    def without_courtesies(self, text: str) -> str:
        return self.patterns["courtesies"].sub("", " ".join(text.split()).strip(_AROUND_A_SENTENCE))

    def reworded(self, text: str) -> str:
        for wording, plainly in self._rewordings:
            text = wording.sub(plainly, text)
        return text

    def misspelt(self, token: Token) -> Meaning | None:
        """For a word that is one slip from a weather word, or two if it is very long."""
        if not token.text.islower():
            return None
        if len(key := token.key) < _SHORTEST_MISSPELT:  # any other slip in a short word makes another word
            swapped = (key[:at] + key[at + 1] + key[at] + key[at + 2 :] for at in range(1, len(key) - 1))
            return next(filter(None, map(self._weather_words.get, swapped)), None)
        found = process.extractOne(
            key, self._long_words, scorer=OSA.distance, score_cutoff=1 + (len(key) > 10)
        )
        return self._weather_words[found[0]] if found else None

    def time_words_at(self, tokens: Sequence[Token], start: int) -> Iterator[tuple[int, str]]:
        """The run of words from here that can be part of a time: where each ends, and its English."""
        position = start
        while position < len(tokens):
            key = tokens[position].key
            is_english = is_time_word(key) and (not self.language.time_words or not key[0].isalpha())
            found = self._in_english.longest_at(tokens, position) or ((1, key) if is_english else None)
            if not (found := found or self._misspelt_day(key)):
                return
            is_a_date = self._is_a_date(tokens, position)
            position += found[0]
            yield position, found[1] + "th" * is_a_date

    def _is_a_date(self, tokens: Sequence[Token], position: int) -> bool:
        """As the 12 of "el 12" is, where English has "the 12th"."""
        key, after = tokens[position].key, [each.key for each in tokens[position + 1 : position + 2]]
        is_a_day = (
            key.isdecimal() and 1 <= int(key) <= _LONGEST_MONTH and after not in (["%"], ["am"], ["pm"])
        )
        return is_a_day and position > 0 and self.language.means(tokens[position - 1].key, "date_leads")

    def _misspelt_day(self, key: str) -> tuple[int, str] | None:
        found = process.extractOne(key, list(self._days), scorer=OSA.distance, score_cutoff=1)
        return (1, self._days[found[0]]) if found else None


def _entries(words: dict[str, Any]) -> Iterator[tuple[str, Meaning]]:
    for role, entry in sorted(words.items(), key=lambda item: isinstance(item[1], str)):
        for value, phrases in [(None, entry)] if isinstance(entry, str) else entry.items():
            for phrase in (each.strip() for each in phrases.split(",")):
                yield phrase, Meaning(role, phrase if role == "own_places" else value)
