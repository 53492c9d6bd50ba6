"""Splits a text into clauses, and works out which places, days and hours each one is about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from weather_agent.guardrail.figures import Figure, figures_in
from weather_agent.guardrail.lexicon import END, START, Lexicon
from weather_agent.guardrail.mentions import Mention, Setting, later, mentions_in

CONDITIONS = (
    "rain", "wet", "dry", "snow", "storm", "fog", "sunny", "cloudy", "frost",
    "windy", "gale", "calm", "warm", "cold", "thaw",
)  # fmt: skip
_BREAK = rf"[,;:()|]|\. | - |{START}<joiners>{END}"


class Scope(NamedTuple):
    """What something is about. An empty part stands for any."""

    places: frozenset[str] = frozenset()
    days: frozenset[date] = frozenset()
    hours: tuple[tuple[float, float], ...] = ()

    @classmethod
    def of(cls, mentions: Sequence[Mention]) -> "Scope":
        timed = [each for each in mentions if each.clock] or mentions
        return cls(
            frozenset(place for each in mentions for place in each.places),
            frozenset(day for each in mentions for day in each.days),
            tuple(each.hours for each in timed if each.hours),
        )

    def over(self, other: "Scope") -> "Scope":
        """Its own parts, and the other's where it has none. Hours go with their day."""
        hours = self.hours or (() if self.days and other.days else other.hours)
        return Scope(self.places or other.places, self.days or other.days, hours)

    def meets(self, other: "Scope") -> bool:
        if self.places and other.places and self.places.isdisjoint(other.places):
            return False
        return not (self.days and other.days and self._days_touched().isdisjoint(other._days_touched()))

    def _days_touched(self) -> frozenset[date]:
        is_overnight = self.hours and any(end > 24 for _, end in self.hours)
        return self.days | later(self.days, 1) if is_overnight else self.days


@dataclass
class Clause:
    text: str
    """Plain, with its places and times blanked out. It starts with the word that joins it on."""
    words: Lexicon
    mentions: list[Mention]
    figures: list[Figure]
    sentence: str
    start: int = 0
    is_supposed: bool = False
    """Whether it is asked, offered or made a condition, and so not said to be so."""
    scope: Scope = field(default_factory=Scope)
    alternative: Scope = field(default_factory=Scope)
    """What it could be about instead, where the sentence leaves that open."""
    before: Scope = field(default_factory=Scope)
    """What was last named before it."""
    recent: tuple[Scope, ...] = ()
    """What the sentence before was about, which "it" may refer to."""
    conditions: list[tuple[str, bool]] = field(default_factory=list)
    """Each condition that it names, and whether it is affirmed."""

    @cached_property
    def own(self) -> Scope:
        return Scope.of(self.mentions)

    @cached_property
    def scopes(self) -> list[Scope]:
        narrowed = [] if self.says("always") else [self.scope.over(each) for each in self.recent]
        return list(dict.fromkeys([self.scope, self.alternative, *narrowed]))

    @property
    def has_claim(self) -> bool:
        return bool(self.figures or self.conditions)

    def says(self, kind: str) -> bool:
        return self.words.has(kind, self.text)


def clauses_in(
    sentence: str, words: Lexicon, setting: Setting, context: Scope, heading: str = ""
) -> list[Clause]:
    """`sentence` is plain. `context` is what it is about unless it says otherwise."""
    clauses = unscoped_clauses_in(sentence, words, setting, heading)
    _assign_scopes(clauses, context)
    return clauses


def unscoped_clauses_in(sentence: str, words: Lexicon, setting: Setting, heading: str = "") -> list[Clause]:
    mentions, text = mentions_in(sentence, words, setting)
    figures = list(figures_in(text, words, heading))
    breaks = (each.start() for each in words.pattern(_BREAK).finditer(text))
    cuts = sorted(
        {0, len(text), *(at for at in breaks if not any(f.span[0] < at < f.span[1] for f in figures))}
    )
    supposing = words.find("supposing", text)
    clauses: list[Clause] = []
    for start, end in pairwise(cuts):
        own = [each for each in mentions if start <= each.start < end]
        clause = Clause(
            text[start:end], words, own, [f for f in figures if start <= f.span[0] < end], text, start
        )
        clause.is_supposed = _is_supposed(clause, supposing, clauses)
        clause.conditions = list(_conditions(clause, clauses[-1] if clauses else None))
        clauses.append(clause)
    return _with_lists_joined(clauses)


def _is_supposed(clause: Clause, first: re.Match[str] | None, earlier: list[Clause]) -> bool:
    if clause.sentence.rstrip().endswith("?") or (first and clause.says("supposing")):
        return True
    # What is said after "if you go, ..." or "I can't tell, but ..." is a statement again.
    is_resumed = re.match(
        r"[;:]|but |though |as |because |and (?:the|it) |, (?:it|there|expect|§|the) ?", clause.text
    )
    return bool(earlier and earlier[-1].is_supposed and not is_resumed)


def _conditions(clause: Clause, previous: Clause | None) -> Iterator[tuple[str, bool]]:
    words, text = clause.words, clause.text
    if not words.any_of(*CONDITIONS).search(text):
        return
    # The denial in "no rain, snow or ice" holds for the whole list.
    is_listed = text.startswith(",") and words.has("either", clause.sentence[clause.start :][:30])
    is_carried = bool(is_listed and previous and previous.conditions and not previous.conditions[-1][1])
    for name in CONDITIONS:
        for match in words.find_all(name, text)[:1]:
            before, after = text[: match.start()], text[match.end() :]
            if words.pattern(rf"[ -](?:\w+ )?(?:<gear>|<warning>){END}").match(after):
                continue
            is_zero = name in ("rain", "wet", "snow") and any(
                each.value == 0 and each.quantity in ("depth", "percent", "days") for each in clause.figures
            )
            is_denied = words.has("denial", before) or (name != "dry" and words.has("denial_after", after))
            yield name, not (is_denied or is_zero or (is_carried and len(before.split()) < 5))


def _with_lists_joined(clauses: list[Clause]) -> list[Clause]:
    """Makes one clause of "Tuesday and Wednesday are dry", and of "dry in Leeds, York and Hull"."""
    joined: list[Clause] = []
    for clause in clauses:
        if not re.search(r"[\w§]", clause.text):
            continue
        last = joined[-1] if joined else None
        is_listed = clause.words.pattern(r"(?:,|\(|<up_to>) ?(?:on |in |at )?§").match(clause.text)
        is_bare = not clause.has_claim and len(re.findall(r"\w+", clause.text)) <= 2
        if last and is_listed and last.text.rstrip().endswith("§") and (is_bare or not last.has_claim):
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


def _assign_scopes(clauses: list[Clause], context: Scope) -> None:
    """A clause is about what it names, or else what was last named, or else what is named next."""
    named, contrasts = Scope(), [at for at, each in enumerate(clauses) if each.says("contrast")]
    for position, clause in enumerate(clauses):
        own = clause.own
        # The day in "dry here, while Sunday is wet" is set against what came before, and so is not its day.
        ahead = clauses[position + 1 : next((at for at in contrasts if at > position), None)]
        upcoming = Scope()
        for each in (each for each in reversed(ahead) if each.mentions):
            upcoming = Scope(each.own.places, each.own.days).over(upcoming)
        earlier = named.over(context)
        if clause.says("wider"):
            named, context, upcoming = Scope(named.places if own.days else frozenset()), Scope(), Scope()
        clause.before, named = earlier, own.over(named)
        clause.scope = clause.alternative = named.over(context).over(upcoming)
        if _is_about_more(clause):
            clause.alternative = Scope(hours=clause.scope.hours)
        elif following := next((each for each in ahead if each.mentions), None):
            is_open = not following.has_claim or not (named.days or named.places)
            clause.alternative = own.over(following.own).over(clause.scope) if is_open else clause.scope
        if clause.text.startswith(("but", "while", "though", "whereas", "and the")) and not clause.mentions:
            clause.alternative = Scope()


def _is_about_more(clause: Clause) -> bool:
    """As in "rain lasting into Sunday" and "3 °C, warmer than Oslo"."""
    start = clause.start + len("as ") * clause.text.startswith("as ")
    leads = (
        clause.sentence[start : each.start][-20:] for each in clause.mentions if each.days or each.places
    )
    pattern = clause.words.pattern(rf"{START}<not_of> (?:\w+ )?$")
    return any(pattern.search(each) for each in leads) or "respectively" in clause.sentence
