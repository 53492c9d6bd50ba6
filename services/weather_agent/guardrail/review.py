"""Judges a reply sentence by sentence. Each sentence is judged once, however often a stream repeats it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from durable_agent import Transcript
from weather_agent.guardrail.checks import faults_in
from weather_agent.guardrail.clauses import Clause
from weather_agent.guardrail.evidence import Evidence
from weather_agent.guardrail.forecasts import has_weather_words, is_a_forecast
from weather_agent.guardrail.lexicon import END, START, Lexicon, plain
from weather_agent.guardrail.mentions import Setting
from weather_agent.guardrail.passages import Sentence, sentences_in
from weather_agent.guardrail.scope import Scope
from weather_agent.guardrail.scoping import clauses_in
from weather_agent.guardrail.towns import Towns
from weather_agent.guardrail.unchecked_claims import has_figure, unread_beside_figures, unread_words
from weather_agent.guardrail.yes_or_no import is_turned_round, opening_answer

NOT_SET_UP = "no tool has set that up"
_QUOTED_EXAMPLE = re.compile(r'"[^"]*(?:\?|\b(?:me|my)\b[^"]*)"|“[^”]*(?:\?|\b(?:me|my)\b[^”]*)”')
_LIST_ITEM = re.compile(r"\s*(?:[-*•]|\d+[.)])\s")
_HEADING = re.compile(r"#.*|\*\*[^*]*\*\*:?|.{0,60}:\**")
_SPELT_OUT = (
    rf"{START}(?:<numbers>[ -](?:<degrees>|<percent>|<mm>|<cm>|<inches>|<kmh>|<mph>|<knots>|mm|cm|km/h|mph|°)"
    rf"|(?:<minus>|<force>) <numbers>|<vague_numbers>){END}(?! \(?-?\d|-[a-z])"
)


class Judgement(NamedTuple):
    sentence: Sentence
    faults: tuple[str, ...] = ()
    tells_weather: bool = False
    subjects: tuple[Scope, ...] = ()
    """The scopes that its clauses name."""
    clauses: Sequence[Clause] = ()
    """Its clauses, if the sentence must be supported by this question's weather results."""

    @property
    def names_day(self) -> bool:
        return any(each.days for each in self.subjects)

    @property
    def speaks_of_weather(self) -> bool:
        """A reply such as "Done." or "Have a good day." does not, and so needs no figure."""
        return self.tells_weather or any(each.mentions or each.says("stating") for each in self.clauses)


class Context(NamedTuple):
    """The context that earlier sentences give to the next one."""

    is_first: bool = True
    heading: Scope = Scope()
    scope: Scope = Scope()
    recent: tuple[Scope, ...] = ()
    columns: str = ""
    """The first row of the table that is being read."""
    is_in_list: bool = False

    def after(self, judged: Judgement) -> "Context":
        text, subjects = judged.sentence.text, judged.subjects
        places, days = {each.places for each in subjects if each.places}, {s.days for s in subjects if s.days}
        named = Scope(
            places.pop() if len(places) == 1 else frozenset() if places else self.scope.places,
            days.pop() if len(days) == 1 else frozenset() if days else self.scope.days,
        )
        columns = (self.columns or text) if text.startswith("|") else ""
        # What follows a table is about all of it, and not about its last row.
        recent = () if columns else subjects or self.recent
        if "\n" not in text:
            # Prose often moves to another day without saying so, so a day carries over only within a list
            # item.
            is_in_list = self.is_in_list or bool(_LIST_ITEM.match(text))
            scope = named if is_in_list else Scope(named.places, self.heading.days)
            return Context(False, self.heading, scope, recent, columns, is_in_list)
        heading = named if _HEADING.fullmatch(text.strip()) else Scope() if "\n\n" in text else self.heading
        return Context(False, heading, heading, recent, columns)


class Reviewer:
    """Reviews the replies of one turn, and caches each sentence's judgement."""

    def __init__(self, transcript: Transcript, evidence: Evidence, towns: Towns) -> None:
        self._transcript, self._evidence, self._towns = transcript, evidence, towns
        self._judged: dict[tuple[Sentence, Context, str], Judgement] = {}
        reads_only = {tool.name for tool in transcript.tools if tool.reads_only} - {"list_watches"}
        self._has_acted = any(run.has_result and run.call.name not in reads_only for run in transcript.runs)

    def review(self, reply: str, words: Lexicon) -> list[Judgement]:
        judgements, context = [], Context()
        for sentence in sentences_in(reply):
            trimmed = sentence._replace(text=sentence.text.strip())
            if (key := (trimmed, context, words.code)) not in self._judged:
                self._judged[key] = self._judge(trimmed, context, words)
            judged = self._judged[key]
            judgements.append(judged._replace(sentence=judged.sentence._replace(text=sentence.text)))
            context = context.after(judgements[-1])
        if not any(each.speaks_of_weather for each in judgements):
            return judgements
        has_figures = any(has_figure(each.clauses) for each in judgements)
        return [self._with_unread_words(each, has_figures) for each in judgements]

    def _with_unread_words(self, judged: Judgement, has_figures: bool) -> Judgement:
        """Adds a fault for words that no check covers.

        If the reply has figures, then headings, list items and sentences with no place or time are checked
        only in the clauses that have one.
        """
        if not judged.clauses or judged.faults:
            return judged
        text, faults = judged.sentence.text, []
        is_aside = not judged.subjects or _LIST_ITEM.match(text) or text.rstrip("* \n").endswith(":")
        if judged.speaks_of_weather and (unread := unread_beside_figures(judged.clauses, self._evidence)):
            faults.append(_cannot_check(unread, "say only what the figure is of, and where and when"))
        if not (has_figures and is_aside) and (
            unread := unread_words(judged.clauses, self._evidence, is_beside_figures=has_figures)
        ):
            faults.append(_cannot_check(unread, "put the figures that show it beside it"))
        return judged._replace(faults=tuple(faults))

    def _judge(self, sentence: Sentence, context: Context, words: Lexicon) -> Judgement:
        text = plain(_QUOTED_EXAMPLE.sub("", sentence.text))
        if not (clauses := self._read(sentence.text, text, context, words)):
            return Judgement(sentence)
        faults = list(faults_in(clauses, self._evidence))
        if words.may_have(text, "numbers", "vague_numbers") and words.pattern(_SPELT_OUT).search(text):
            faults.append("figures must be written in digits")
        is_weather = any(map(has_weather_words, clauses))
        if faults and not is_a_forecast(clauses, sentence.is_general, self._transcript, self._evidence):
            # General knowledge that the model did not mark is labelled all the same.
            is_general = is_weather and any(each.figures for each in clauses) and not self._has_other_results
            faults, sentence = [], sentence._replace(is_general=sentence.is_general or is_general)
        answer = opening_answer(text, words) if context.is_first else None
        if answer is not None and is_turned_round(answer, self._transcript, self._evidence):
            faults.append("its yes or no is the opposite of what the results show")
        is_promise = words.has("promise", text) and not words.has("offer", text)
        if is_promise and not self._has_acted and (is_weather or words.has("warning", text)):
            faults.append(NOT_SET_UP)
        is_told = (
            not sentence.is_general
            and is_weather
            and (
                not any(c.is_supposed for c in clauses)
                or any(has_weather_words(c) and not c.is_supposed for c in clauses)
            )
        )
        subjects = [each.own.over(each.scope) for each in clauses if each.mentions]
        subjects += [Scope.of([each]) for clause in clauses for each in clause.mentions if each.days]
        is_sourced = self._has_figures_to_give and not sentence.is_general and not text.startswith("|")
        # A language with no "plain" word list can only be checked for giving figures with a forecast.
        is_sourced &= (
            words.knows("plain") or is_told or any(each.own.days or each.figures for each in clauses)
        )
        faults, subjects = list(dict.fromkeys(faults)), list(dict.fromkeys(subjects))
        return Judgement(sentence, tuple(faults), is_told, tuple(subjects), clauses if is_sourced else ())

    @property
    def _has_figures_to_give(self) -> bool:
        evidence = self._evidence
        return bool(evidence.coverage and (evidence.typed or evidence.known)) and not self._has_acted

    @property
    def _has_other_results(self) -> bool:
        return not self._evidence.has_weather and any(run.has_result for run in self._transcript.runs)

    def _read(self, written: str, text: str, context: Context, words: Lexicon) -> list[Clause]:
        setting = self._with_other_towns(written, words)
        if text.startswith("|"):
            return list(_cells(text, plain(context.columns), words, setting, context.scope))
        clauses = clauses_in(text, words, setting, context.scope)
        for clause in clauses:
            clause.recent = context.recent
        return clauses

    def _with_other_towns(self, sentence: str, words: Lexicon) -> Setting:
        """Adds towns that no result covers to the setting, so that claims about them are unsupported."""
        setting = self._evidence.setting
        others = (plain(each) for each in self._towns.cities_in(sentence))
        unknown = {each: frozenset({each}) for each in others if each not in self._evidence.text}
        if words.code != "en":
            translated = self._towns.other_names(self._evidence.places, sentence)
            unknown |= {plain(name): frozenset({place.label}) for name, place in translated.items()}
        return replace(setting, places={**unknown, **setting.places}) if unknown else setting


def _cannot_check(unread: list[str], remedy: str) -> str:
    return f'"{" ".join(unread[:6])}" cannot be checked, so leave it out, or {remedy}'


def _cells(row: str, columns: str, words: Lexicon, setting: Setting, context: Scope) -> Iterator[Clause]:
    """A table cell takes its scope from its column heading and from the first cells of its row."""
    headings = columns.split("|")[1:]
    for cell, heading in zip(row.split("|")[1:], headings, strict=False):
        named = Scope.of([m for each in clauses_in(heading, words, setting, Scope()) for m in each.mentions])
        scope = Scope(
            named.places or context.places, named.days or context.days, named.hours or context.hours
        )
        clauses = clauses_in(cell.strip(), words, setting, scope, heading)
        if clauses and not any(each.has_claim for each in clauses):
            own = clauses[-1].own
            context = Scope(
                own.places or context.places, own.days or context.days, own.hours or context.hours
            )
        yield from clauses
