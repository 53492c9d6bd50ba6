"""A language's phrases, ready to be looked up."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from weather_agent.reader.tokens import Token, tokenize
from weather_common.languages import Language


class Meaning(NamedTuple):
    role: str
    value: str | None


class Vocabulary:
    def __init__(self, language: Language) -> None:
        self.language = language
        self._phrases: dict[tuple[str, ...], Meaning] = {}
        for phrase, meaning in _entries(language.words):
            # Where a phrase is listed twice, the first listing holds.
            self._phrases.setdefault(tuple(token.key for token in tokenize(phrase)), meaning)
        self._longest = max(map(len, self._phrases))

    def longest_at(self, tokens: Sequence[Token], start: int) -> tuple[int, Meaning] | None:
        """How many tokens the longest phrase from here takes, and what it means."""
        keys = tuple(token.key for token in tokens[start : start + self._longest])
        for length in range(len(keys), 0, -1):
            if meaning := self._phrases.get(keys[:length]):
                return length, meaning
        return None


def _entries(words: dict[str, Any]) -> Iterator[tuple[str, Meaning]]:
    # Tables hold the words that carry a value, and win against the plain lists.
    for role, entry in sorted(words.items(), key=lambda item: isinstance(item[1], str)):
        for value, phrases in [(None, entry)] if isinstance(entry, str) else entry.items():
            yield from ((phrase.strip(), Meaning(role, value)) for phrase in phrases.split(","))
