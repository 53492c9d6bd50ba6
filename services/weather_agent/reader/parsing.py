"""Runs the pipeline on a message, giving tool calls or a reply that explains why there are none."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice, permutations

from weather_agent.reader.clauses import requests_in, without_background
from weather_agent.reader.conversation import Conversation
from weather_agent.reader.facts import facts_of
from weather_agent.reader.follow_ups import complete
from weather_agent.reader.frames import ABOUT_WEATHER, Declined, Frame
from weather_agent.reader.framing import frame_of
from weather_agent.reader.gaps import in_region, with_gap_filled
from weather_agent.reader.lexicon import Lexicon, kinds, lexicons
from weather_agent.reader.replies import Parsed, carried_out, declined, offer, reply
from weather_agent.reader.rules import apply_grammar
from weather_agent.reader.scanner import Scanner
from weather_agent.reader.spans import Span, TooLong, values_of
from weather_agent.reader.tokens import Token, tokenize
from weather_agent.reader.words import CITY, Words
from weather_gazetteer import Gazetteer
from weather_wire.limits import PLACES
from weather_wire.query import Stop

MOST_TOKENS = 100
_MOST_REQUESTS = 4
_HELP = ("model", "phone", "watches", "sources", "export", "how_to", "help")


class Parser:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self._lexicons = lexicons()
        self._joints = re.compile("|".join(["[,;]", *(f" {each.conjunction} " for each in self._lexicons)]))
        # Cached, because a message is parsed when it arrives and again in each turn.
        self.spans_of = lru_cache(maxsize=256)(self._spans_of)

    def parse(self, text: str, conversation: Conversation) -> Parsed:
        question = conversation.open_question
        code = conversation.language
        try:
            code, spans = self.spans_of(text, code, tuple(conversation.profile.places), bool(question))
            if question and (filled := with_gap_filled(question, spans, self._gazetteer)):
                return carried_out(filled, conversation.language)
            parsed = _small_talk(spans, code, conversation) or self._request(spans, code, conversation)
            parsed.memory.as_csv = "csv" in values_of(spans, "talk") and bool(parsed.calls)
            return parsed
        except TooLong:
            return reply(code, "reader.too_long")
        except Declined as reason:  # A stored request can prove unanswerable once it is complete.
            return declined(reason, [Frame()], [], code)

    def names_too_many_places(self, text: str) -> bool:
        """Counts the towns between commas and "and"s, since such a list may be too long to parse."""
        items = self._joints.split(text, maxsplit=3 * PLACES)
        if len(items) <= PLACES:
            return False
        # The first and last items include the rest of the sentence, so each is assumed to hold one town.
        names = {item.strip()[:60] for item in items[1:-1]}
        return sum(map(self._is_a_town, names)) + 2 > PLACES

    def _is_a_town(self, name: str) -> bool:
        """Whether the name is a town's. "Oregon" in "Portland, Oregon" is not, though a small town has it."""
        size = max((each.town.population for each in self._gazetteer.towns_named(name)), default=0)
        return size >= CITY or (size > 0 and not self._gazetteer.regions_named(name, or_coded=True))

    def _spans_of(
        self, text: str, likelier: str = "en", saved: tuple[str, ...] = (), expects_place: bool = False
    ) -> tuple[str, list[Span]]:
        """The code of the message's language, and its spans as the grammar has combined them."""
        if len(tokens := list(islice(tokenize(text), MOST_TOKENS + 1))) > MOST_TOKENS:
            raise TooLong
        known = {each: _words_known(each, tokens) + (each.code == likelier) / 2 for each in self._lexicons}
        first, *others = sorted(known, key=lambda each: -known[each])
        # In a short message, a name such as "Rio de Janeiro" can make the wrong language score highest, so
        # close runners-up are tried too.
        rivals = [each for each in others if known[each] > max(1, known[first] - 2) and len(tokens) < 12]
        readings = []
        for lexicon in (first, *rivals):
            spans = Scanner(Words(text, tokens, lexicon, self._gazetteer), saved).scan(expects_place)
            readings.append((lexicon.code, apply_grammar(without_background(spans))))
            # A runner-up language must not win by reading words that it does not know as a place name.
            unknown = [each for each in spans if each.kind == "unread"]
            unknown += [
                each for each in spans if each.kind == "place" and each.text.islower() and readings[1:]
            ]
            if not unknown:
                return readings[-1]
        return readings[0]

    def _request(self, spans: Sequence[Span], code: str, conversation: Conversation) -> Parsed:
        if len(requests := [each for each in requests_in(spans) if _says_something(each)]) > _MOST_REQUESTS:
            raise TooLong
        framed = [frame_of(each) for each in requests]
        frames, unread = [frame for frame, _ in framed], [span for _, own in framed for span in own]
        _share_setting(frames)
        self._correct_region(frames, conversation)
        try:
            frames = [complete(frame, conversation) for frame in frames]
            if unread:
                return offer(frames, spans, unread, code)
            return carried_out(frames, code)
        except Declined as reason:
            return declined(reason, frames, unread, code)

    def _correct_region(self, frames: list[Frame], conversation: Conversation) -> None:
        """Reads "I meant Maine" as Portland, Maine, after a question about Portland or saving it as home."""
        frame, last = frames[-1], conversation.last
        is_alone = facts_of(frame).fits("fragment !time_given !follow !and !speaker")
        if not (last and len(frame.stops) == 1 and (is_alone or frame.has("meant", "talk:no"))):
            return
        homes = [each.home for each in last.memory.frames if each.home] if last.memory else []
        named = (
            [stop.place or "" for each in last.memory.frames[-1:] for stop in each.stops]
            if last.memory
            else []
        )
        towns, said = [place.name for place in last.places] or homes or named, frame.stops[0].place or ""
        meant = in_region(towns[0], said, self._gazetteer) if len(towns) == 1 else None
        if (
            homes
            and not last.places
            and facts_of(frame).fits("!topic !time_given")
            and (meant or not is_alone or frame.has("meant", "talk:no"))
        ):
            frames[-1] = Frame(intent="prefer", home=meant or said)
        elif meant:
            frame.stops = [Stop(place=meant)]


def _words_known(lexicon: Lexicon, tokens: Sequence[Token]) -> int:
    """Counts the words in known phrases. Matching whole phrases keeps "la" or "a" from deciding alone."""
    keys, known, position = [token.key for token in tokens], 0, 0
    while position < len(keys):
        found = lexicon.phrases.longest_at(keys, position) or lexicon.time_words.longest_at(keys, position)
        end = found[0] if found else position + 1
        is_a_name = (
            position > 0 and tokens[position].text.istitle() and not lexicon.is_a_time_word(keys[position])
        )
        if (found or lexicon.is_a_time_word(keys[position])) and not is_a_name:
            known += sum(token.shape == "word" for token in tokens[position:end])
        position = end
    return known


def _says_something(spans: Sequence[Span]) -> bool:
    return any(span.kind not in kinds("idle") for span in spans)


def _share_setting(frames: list[Frame]) -> None:
    """In "Will it rain in Lyon tomorrow? How cold will it be?", both questions have that place and day."""
    is_stated = frames[0].intent == "prefer" and len(frames) > 1
    if is_stated and facts_of(frames[1]).fits("!subject !weather !notify !manage !time_given !stops"):
        frames[0].units |= frames.pop(1).units  # "I live in Austin and prefer Celsius"
    for frame, other in permutations(frames, 2):
        stated = [other.home] if other.home else [each for own in other.names.values() for each in own]
        if frame.intent in ABOUT_WEATHER and not frame.stops and not frame.has("here", "vague_place"):
            frame.stops, frame.gap = (
                other.stops or [Stop(place=name) for name in stated],
                frame.gap or other.gap,
            )
            frame.marks |= other.marks & {"vague_place", "apart", "vague_time", "summit", "here"}
        if other.intent == "ask" and facts_of(frame).fits("intent:ask !days !shifted !itinerary !tense:now"):
            frame.days, frame.hours = other.days, frame.hours or other.hours
            if frame.has("there:then") and facts_of(other).fits("at_set_times"):
                frame.marks.add("at_sunset")  # "Will it be cloudy then?" is about an hour not yet known.
        frame.units = other.units | frame.units if frame.intent != "prefer" else frame.units


def _small_talk(spans: Sequence[Span], code: str, conversation: Conversation) -> Parsed | None:
    talk, last = values_of(spans, "talk"), conversation.last
    if "help" in talk and any(
        span.kind in ("condition", "measure", "weather", "activity", "place", "time") for span in spans
    ):
        talk.remove("help")  # "Help, will it rain?"
    if asked := [each for each in _HELP if each in talk]:
        return reply(code, f"reader.about.{asked[0].replace('how_to', 'help')}")
    if _says_something(spans):
        return None
    if "yes" in talk and (offered := conversation.open_offer):
        return carried_out(offered.frames, offered.language)
    if "csv" in talk:
        if (request := conversation.last_request()) and facts_of(request).fits("answered"):
            return carried_out([request], code)
        return reply(code, "reader.about.export")
    if "again" in talk and last and last.memory and last.memory.frames and not last.memory.unread:
        return carried_out(last.memory.frames, last.memory.language)
    if {"no", "thanks", "yes", "bye"} & {*talk}:
        return reply(code, "reader.thanks" if "thanks" in talk else "reader.all_right")
    return reply(code, "reader.about.help" if "hello" in talk else "reader.other")
