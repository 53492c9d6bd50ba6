"""Finds weather claims that no other check can verify.

The other checks look for known kinds of claim. These use an allowlist instead: a forecast may use only words
that are neutral or whose meaning is checked, and may not mention a subject that no result covers.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from weather_agent.guardrail.clauses import CONDITIONS, Clause
from weather_agent.guardrail.comparison_claims import COMPARING_WORDS
from weather_agent.guardrail.directions import directions_in
from weather_agent.guardrail.evidence import Evidence
from weather_agent.guardrail.lexicon import Lexicon, words_of
from weather_agent.guardrail.relations import RELATING_WORDS

# The checks for these words are so tolerant that the words are allowed only in a reply with figures.
_VAGUE = ("windy", "calm", "warm", "cold", "hot", "bitter", "heavy", "light", *COMPARING_WORDS)
_EXACT = (*(each for each in CONDITIONS if each not in _VAGUE), "warning", "denial", "yes", "no", "plain")
_BESIDE_FIGURES = (*_VAGUE, "everyday", "partly", "mostly", "possible", "wider", "hazard", "in_force")
_CHECKED_APART = (
    "starting",
    "stopping",
    "lasting",
    "feeling",
    "wind_before",
    "about",
    "ratio",
    "band_slight",
)
_IN_RIDERS = (*_BESIDE_FIGURES, *RELATING_WORDS, *_CHECKED_APART, "glossing")
# Other checks read these words when they stand beside a figure.
_OF_FIGURES = (
    "degrees", "celsius", "fahrenheit", "kmh", "mph", "ms", "knots", "percent", "mm", "cm", "inches", "km",
    "miles", "metres", "feet", "hours", "days", "force", "minus", "below_zero", "zero", "numbers", "equals",
    "seconds", "minutes", "micrograms", "grains", "degree_days", "runs", "other_units", "ordinal",
    "high", "low", "feels_like", "gusts", "wind", "uv", "air_quality", "evaporation", "snow_line",
    "under", "over", "reaching", "total", "average", "limit", "to_high", "to_low", "highest", "lowest",
    "peak", "swing", "swing_of", "daily", "each_one", "all_day", "brief", "in_a_row", "normal", "normally",
    "the_norm", "record", "sea", "soil", "lying_snow", "go", "no_go", "found_time", "defining", "second",
    "sunrise", "sunset", "moonrise", "moonset", "full_moon", "new_moon", "rises", "sets", "gets_light",
    "gets_dark", "tide_rising", "tide_falling", "wind_before", "agency", "slight_chance",
    "band_low", "band_moderate", "band_extreme", "band_good", "band_sensitive", "band_poor", "band_smooth",
    "band_waxing", "band_waning", "band_crescent", "band_gibbous", "band_full", "band_minor", "band_severe",
)  # fmt: skip
_WITH_FIGURES = (*_IN_RIDERS, *_OF_FIGURES, "neutral_phrases")
# Maps each word kind to the typed field that also covers it, if there is one.
_SUBJECTS = {
    "normal": "normal",
    "record": "",
    "sea": "",
    "waves": "",
    "soil": "",
    "moisture": "",
    "dew_point": "",
    "lying_snow": "",
    "pollen": "",
    "air_quality": "",
    "pressure": "pressure_hpa",
    "feels_like": "feels_like",
}
# These are checked only with a figure: "the soil will dry slowly" is advice, not a measurement.
_ALSO_EVERYDAY = ("sea", "soil", "lying_snow", "feels_like")


def has_figure(clauses: Sequence[Clause]) -> bool:
    return any(
        clause.figures or clause.numbers or any(each.clock for each in clause.mentions) for clause in clauses
    )


def unread_words(clauses: Sequence[Clause], evidence: Evidence, *, is_beside_figures: bool) -> list[str]:
    """The words of a sentence that could carry a claim which nothing has checked."""
    words = clauses[0].words
    if words.has("disclaiming", clauses[0].sentence):
        return []
    if has_figure(clauses):
        unread = [each for text in _riders(clauses) for each in _other_words(text, words, _IN_RIDERS)]
    elif is_beside_figures:
        unread = [each for text in _forecasts(clauses) for each in _other_words(text, words, _BESIDE_FIGURES)]
    else:
        has_conditions = any(each.conditions for each in clauses)
        stated = takewhile(lambda each: each.is_supposed or not (has_conditions and each.is_advice), clauses)
        texts = [each.text for each in stated if not each.is_supposed]
        if vague := [match[0] for text in texts for match in words.any_of(*_VAGUE).finditer(text)]:
            return list(dict.fromkeys(vague))
        # "Saturday is the day for it" uses only allowed words, but recommends a day with no checkable claim.
        choices = [
            each for each in clauses if each.text in texts and each.own.days and each.says("describing")
        ]
        if choices and not any(_has_checked_claim(each) or any(directions_in(each)) for each in clauses):
            return words_of(choices[0].text)
        unread = [each for text in texts for each in _other_words(text, words, ())]
    return _not_given(unread, words, evidence)


def unread_beside_figures(clauses: Sequence[Clause], evidence: Evidence) -> list[str]:
    """The words that could put a true figure in a false light, as in "tops the week at 31 °C"."""
    words, sentence = clauses[0].words, clauses[0].sentence
    if not words.knows("neutral") or words.has("disclaiming", sentence):
        return []
    if words.has("usually", sentence) and not clauses[0].sentence_mentions:
        return []  # It is general knowledge that the model did not mark.
    unread: list[str] = []
    for clause in takewhile(lambda each: not each.is_advice, clauses):
        if has_figure([clause]) and not clause.is_supposed:
            found = _other_words(_around_figures(clause), words, _WITH_FIGURES)
            written = {word for each in clause.figures for word in words_of(each.written)}
            unread += [each for each in found if each not in written and not words.lists("neutral", each)]
    return _not_given(unread, words, evidence)


def _around_figures(clause: Clause) -> str:
    """The clause without a closing phrase about what the weather is good for."""
    last = max((at for at, letter in enumerate(clause.text) if letter.isdigit() or letter == "§"), default=0)
    purpose = clause.words.any_of("purpose").search(clause.text, last)
    return clause.text[: purpose.start() if purpose else None]


def _not_given(unread: list[str], words: Lexicon, evidence: Evidence) -> list[str]:
    """Leaves out the words of the question and the results, except those that state a relation."""
    return [
        each
        for each in dict.fromkeys(unread)
        if each not in evidence.vocabulary or words.has("unchecked_relation", each)
    ]


def _riders(clauses: Sequence[Clause]) -> Iterator[str]:
    """Yields the clauses that describe the weather with no figure, in a sentence that has one elsewhere."""
    if not clauses[0].words.knows("everyday"):
        return
    for clause in takewhile(lambda each: not each.is_advice, clauses):
        if clause.is_supposed or has_figure([clause]) or clause.text.startswith("("):
            continue
        if clause.mentions or clause.conditions or clause.says("describing", "topic", "each", "it"):
            purpose = clause.words.find("purpose", clause.text)
            yield clause.text[: purpose.start() if purpose else None]


def _forecasts(clauses: Sequence[Clause]) -> Iterator[str]:
    """Yields the descriptions of a day or a place, without any phrase about what the weather is good for."""
    if any(map(_has_checked_claim, clauses)):
        return
    for clause in takewhile(lambda each: not each.is_advice, clauses):
        if not clause.is_supposed and clause.says("describing") and not clause.text.startswith("("):
            purpose = clause.words.find("purpose", clause.text)
            yield clause.text[: purpose.start() if purpose else None]


def _other_words(text: str, words: Lexicon, allowed: Sequence[str]) -> list[str]:
    letters = list(text)
    for kind in (*_EXACT, *allowed):
        for match in words.find_all(kind, text):
            letters[match.start() : match.end()] = " " * len(match[0])
    return words_of("".join(letters))


def _has_checked_claim(clause: Clause) -> bool:
    is_worded = clause.says(*COMPARING_WORDS, "warning", "uv", "air_quality", "pollen", "timed")
    return bool(clause.conditions) or is_worded


def uncovered_subjects(clause: Clause, evidence: Evidence) -> Iterator[str]:
    if not clause.says(*_SUBJECTS) or not evidence.has_weather:
        return
    if clause.words.has("disclaiming", clause.sentence) or (not clause.figures and clause.is_advice):
        return
    for kind, field in _SUBJECTS.items():
        readings = [each for each in clause.figures if kind != "sea" or each.quantity == "temperature"]
        if kind in _ALSO_EVERYDAY and not any(each.measure in (kind, "", "snow") for each in readings):
            continue
        if (match := clause.words.find(kind, clause.text)) and not evidence.tells_of(kind, field):
            yield f'no result says anything of "{match[0]}"'
