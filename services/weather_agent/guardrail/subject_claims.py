"""Checks that a figure belongs to the subject that the reply gives it, such as swell and not waves."""

from collections.abc import Iterator

from weather_agent.guardrail.clauses import Clause
from weather_agent.guardrail.evidence import Evidence
from weather_agent.guardrail.figure_matching import is_among
from weather_agent.guardrail.figures import Figure
from weather_agent.guardrail.lexicon import END

_HEIGHTS = ("freezing_level", "snow_line")
_SUBJECTS = {
    "temperature": ("sea", "soil", "dew_point", "above_normal", "below_normal"),
    "length": ("swell", "waves", "visibility", "high_tide", "low_tide", *_HEIGHTS),
    "depth": ("lying_snow", "new_snow", "evaporation"),
}
# A word of one of these kinds ends the previous subject, so later figures do not belong to it.
_OTHERS = {
    "temperature": ("air", "high", "low", "feels_like", "frost"),
    "length": (),
    "depth": ("rain", "wet", "snow"),
}
_ALL = tuple(kind for kinds in _SUBJECTS.values() for kind in kinds)


def false_subjects(clause: Clause, evidence: Evidence) -> Iterator[str]:
    if not clause.figures or not clause.words.may_have(clause.sentence, "air", *_ALL):
        return
    for figure in clause.figures:
        subject = _subject_of(figure, clause)
        if subject == "air" and _is_only_anothers(figure, evidence):
            yield f"the results do not give {figure.written} for the air"
        if subject not in _ALL or figure.bound or _is_a_change(figure, subject, clause):
            continue
        told = [
            (_subject_of(each, said), each)
            for said in evidence.said
            if any(scope.meets(said.scope) for scope in clause.scopes)
            for each in said.figures
            if each.quantity == figure.quantity
        ]
        own = [each for name, each in told if name == subject]
        others = [each for name, each in told if name != subject and name in _ALL]
        if subject.endswith("_tide"):
            own += [each._replace(value=abs(each.value)) for each in own]
        # A swell of 0.7 m may be rounded to 1 m, unless 1 m is the wave height in the results.
        exact = figure._replace(step=0)
        is_anothers = figure.quantity == "length" and is_among(exact, others) and not is_among(exact, own)
        if is_anothers or (not is_among(figure, own) and (own or is_among(figure, others))):
            yield f"the results do not give {figure.written} for that measure"


def false_summaries(clause: Clause, evidence: Evidence) -> Iterator[str]:
    """A summary of many days has figures that are easily mixed up, and no typed data to tell them apart."""
    if (
        len(clause.figures) != 1
        or not clause.says("normally", "average", "rain")
        or len(evidence.setting.dates) < 7
    ):
        return
    figure, words = clause.figures[0], clause.words
    lead = clause.sentence[clause.start : figure.span[0]]
    sources = [(said, each) for said in evidence.said for each in said.figures if is_among(figure, [each])]
    if figure.bound or not sources or clause.says("difference"):
        return
    if words.has("normally", lead) and evidence.says("normal"):
        if not any(said.words.any_of("normal", "normally").search(said.sentence) for said, _ in sources):
            yield f"{figure.written} is not the normal figure"
    elif words.has("average", lead):
        if all(said.text.startswith("(") and said.says("at_most") for said, _ in sources):
            yield f"{figure.written} is an extreme, and not the average"
    elif _subject_of(figure, clause) == "rain" and all(_subject_of(f, said) == "wet" for said, f in sources):
        rain = [
            said for said in evidence.said if said.figures and _subject_of(said.figures[0], said) == "rain"
        ]
        if any(each.sentence == said.sentence for each in rain for said, _ in sources):
            yield f"{figure.written} is all the precipitation, and not the rain"


def _is_only_anothers(figure: Figure, evidence: Evidence) -> bool:
    sources = [_subject_of(f, said) for said in evidence.said for f in said.figures if is_among(figure, [f])]
    return bool(sources) and all(each in _ALL for each in sources)


def _is_a_change(figure: Figure, subject: str, clause: Clause) -> bool:
    """Whether the figure is a difference, total or average, which `derived_figures.py` checks instead."""
    if subject.endswith("_normal"):
        return clause.words.has("low", clause.sentence) or bool(clause.own.days and not clause.says("week"))
    is_compared = clause.words.pattern(f" <change>{END}").match(clause.sentence, figure.span[1])
    is_height = subject in _HEIGHTS and not clause.says("than")
    return clause.says("total", "average", "swing_of") or (bool(is_compared) and not is_height)


def _subject_of(figure: Figure, clause: Clause) -> str:
    """The name just after the figure, or else the last one before it in its clause or before its bracket."""
    if figure.quantity not in _SUBJECTS:
        return ""
    sentence, (start, end) = clause.sentence, figure.span
    names = clause.words.named(*_SUBJECTS[figure.quantity], *_OTHERS[figure.quantity])
    following = names.search(sentence, end, clause.start + len(clause.text))
    if following and sentence[end : following.start()] in (" ", " of ", " in the "):
        is_lying = following.lastgroup == "snow" and clause.says("lying_snow")
        return "lying_snow" if is_lying else str(following.lastgroup)
    is_bracketed = clause.text.startswith("(") and figure.quantity == "length"
    named = list(names.finditer(sentence, 0 if is_bracketed else clause.start, start))
    subject = str(named[-1].lastgroup) if named else ""
    if not subject or subject.endswith("_normal"):
        return ""
    is_a_place = figure.quantity == "length" and sentence[:start].endswith("at ") and subject not in _HEIGHTS
    # "By the sea it is 12 °C" gives the air temperature.
    is_beside = clause.words.pattern(r"\b<beside> $").search(sentence[: named[-1].start()])
    return "" if is_a_place or is_beside else subject
