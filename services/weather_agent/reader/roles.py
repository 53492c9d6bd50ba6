"""Gives each word its role: part of a time, a known phrase, a number, or none."""

import re
from collections.abc import Sequence
from itertools import islice

from weather_agent.reader.tokens import Token, tokenize
from weather_agent.reader.vocabulary import Vocabulary
from weather_common.when import parse_when
from weather_common.when.words import LEFT_OUT, plain

_LONGEST_TIME = 10
_NUMBER = re.compile(r"[-−]?\d+(\.\d+)?")
# The grammar of time ignores these, so they must not be taken for the start or the end of a phrase.
_LOOSE_ENDS = LEFT_OUT | {",", "."}


def with_roles(text: str, vocabulary: Vocabulary) -> list[Token]:
    tokens, position = tokenize(text), 0
    while position < len(tokens):
        phrase_length, meaning = vocabulary.phrases.longest_at(tokens, position) or (0, None)
        time_length, time_words = _time_at(tokens, position, vocabulary)
        span = tokens[position : position + max(phrase_length, time_length, 1)]
        if time_length > phrase_length:
            mark(span, "time", time_words)
        elif meaning := meaning or vocabulary.misspelt(span[0]):
            mark(span, *meaning)
        elif _NUMBER.fullmatch(span[0].key):
            mark(span, "number", span[0].key.replace("−", "-"))
        elif plain(span[0].key).isdigit() and (
            _is_unit(tokens, position + 1, vocabulary) or tokens[position - 1].role in ("minus", "limits")
        ):  # "ten degrees", "below ten"
            mark(span, "number", plain(span[0].key))
        elif not span[0].role and not any(map(str.isalnum, span[0].key)):
            mark(span, "comma" if span[0].key in ",;" else "stop", None)
        position += len(span)
    return tokens


def mark(span: Sequence[Token], role: str, value: str | None) -> None:
    """The first token carries the value."""
    for token in span:
        token.role, token.value = role, None
    span[0].value = value


def _time_at(tokens: Sequence[Token], start: int, vocabulary: Vocabulary) -> tuple[int, str]:
    following = vocabulary.time_words_at(tokens, start)
    if not (first := next(following, None)) or first[1] in _LOOSE_ENDS:
        return 0, ""
    run = [first, *islice(following, _LONGEST_TIME - 1)]
    for count in range(len(run), 0, -1):
        end, last = run[count - 1]
        words = " ".join(word for _, word in run[:count])
        # "At 20 degrees" is not at 20:00.
        is_a_figure = last.isdigit() and _is_unit(tokens, end, vocabulary)
        if last not in _LOOSE_ENDS and not is_a_figure and parse_when(words):
            return end - start, words
    return 0, ""


def _is_unit(tokens: Sequence[Token], position: int, vocabulary: Vocabulary) -> bool:
    phrase = vocabulary.phrases.longest_at(tokens, position)
    return phrase is not None and phrase[1].role in ("units", "measures")
