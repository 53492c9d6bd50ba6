"""The parser's results: tool calls, a clarifying question, an offer of a partial answer, or a refusal."""

from collections.abc import Sequence
from typing import NamedTuple

from weather_agent.reader.calls import Call, calls_for
from weather_agent.reader.conversation import Memory
from weather_agent.reader.facts import facts_of
from weather_agent.reader.frames import ABOUT_WEATHER, Declined, Frame
from weather_agent.reader.lexicon import kinds
from weather_agent.reader.spans import Span
from weather_language import language

_MOST_QUOTED = 6
_ASKS_FOR_A_TIME = ("reader.which_time", "reader.which_hours", "reader.which_half")


class Parsed(NamedTuple):
    memory: Memory
    calls: Sequence[Call] = ()
    reply: str = ""
    asks_user: bool = False


def reply(code: str, sentence: str) -> Parsed:
    return Parsed(Memory(parser=2, language=code), reply=language(code).say(sentence))


def carried_out(frames: Sequence[Frame], code: str) -> Parsed:
    frames = [frame.model_copy(update={"marks": frame.marks - {"partial"}}) for frame in frames]
    memory = Memory(parser=2, language=code, frames=frames)
    if vague := next((frame for frame in frames if frame.gap), None):
        kind = next(each for each in ("vague_time", "vague_place", "summit") if vague.has(each))
        return Parsed(memory, reply=language(code).say(f"reader.{kind}", words=vague.gap), asks_user=True)
    calls = [call for frame in frames for call in calls_for(frame)]
    return Parsed(memory, [call for number, call in enumerate(calls) if call not in calls[:number]])


def offer(frames: list[Frame], spans: Sequence[Span], unread: Sequence[Span], code: str) -> Parsed:
    """Lists the unread words and offers to proceed without them. Raises Declined if the rest is unusable."""
    words, quoted = language(code), kinds("quoted")
    left_over = {span.position for span in unread}
    understood = [span for span in spans if span.kind in quoted and span.position not in left_over]
    has_topic = any(facts_of(frame).fits("topic !continues") for frame in frames)
    is_other = any(span.kind == "other" for span in unread)
    if any(frame.intent not in ABOUT_WEATHER for frame in frames):
        raise Declined("reader.no_command")
    if not understood or is_other or len(unread) > len(understood) + has_topic:
        raise Declined("reader.other" if is_other or frames[-1].intent == "ask" else "reader.no_watch")
    if any(kinds("operators") & {span.kind, *span.features} for span in unread):
        raise Declined("reader.cannot_ask")
    carried_out(frames, code)
    memory = _partial(frames, [span.text for span in unread], code)
    sentence = "reader.offer" if all(frame.intent == "ask" for frame in frames) else "reader.offer_watch"
    memory.offer = words.say(sentence, words=_quoted(understood, code))
    text = f"{_not_read(unread, code)} {memory.offer}\n{words.say('reader.add_a_model')}"
    return Parsed(memory, reply=text, asks_user=True)


def declined(reason: Declined, frames: list[Frame], unread: Sequence[Span], code: str) -> Parsed:
    words = language(code)
    said = [words.say(reason.sentence, words=reason.words)]
    if unread and reason.sentence == "reader.other" and all(span.kind != "lacking" for span in unread):
        said += [_not_read(unread, code)] * (len(unread) <= 3)
    elif unread:
        is_an_order = any(frame.intent != "ask" for frame in frames)
        said = [_not_read(unread, code), *[words.say("reader.nothing_set")] * is_an_order]
    memory = _partial(frames, [span.text for span in unread] or [reason.words], code)
    for frame in memory.frames:
        if facts_of(frame).fits("correction" if unread else "intent:ask !topic !stops !days"):
            frame.marks.add("not_followed")
    if not unread and reason.sentence in _ASKS_FOR_A_TIME:
        memory.frames[-1].marks = memory.frames[-1].marks - {"not_followed"} | {"needs_time"}
        return Parsed(memory, reply=said[0], asks_user=True)
    return Parsed(memory, reply=f"{' '.join(said)}\n{words.say('reader.add_a_model')}")


def _partial(frames: list[Frame], unread: list[str], code: str) -> Memory:
    # A declined command's details are dropped, so that follow-ups do not use a home or place that it named.
    kept = (
        each if each.intent in ABOUT_WEATHER else Frame(intent=each.intent, marks=each.marks)
        for each in frames
    )
    marked = [frame.model_copy(update={"marks": frame.marks | {"partial"}}) for frame in kept]
    return Memory(parser=2, language=code, frames=marked, unread=unread)


def _not_read(unread: Sequence[Span], code: str) -> str:
    if lacking := [span for span in unread if span.kind == "lacking"]:
        return language(code).say("reader.not_covered", words=lacking[0].text)
    return language(code).say("reader.unread", words=_quoted(unread[:_MOST_QUOTED], code))


def _quoted(spans: Sequence[Span], code: str) -> str:
    texts = dict.fromkeys(span.text[:60] for span in spans if span.text)
    return language(code).listed([language(code).say("format.quoted", text=text) for text in texts])
