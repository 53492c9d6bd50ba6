"""Groups a message's spans into requests. Most messages make one, however many sentences they take."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from weather_agent.reader.lexicon import data_file, kinds
from weather_agent.reader.spans import Span

_SUBJECTS = {"condition", "measure", "ending", "compare", "peak", "alerts", "hazard", "pollen"}
_PREFERENCES = {"home", "naming", "forgetting", "settings"}
_OPENERS = {"ask", "notify", "manage", "chance"}
_NO_OPENERS = {"next", "last", "total", "average", "best", "compare"}
_SAID_IN_A_REASON = kinds("said_in_a_reason")
_OF_THE_WEATHER = {"check", "measure", "weather", "side", "alerts", "hazard", "pollen", "watch", "briefing"}
_OF_DAILY_LIFE = {"context", "thing", "activity"}
_OF_THE_SETTING = {"place", "time", "clock", "number", "unit", "ask"}
_LONGEST_NOUN = 3
_BEFORE_AN_OBJECT = {"is", *_OF_DAILY_LIFE}
_KEPT_OF_A_REMARK = {"place", "vague_place", "unread", "other", "lacking", *_OF_DAILY_LIFE}


def without_background(spans: Sequence[Span]) -> list[Span]:
    """Turns words that only give background, such as why the user asks, into harmless `thing` spans.

    Clauses about the weather are left alone, because there the same words could change the question.
    """
    clauses: list[list[Span]] = [[]]
    for span in _without_reasons(spans):
        if span.kind in ("stop", "comma", "reason", "notify") or (
            span.kind == "ask" and span.value not in _NO_OPENERS
        ):
            clauses.append([])
        clauses[-1].append(span)
    return [span for clause, after in pairwise([*clauses, []]) for span in _as_things(clause, after, spans)]


def _as_things(clause: list[Span], after: list[Span], message: Sequence[Span]) -> list[Span]:
    """Marks a clause's background words as `thing`, like "usually" in "I usually finish at 5"."""
    if _has(clause, {*_OF_THE_WEATHER, "notify", "manage"}):
        return clause
    lists, is_of_life = data_file("grammar")["background"], _has(clause, _OF_DAILY_LIFE)
    is_of_speaker = any(each.value == "speaker" for each in clause)
    says_where = is_of_speaker and _has(clause, {"place"}) and not _has(clause, {"prefer", "tense", "other"})
    is_beside_a_request = _has(message, _OF_THE_WEATHER) and (is_of_life or is_of_speaker)
    is_a_statement = not _opens(clause) and (is_beside_a_request or says_where)
    applies = {
        "everyday": is_of_life,
        # The next clause is checked too, since the "not" of "I do not ride if it is cold" applies to it.
        "with_no_setting": is_of_life and not _has([*clause, *after[:1]], _OF_THE_SETTING),
        "in_a_statement": is_a_statement,
        "of_habits": is_a_statement and not _has(message, {"notify", "briefing"}),
    }
    harmless = {each for name, is_so in applies.items() if is_so for each in lists[name].split()}
    nouns = _nouns_in(clause) if is_a_statement else set()
    return [
        Span.of("thing", "", each.text, each.position)
        if {each.kind, f"{each.kind}:{each.value}"} & harmless or each.position in nouns
        else each
        for each in clause
    ]


def _nouns_in(statement: Sequence[Span]) -> set[int]:
    """The positions of unknown words in a noun phrase, as in "I run a coffee cart"."""
    nouns, room, is_of_speaker = set(), 0, False
    for span in statement:
        if room and span.kind == "unread" and span.text.isalpha() and span.text.islower():
            nouns.add(span.position)
        is_in_phrase = span.kind in ("unread", "thing", "context", "activity", "own")
        # A verb's object and a trade need no article: "I plow driveways", "Je suis pêcheur".
        opens_phrase = span.kind in ("the", "my") or (is_of_speaker and span.kind in _BEFORE_AN_OBJECT)
        room = _LONGEST_NOUN if opens_phrase else max(0, room - 1) * is_in_phrase
        is_of_speaker |= span.value == "speaker"
    return nouns


def _without_reasons(spans: Sequence[Span]) -> list[Span]:
    """Drops the weather words in a reason ("so the pipes don't freeze"), since they are not a condition."""
    in_reason, is_inside = set(), False
    for span in spans:
        is_inside = span.kind == "reason" or (is_inside and span.kind not in {"stop", "comma", *_OPENERS})
        if is_inside:
            in_reason.add(span.position)
    has_figure = any(span.kind == "number" and span.position in in_reason for span in spans)
    has_own_subject = any(
        span.kind in ("check", "measure", "weather", "side") and span.position not in in_reason
        for span in spans
    )
    dropped = _SAID_IN_A_REASON if has_own_subject and not has_figure else set()
    return [span for span in spans if not (span.position in in_reason and span.kind in dropped)]


def requests_in(spans: Sequence[Span]) -> list[list[Span]]:
    """A clause is a request of its own if both it and the request before it ask about some weather."""
    stated = [span for span in spans if span.kind in _PREFERENCES]
    requests: list[list[Span]] = [[]]
    for clause in _clauses([span for span in spans if span.kind not in _PREFERENCES]):
        current = requests[-1]
        is_about_it = all(
            len(span.features) == 1 and span.kind == "ending" for span in clause if span.kind in _SUBJECTS
        )
        opens = _opens(clause) or (current and clause[0].kind == "any" and _has(clause, _SUBJECTS))
        if not opens or (is_about_it and not _has(clause, {"weather"})):
            current += clause
        elif _is_a_request(current) and (_has(current, {"weather"}) or _has(current, _SUBJECTS)):
            requests.append(clause)
        else:
            requests[-1] = [*_as_background(current, clause), *clause]
    return [stated] * bool(stated) + requests


def _clauses(spans: Sequence[Span]) -> Iterator[list[Span]]:
    words = [span for span in spans if span.kind not in ("filler", "follow")]
    starts = {
        span.position
        for before, span in pairwise(words)
        if before.kind == "stop" or (before.kind in ("comma", "and") and _opens([span]))
    }
    clause: list[Span] = []
    for span in spans:
        if span.position in starts:
            yield clause
            clause = []
        clause.append(span)
    yield clause


def _as_background(spans: list[Span], question: Sequence[Span]) -> list[Span]:
    """Decides what to keep of the statements that come before a question.

    "It rained a lot." is only a remark, but "I need it dry." is part of the question.
    """
    has_limit = any({"side", "not"} & {*each.features} for each in spans)
    is_a_need = _has(spans, {"need", "can"}) or (has_limit and not _has(spans, {"is"}))
    # "It must be dry" is not merged into "Any rain?", because it would invert the yes/no answer.
    if not _has(spans, _SUBJECTS) or (is_a_need and (has_limit or not _has(question, {"condition"}))):
        return spans
    if any(span.kind == "tense" and span.value != "future" for span in spans):
        return [span for span in spans if span.kind in _KEPT_OF_A_REMARK]
    # In "I drive snow ploughs", the weather word may be part of a name that was not read.
    is_unclear = _has(question, _SUBJECTS) and _has(spans, {"is", "unread", "need", "can"})
    return [span._replace(kind="unread") if is_unclear and span.kind in _SUBJECTS else span for span in spans]


def _is_a_request(spans: Sequence[Span]) -> bool:
    return _opens(spans) or any(span.kind == "stop" and span.value == "?" for span in spans)


def _opens(spans: Sequence[Span]) -> bool:
    return any(span.kind in _OPENERS and span.value not in _NO_OPENERS for span in spans)


def _has(spans: Sequence[Span], kinds: set[str]) -> bool:
    return any(span.kind in kinds for span in spans)
