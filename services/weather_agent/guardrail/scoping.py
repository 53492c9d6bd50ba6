"""Works out what each clause of a sentence is about, where the clause itself leaves that unsaid."""

import re
from itertools import pairwise

from weather_agent.guardrail.clauses import Clause, unscoped_clauses_in
from weather_agent.guardrail.lexicon import START, Lexicon
from weather_agent.guardrail.mentions import Setting
from weather_agent.guardrail.scope import Scope
from weather_agent.guardrail.times import wetness

_TURNS = ("but", "while", "though", "whereas", "and the")


def clauses_in(
    sentence: str, words: Lexicon, setting: Setting, context: Scope, heading: str = ""
) -> list[Clause]:
    """`sentence` must be normalised by `plain`. `context` is the scope for clauses that name none."""
    clauses = unscoped_clauses_in(sentence, words, setting, heading)
    # What is in brackets, as in "rain (90%) after 7 pm", does not change the subject.
    for previous, clause in pairwise(each for each in clauses if each.conditions or each.text[0] != "("):
        _carry_subject(previous, clause, is_last=clause is clauses[-1])
    for position, clause in enumerate(clauses):
        clause.earlier = clauses[:position]
    _assign_scopes(clauses, context)
    return clauses


def _carry_subject(previous: Clause, clause: Clause, *, is_last: bool) -> None:
    """In "rain on Thursday, mostly in the afternoon", the second clause is about rain too."""
    clause.follows_advice = clause.text.startswith(("and ", "or ")) and previous.is_advice
    clause.follows_hours = previous.has_hours and not previous.has_claim and not previous.continues
    subject = previous.continues or previous
    if _is_exception(previous, clause):
        clause.elsewhere = previous.conditions or clause.conditions
        clause.conditions = [(name, not is_so) for name, is_so in clause.elsewhere]
        previous.conditions = []
        return
    if not clause.mentions or clause.conditions or not _has_no_subject(clause):
        return
    if clause.figures:
        _carry_measure(previous, clause)
    elif is_last or clause.says("chiefly", "starting", "stopping", "lasting", "peak"):
        clause.continues = subject
        is_contrast = clause.text.startswith("but") and not clause.says("solely", "chiefly")
        if not clause.says("stopping") and not subject.is_supposed and not is_contrast:
            clause.conditions = [each for each in subject.conditions[-1:] if each[1]]
            if not clause.conditions and clause.own.days and wetness(subject):
                clause.conditions = [("wet", True)]  # As in "20 mm, most of it on Tuesday".


def _is_exception(previous: Clause, clause: Clause) -> bool:
    """Matches "every day but Friday is wet" and "rain every day but Friday", and no fuller second clause."""
    words = clause.words
    if not clause.own.days or clause.own.hours or not previous.says("every_day"):
        return False
    if previous.figures or previous.says("denial", "mostly", "possible"):
        return False
    if previous.conditions:
        return bool(words.pattern(r"<but_for> §+(?: and §+)?\W*").fullmatch(clause.text))
    is_subject = words.pattern("<every_day> $").search(previous.text)
    return bool(is_subject and words.pattern("<but_for> §").match(clause.text))


def _has_no_subject(clause: Clause) -> bool:
    kinds = ("filler", "about", "chiefly", "starting", "stopping", "lasting", "peak", "since", "until", "by")
    text = clause.text
    for each in clause.figures:
        text = text.replace(each.written, " ")
    return not re.search(r"[^\W\d]", clause.words.any_of(*kinds).sub("", text))


def _carry_measure(previous: Clause, clause: Clause) -> None:
    """In "highs of 8 °C on Saturday and 5 °C on Sunday", the second figure is a high too."""
    if len(previous.figures) == len(clause.figures) == 1 and previous.mentions and not clause.own.hours:
        earlier, figure = previous.figures[0], clause.figures[0]
        is_alone = earlier.measure != "gusts" or not clause.words.has("wind", clause.sentence)
        if earlier.quantity == figure.quantity != "depth" and not figure.measure and is_alone:
            clause.figures = [figure._replace(measure=earlier.measure)]


def _assign_scopes(clauses: list[Clause], context: Scope) -> None:
    """A clause is about what it names, or else what was last named, or else what is named next."""
    if not any(each.mentions or each.says("wider") or each.text.startswith(_TURNS) for each in clauses):
        for clause in clauses:
            clause.scope = clause.alternative = clause.before = context
        return
    named, contrasts = Scope(), [at for at, each in enumerate(clauses) if each.says("contrast")]
    for position, clause in enumerate(clauses):
        own = clause.own
        # In "dry here, while Sunday is wet", Sunday is a contrast and does not apply to the first clause.
        ahead = clauses[position + 1 : next((at for at in contrasts if at > position), None)]
        upcoming = Scope()
        for each in (each for each in reversed(ahead) if each.mentions):
            upcoming = Scope(each.own.places, each.own.days).over(upcoming)
        earlier, subject = named.over(context), (named, context)
        if clause.says("wider") and not _stays_with_subject(clause, named):
            named, context, upcoming = Scope(named.places if own.days else frozenset()), Scope(), Scope()
        clause.before, named = earlier, own.over(named)
        clause.scope = named.over(context).over(upcoming)
        clause.alternative = _alternative(clause, ahead, clauses, is_unnamed=not (named.days or named.places))
        if clause.says("against") and ahead and ahead[0].says("it"):
            # In "Rome reaches 16 °C against 11 °C in Oslo, and it stays dry", "it" is Rome.
            named, context = subject


def _stays_with_subject(clause: Clause, named: Scope) -> bool:
    """In "28 °C on Friday, but rain later", the rain is Friday's."""
    if not (named.days or named.places) or clause.own.days or clause.figures:
        return False
    if clause.says("possible", "elsewhen"):
        return False
    is_affirmed = any(is_so and name != "dry" for name, is_so in clause.conditions)
    return (is_affirmed or clause.says("all_day")) and not clause.words.has(
        "wider", clause.words.any_of("afterwards").sub("", clause.text)
    )


def _alternative(clause: Clause, ahead: list[Clause], clauses: list[Clause], *, is_unnamed: bool) -> Scope:
    """What the clause could be about instead of its scope."""
    if (
        not clause.mentions
        and clause.text.startswith(_TURNS)
        and not _stays_with_subject(clause, clause.before)
    ):
        return Scope()
    # As in "4 °C on Saturday and 6 °C on Sunday, with lows of -7 and -3 °C".
    is_pair = not clause.mentions and clause.figures and _starts_pair(clause, ahead[:1])
    if is_pair and len({named.days for each in clauses for named in each.mentions if named.days}) > 1:
        return Scope(clause.scope.places)
    if _is_about_more(clause):
        return Scope(hours=clause.scope.hours)
    if not (following := next((each for each in ahead if each.mentions), None)):
        return clause.scope
    # As in "clear today, cloudy and 9 °C tomorrow".
    is_item = not clause.mentions and clause.text[0] == "," and ahead[0] is following
    is_open = (
        is_unnamed or not following.has_claim or (is_item and following.text.startswith(("and ", "with ")))
    )
    return clause.own.over(following.own).over(clause.scope) if is_open else clause.scope


def _starts_pair(clause: Clause, following: list[Clause]) -> bool:
    is_paired = any(each.text.startswith("and ") and each.figures and not each.mentions for each in following)
    return any(each.measure in ("high", "low") and (is_paired or each.end) for each in clause.figures)


def _is_about_more(clause: Clause) -> bool:
    """Whether the clause covers more than it names, as in "lasting into Sunday" or "than Oslo"."""
    if not clause.mentions or "not_of" not in clause.kinds:
        return clause.words.has("respectively", clause.sentence)
    start = clause.start + len("as ") * clause.text.startswith("as ")
    leads = (
        clause.sentence[start : each.start][-20:] for each in clause.mentions if each.days or each.places
    )
    pattern = clause.words.pattern(rf"{START}<not_of> (?:\w+ )?$")
    return any(pattern.search(each) for each in leads) or clause.words.has("respectively", clause.sentence)
