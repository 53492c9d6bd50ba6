"""A language's phrases, ready to be looked up."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from rapidfuzz import process
from rapidfuzz.distance import OSA

from weather_agent.reader.tokens import Token, tokenize
from weather_common.languages import Language
from weather_common.when import is_time_word

Value = TypeVar("Value")

_SHORTEST_MISSPELT = 8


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
        self._long_words = {
            word: meaning
            for word, meaning in _entries(language.words)
            if len(word) >= _SHORTEST_MISSPELT
            and meaning.role in ("weather", "forecast", "measures", "checks", "units")
        }
        self.preferences = [re.compile(each, re.IGNORECASE) for each in language.patterns["preferences"]]
        self.orders = [
            (kind, re.compile(each, re.IGNORECASE)) for kind, own in language.orders.items() for each in own
        ]
        self.briefing_words = {
            name: re.compile(each, re.IGNORECASE) for name, each in language.briefing_words.items()
        }
        self.courtesies = re.compile("|".join(language.patterns["courtesies"]), re.IGNORECASE)
        self.unwatchable = re.compile("|".join(language.patterns["unwatchable"]), re.IGNORECASE)
        pairs = (each.split(" => ") for each in language.patterns["rewordings"])
        self.rewordings = [(re.compile(wording, re.IGNORECASE), plainly) for wording, plainly in pairs]
        translations = language.time_words.items()
        self._in_english = Phrases(
            (phrase, english) for english, own in translations for phrase in own.split(",")
        )

    def misspelt(self, token: Token) -> Meaning | None:
        """For a long word that is one slip from a weather word, or two if it is very long."""
        if len(token.key) < _SHORTEST_MISSPELT or not token.text.islower():
            return None
        slips = 1 + (len(token.key) > 10)
        found = process.extractOne(token.key, list(self._long_words), scorer=OSA.distance, score_cutoff=slips)
        return self._long_words[found[0]] if found else None

    def time_words_at(self, tokens: Sequence[Token], start: int) -> Iterator[tuple[int, str]]:
        """The run of words from here that can be part of a time: where each ends, and its English."""
        position = start
        while position < len(tokens):
            key = tokens[position].key
            is_english = is_time_word(key) and (not self.language.time_words or not key[0].isalpha())
            if not (found := self._in_english.longest_at(tokens, position) or (is_english and (1, key))):
                return
            position += found[0]
            yield position, found[1]


def _entries(words: dict[str, Any]) -> Iterator[tuple[str, Meaning]]:
    for role, entry in sorted(words.items(), key=lambda item: isinstance(item[1], str)):
        for value, phrases in [(None, entry)] if isinstance(entry, str) else entry.items():
            for phrase in (each.strip() for each in phrases.split(",")):
                yield phrase, Meaning(role, phrase if role == "own_places" else value)
