"""Splits a sentence into clauses, each with the places, times, figures and conditions that it names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from weather_agent.guardrail.blanking import mentions_in
from weather_agent.guardrail.figures import Figure, figures_in
from weather_agent.guardrail.lexicon import END, START, Lexicon
from weather_agent.guardrail.mentions import Mention, Setting
from weather_agent.guardrail.scope import Scope

PRECIPITATION = ("rain", "wet", "snow")
CONDITIONS = (
    "rain", "wet", "dry", "snow", "storm", "fog", "sunny", "cloudy", "frost",
    "windy", "gale", "calm", "warm", "cold", "thaw", "ice", "partly_cloudy",
    "hot", "bitter", "still",
)  # fmt: skip
_BREAK = rf"[,;:()|]|\. | - |{START}<joiners>{END}"
_ANY = Scope()
# Skips years and numbers that are part of a name, as in "PM2.5", "10k" and "SPF 30".
_NUMBER = re.compile(r"(?<![\w.,/])(?<!spf )(?<!pm )(?!(?:19|20)\d\d\b)-?\d+(?:[.,]\d+)?(?![\d/]|k\b|[.)]$)")
_HAS_WORDS = re.compile(r"[\w§]")


@dataclass
class Clause:
    text: str
    """Normalised by `plain`, with places and times replaced by "§". It includes its leading conjunction."""
    words: Lexicon
    mentions: list[Mention]
    figures: list[Figure]
    sentence: str
    start: int = 0
    is_supposed: bool = False
    """Whether it is a question, an offer or a hypothetical instead of a statement of fact."""
    scope: Scope = _ANY
    alternative: Scope = _ANY
    """Another scope that it could have, if the sentence is ambiguous."""
    before: Scope = _ANY
    """The scope most recently named before it."""
    recent: tuple[Scope, ...] = ()
    """The scopes of the previous sentence, which "it" may refer to."""
    conditions: list[tuple[str, bool]] = field(default_factory=list)
    """Each condition that it names, and whether it is affirmed."""
    continues: "Clause | None" = None
    """The earlier clause whose subject it shares, if it names only a time."""
    elsewhere: list[tuple[str, bool]] = field(default_factory=list)
    """The conditions of the days that it does not name, as in "every day but Friday is wet"."""
    follows_advice: bool = False
    follows_hours: bool = False
    """Whether the previous clause gives its hours, as in "In the morning, it rains"."""

    earlier: Sequence["Clause"] = field(default=(), repr=False, compare=False)
    """The clauses before it in its sentence."""
    sentence_figures: Sequence[Figure] = ()
    sentence_mentions: Sequence[Mention] = ()

    own: Scope = field(init=False)
    """The scope that the clause names explicitly."""
    kinds: frozenset[str] = field(init=False)

    def __post_init__(self) -> None:
        self.own = Scope.of(self.mentions) if self.mentions else _ANY
        self.kinds = self.words.kinds_in(self.text)

    @cached_property
    def scopes(self) -> list[Scope]:
        narrowed = (
            [] if not self.recent or self.says("always") else [self.scope.over(each) for each in self.recent]
        )
        if not self.own.days and self.words.has("referring", self.sentence[: self.start + len(self.text)]):
            # "It" and "both" stand for what was named before, whatever day the sentence goes on to name.
            earlier = [self.before] if self.before.days else self.recent
            narrowed += [self.own.over(each) for each in earlier if each.days]
        return list(dict.fromkeys([self.scope, self.alternative, *narrowed]))

    @cached_property
    def numbers(self) -> list[tuple[float, str]]:
        """Each number that is not a measurement, date or time, with the text after it."""
        return [
            (float(each[0].replace(",", ".")), self.text[each.end() :])
            for each in _NUMBER.finditer(self.text)
            if not any(f.span[0] < self.start + each.end() <= f.span[1] for f in self.figures)
        ]

    @property
    def has_claim(self) -> bool:
        return bool(self.figures or self.conditions)

    @property
    def has_hours(self) -> bool:
        return bool(self.own.hours) or self.follows_hours

    @property
    def is_advice(self) -> bool:
        return self.follows_advice or self.says("advice")

    def says(self, *kinds: str) -> bool:
        """Whether it has a word of any of these kinds."""
        return not self.kinds.isdisjoint(kinds) and self.words.any_of(*kinds).search(self.text) is not None


def unscoped_clauses_in(sentence: str, words: Lexicon, setting: Setting, heading: str = "") -> list[Clause]:
    mentions, text = mentions_in(sentence, words, setting)
    figures = list(figures_in(text, words, heading, [each.start for each in mentions if each.days]))
    breaks = (each.start() for each in words.pattern(_BREAK).finditer(text))
    inside = {at for each in figures for at in range(each.span[0] + 1, each.span[1])}
    cuts = sorted({0, len(text), *breaks} - inside)
    supposing = words.find("supposing", text) or words.find("whatever", text)
    clauses: list[Clause] = []
    is_asked = text.rstrip().endswith("?")
    for start, end in pairwise(cuts):
        own = [each for each in mentions if start <= each.start < end]
        clause = Clause(
            text[start:end], words, own, [f for f in figures if start <= f.span[0] < end], text, start
        )
        clause.sentence_figures, clause.sentence_mentions = figures, mentions
        clause.is_supposed = is_asked or (supposing is not None and _is_supposed(clause, clauses))
        if not clause.kinds.isdisjoint(CONDITIONS):
            clause.conditions = list(_conditions(clause, clauses[-1] if clauses else None))
        clauses.append(clause)
    return _with_lists_joined(clauses)


def _is_supposed(clause: Clause, earlier: list[Clause]) -> bool:
    if clause.says("supposing") or (clause.says("whatever") and not clause.says("denial")):
        return True
    # What is said after "if you go, ..." or "I can't tell, but ..." is a statement again.
    resuming = r"[;:]|but |though |as |because |and (?:the|it) |, (?:it|there|expect|§|the) ?"
    return bool(earlier and earlier[-1].is_supposed and not re.match(resuming, clause.text))


def _conditions(clause: Clause, previous: Clause | None) -> Iterator[tuple[str, bool]]:
    words, text = clause.words, clause.text
    # The denial in "no rain, snow or ice" holds for the whole list.
    follows_denial = bool(previous and previous.conditions and not previous.conditions[-1][1])
    is_carried = (
        follows_denial and text[0] == "," and words.has("either", clause.sentence[clause.start :][:30])
    )
    for name in filter(clause.kinds.__contains__, CONDITIONS):
        if match := words.any_of(name).search(text):
            before, after = text[: match.start()], text[match.end() :]
            if name != "ice" and words.pattern(rf"[ -](?:\w+ )?(?:<gear>|<warning>){END}").match(after):
                continue
            if words.pattern(rf"{START}<not_as> $").search(before):
                continue
            is_zero = name in PRECIPITATION and any(
                each.value == 0 and each.quantity in ("depth", "percent", "days") for each in clause.figures
            )
            is_denied = clause.says("denial", "denial_after") and (
                words.has("denial", before) or (name != "dry" and words.has("denial_after", after))
            )
            yield name, not (is_denied or is_zero or (is_carried and len(before.split()) < 5))


def _with_lists_joined(clauses: list[Clause]) -> list[Clause]:
    """Makes one clause of "Tuesday and Wednesday are dry", and of "dry in Leeds, York and Hull"."""
    joined: list[Clause] = []
    for clause in clauses:
        if not _HAS_WORDS.search(clause.text):
            continue
        last = joined[-1] if joined else None
        if last and _goes_on_with_list(last, clause):
            joined[-1] = replace(
                last,
                text=last.text + clause.text,
                mentions=last.mentions + clause.mentions,
                figures=last.figures + clause.figures,
                conditions=last.conditions + clause.conditions,
                is_supposed=last.is_supposed or clause.is_supposed,
            )
        else:
            joined.append(clause)
    return joined


def _goes_on_with_list(last: Clause, clause: Clause) -> bool:
    if not clause.mentions or not last.text.rstrip().endswith("§"):
        return False
    if clause.words.pattern("<compared_with> §+").fullmatch(last.text):
        return False  # As in "Unlike Friday, Sunday is dry".
    is_listed = clause.words.pattern(r"(?:,|\(|<up_to>) ?(?:on |in |at )?§").match(clause.text)
    is_bare = not clause.has_claim and len(re.findall(r"\w+", clause.text)) <= 2
    return bool(is_listed) and (is_bare or not last.has_claim)
