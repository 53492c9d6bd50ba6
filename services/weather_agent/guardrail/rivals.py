"""Works out what a comparison is about, and what that is compared with."""

from collections.abc import Iterator

from weather_agent.guardrail.clauses import Clause
from weather_agent.guardrail.evidence import Evidence
from weather_agent.guardrail.measures import places_in
from weather_agent.guardrail.mentions import later
from weather_agent.guardrail.scope import Scope

_MOST_RIVALS = 31

Contest = tuple[Scope, list[Scope]]


def contests(
    clause: Clause, evidence: Evidence, *, is_mutual: bool = False, is_top: bool = False
) -> Iterator[Contest]:
    """Yields each fair reading as a subject and its rivals, and none if the clause leaves them unclear."""
    # A bracket ends the clause in "wetter on Friday (9 mm) than on Sunday", but not the comparison.
    end = clause.start + len(clause.text)
    rest = clause.words.pattern(r"\([^()]*\) <than>[^,;(]*").match(clause.sentence, end)
    end = rest.end() if rest else end
    link = clause.words.any_of("than", *(("like",) if is_mutual else ())).search(
        clause.sentence, clause.start, end
    )
    at = link.start() if link else end
    if named := [each for each in clause.sentence_mentions if at < each.start < end]:
        subject = Scope.of([each for each in clause.mentions if each.start < at]).over(_topic(clause))
        yield from _against(subject, Scope.of(named), evidence)
        return
    if link and link[0] == "than" and not clause.says("others", "elsewhen", "wider_rivals"):
        return
    subject = clause.own.over(_topic(clause))._replace(hours=())
    if not clause.words.has("trend", clause.sentence[: clause.start + len(clause.text)]):
        subject = subject.over(clause.scope)._replace(hours=())
    if not is_top and len(clause.own.days) == len(clause.before.days - clause.own.days) == 1:
        yield subject, [clause.before]  # "Friday is 12 °C, and Saturday is 3 degrees colder"
        return
    if not is_top and not clause.before.days and clause.own.days and clause.own.places:
        # A stop on a trip is compared with those of the sentence before, on their own days.
        yield subject, [each for each in clause.recent if each.days and each.places - subject.places]
    yield from _among_places(subject, clause, evidence, is_mutual)
    yield from _among_days(subject, clause, evidence, is_mutual)


def _topic(clause: Clause) -> Scope:
    """What was last named, in this sentence or else first in the one before."""
    topic = clause.before.over(clause.recent[0]) if clause.recent else clause.before
    return Scope(topic.places, topic.days)


def _against(subject: Scope, rival: Scope, evidence: Evidence) -> Iterator[Contest]:
    if rival.days and (not subject.days or subject.days == rival.days) and not rival.places - subject.places:
        subject = subject._replace(days=evidence.setting.dates - rival.days)
    elif rival.places and subject.places <= rival.places and not rival.days - subject.days:
        subject = subject._replace(places=places_in(evidence) - rival.places)
    if (rival.places and subject.places - rival.places) or (rival.days and subject.days - rival.days):
        yield subject._replace(hours=()), [rival.over(subject)._replace(hours=())]


def _among_places(subject: Scope, clause: Clause, evidence: Evidence, is_mutual: bool) -> Iterator[Contest]:
    places = places_in(evidence)
    if len(places) < 2 or (clause.says("day") and len(evidence.setting.dates) > 1):
        return
    named = [each.places for each in clause.mentions if each.places][:1] or [subject.places]
    own = frozenset(sorted(places)[:1]) if is_mutual and not named[0] else named[0]
    if len(own) == 1:
        yield (
            subject._replace(places=own),
            [subject._replace(places=frozenset({each})) for each in places - own],
        )


def _among_days(subject: Scope, clause: Clause, evidence: Evidence, is_mutual: bool) -> Iterator[Contest]:
    dates = evidence.setting.dates
    if clause.own.places and len(places_in(evidence)) > 1 and not clause.own.days and not clause.says("day"):
        return
    single = [each.days for each in clause.mentions if len(each.days) == 1]
    days = sorted(subject.days or dates)
    is_trend = any(each.says("trend", "afterwards") for each in (clause, *clause.earlier[-1:]))
    if len(single) == 1 and len(days) > 1:  # "Sunday is the milder day of the weekend"
        own, others = [single[0]], subject.days - single[0]
    elif not single and len(days) > 1 and (is_trend or is_mutual):
        own, others = [frozenset(days[-1:])], frozenset(days[:1])
    elif is_mutual and len(single) > 1:
        own, others = single[:1], subject.days - single[0]
    else:
        own, others = [frozenset({each}) for each in subject.days], dates - subject.days
    if clause.own.is_night() and not any(each.scope.is_night() for each in evidence.observations):
        # A night's low is usually among the next day's figures.
        own += [later(each, 1) for each in own]
    rivals = [subject._replace(days=frozenset({each})) for each in sorted(others)[:_MOST_RIVALS]]
    yield from ((subject._replace(days=each), rivals) for each in own)
