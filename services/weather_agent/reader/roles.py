"""Gives each word its role: part of a time, a known phrase, a number, or none."""

import re
from collections.abc import Sequence

from weather_agent.reader.tokens import Token
from weather_agent.reader.vocabulary import Vocabulary
from weather_common.when import is_time_word, parse_when
from weather_common.when.words import LEFT_OUT

_LONGEST_TIME = 10
_NUMBER = re.compile(r"[-−]?\d+(\.\d+)?")
# These start or end a time phrase only in the grammar's plain form, where they are left out.
_LOOSE_ENDS = LEFT_OUT | {",", "."}


def assign_roles(text: str, tokens: list[Token], vocabulary: Vocabulary) -> None:
    position = 0
    while position < len(tokens):
        phrase_length, meaning = vocabulary.longest_at(tokens, position) or (0, None)
        time_length = _time_length(text, tokens, position)
        span = tokens[position : position + max(phrase_length, time_length, 1)]
        if time_length > phrase_length or (time_length and meaning and meaning.role == "plain"):
            span = span[:time_length]
            _mark(span, "time", text[span[0].start : span[-1].end])
        elif meaning:
            _mark(span, *meaning)
        elif _NUMBER.fullmatch(span[0].key):
            _mark(span, "number", span[0].key.replace("−", "-"))
        elif not span[0].role and not any(map(str.isalnum, span[0].key)):
            _mark(span, "comma" if span[0].key in ",;" else "stop", None)
        position += len(span)


def _mark(span: Sequence[Token], role: str, value: str | None) -> None:
    for token in span:
        token.role = role
    span[0].value = value


def _time_length(text: str, tokens: Sequence[Token], start: int) -> int:
    if tokens[start].key in _LOOSE_ENDS:
        return 0
    end = start
    while end < min(len(tokens), start + _LONGEST_TIME) and is_time_word(tokens[end].key):
        end += 1
    for last in range(end - 1, start - 1, -1):
        is_a_figure = tokens[last].key.isdigit() and _is_unit(tokens[last + 1 : last + 2])
        words = text[tokens[start].start : tokens[last].end]
        if tokens[last].key not in _LOOSE_ENDS and not is_a_figure and parse_when(words):
            return last - start + 1
    return 0


def _is_unit(following: Sequence[Token]) -> bool:
    """ "At 20 degrees" is not at 20:00."""
    return any(token.key.startswith(("°", "degree", "%")) for token in following)
