"""Finds the time phrases in a message, by trying runs of words on the time grammar."""

import re
from collections.abc import Iterator

from weather_agent.reader.spans import Span
from weather_agent.reader.words import Words
from weather_language.when import is_time_word, parse_when
from weather_language.when.parts import days_and_hours, is_a_moment, part_of_day, weekdays_in
from weather_language.when.words import LEFT_OUT, plain

_LONGEST_PHRASE = 14
_COST_OF_A_WORD = 2
# "3 hours" is a duration, not a time. The rules in grammar.toml decide what it applies to.
_LENGTH = re.compile(r"\d+ (hour|day|night|week|month)")
_DANGLING = frozenset({*LEFT_OUT, "and", "or", "to", "at", "in", "from", "a", "an", "about", ",", "-", ""})
_FIGURES = re.compile(r"\b(?:between|from) (\d\d?) (?:and|to) (\d\d?)\b(?!:)")
_SPELL = re.compile(r"next \w+ (hour|day)$")  # "the next 4 day dry spell"
_AWAY = re.compile(r"in \d+ (hour|day)")


def time_at(words: Words, start: int, beyond: int) -> tuple[int, Span] | None:
    """The longest time phrase from here, and where it ends, if that is past `beyond`."""
    for end, phrase in reversed(list(_runs(words, start))):
        if end <= beyond or phrase.rpartition(" ")[2] in _DANGLING or _ends_in_a_figure(words, end):
            continue
        words.budget.spend(_COST_OF_A_WORD * (end - start))
        for pattern, replacement in words.lexicon.time_rewrites:
            phrase = pattern.sub(replacement, phrase)
        # "Second best" names no date, though "the second" does.
        is_a_rank = phrase.isalpha() and plain(phrase)[0].isdigit()
        after = end + ("of" in words.keys[end : end + 1])
        is_a_spell = _SPELL.search(plain(phrase)) and words.kinds[after] in ("window", "check")
        if plain(phrase) == "day" and phrase.endswith("s"):  # "on days when"
            continue
        if not (is_a_rank or is_a_spell) and not _LENGTH.fullmatch(plain(phrase)) and parse_when(phrase):
            return end, _as_span(phrase, words.written(start, end), start)
    return None


def _runs(words: Words, start: int) -> Iterator[tuple[int, str]]:
    """Each run of words from here that could be part of a time: where it ends, and its English."""
    position, phrase = start, ""
    while position < min(len(words), start + _LONGEST_PHRASE) and (found := _word_at(words, position)):
        gap = words.gap_before(position) if phrase else ""
        is_joined = gap == "" or (gap == "-" and words.lexicon.is_time_grammars_own)
        position, phrase = found[0], phrase + (gap if is_joined else " ") + found[1]
        yield position, phrase


def _word_at(words: Words, position: int) -> tuple[int, str] | None:
    key, shape = words.keys[position], words.tokens[position].shape
    if found := words.lexicon.time_words.longest_at(words.keys, position):
        return found
    # A comma is part of a date in "May 3, 2024", but otherwise separates two times.
    is_in_a_date = key == "," and re.fullmatch(r"\d{4}", "".join(words.keys[position + 1 :][:1]))
    is_notation = (shape == "number" and key[0] != "-") or key == "-" or is_in_a_date
    # "All day" means throughout and "on Mondays" repeats. A time phrase would lose those meanings.
    says_more = words.kinds[position] in ("all", "weekdays")
    is_english = words.lexicon.is_time_grammars_own and shape == "word" and not says_more
    return (position + 1, key) if is_notation or (is_english and is_time_word(key)) else None


def _ends_in_a_figure(words: Words, end: int) -> bool:
    """Whether the phrase ends in a number that has a unit after it, as "at 10" does in "at 10 mph"."""
    following = words.lexicon.phrases.longest_at(words.keys, end)
    has_unit = following and following[1][0][0] in ("unit", "degrees", "length", "size")
    return words.kinds[end - 1] == "number" and bool(has_unit)


def _as_span(words: str, written: str, position: int) -> Span:
    days, hours = days_and_hours(words)
    marks = {
        "figures": (ends := _FIGURES.search(plain(words))) and int(ends[1]) < int(ends[2]),
        "at_a_time": any(map(is_a_moment, hours)),
        "bounded": days and not weekdays_in(days) and plain(days) not in ("today", "tomorrow"),
        "plural": (not days or len(weekdays_in(days)) == 1)
        and any(map(part_of_day, hours))
        and written.endswith("s"),
        "definite": re.match(r"(on )?the \w+day", words),
        "any_one": days and re.match(r"(morning|afternoon|evening|night) ", words),
        "stretch": re.search(r"next \d", plain(words)),
        "roughly": re.match(r"(around|about) \d+\b(?!:| ?[ap]m)", words),
        "away": _AWAY.fullmatch(plain(words)),
    }
    features = {name: "" for name, is_so in marks.items() if is_so}
    return Span.of("time" if days else "clock", words, written, position, **features)
