"""Turns tokens into typed spans by taking the longest phrase, time or place at each position."""

import re
from collections.abc import Sequence

from weather_agent.reader.lexicon import Phrases
from weather_agent.reader.place_finder import Room, end_of_place, is_a_postcode, name_of
from weather_agent.reader.spans import Span, TooLong
from weather_agent.reader.time_finder import time_at
from weather_agent.reader.words import Words
from weather_language import language
from weather_language.when import parse_when

Found = tuple[int, list[Span]]
"""The index of the token after a match, and the match's spans."""

_LARGE = 100
_LONGEST_PLACE = 120
_MARKS = {",": "comma", ".": "stop", "?": "stop", "!": "stop", ";": "stop"}
_NUMBER = re.compile(r"-?(?:\d{1,6}(?:\.\d{1,6})?|\.\d{1,6})")
_DOTTED_CLOCK = re.compile(r"[12]?\d\.(?:00|[1-5]0|15|45)")
_KEEPS_ITS_WORDS = ("own", "thing", "unread")
_BEFORE_A_PLACE = ("lead", "to", "than", "follow", "meant", "between", "save", "not", "activity")
_JOINS = ("and", "or", "comma")


class Scanner:
    def __init__(self, words: Words, saved: Sequence[str]) -> None:
        self._words, self._lexicon, self._tokens, self._keys = words, words.lexicon, words.tokens, words.keys
        self._saved = Phrases((language(words.lexicon.code).bare(label), label) for label in saved)
        self._spans: list[Span] = []

    def scan(self, expects_place: bool = False) -> list[Span]:
        position = 0
        while position < len(self._tokens):
            position, spans = self._longest_at(position, self._room(position, expects_place))
            self._spans += spans
        return [span._replace(position=index) for index, span in enumerate(self._spans)]

    def _longest_at(self, start: int, room: Room) -> Found:
        """The longest match. In a tie, a place name usually beats a phrase, and a phrase beats a time."""
        phrase = self._phrase_at(start)
        if name := self._new_name_at(start):
            return name
        is_like_a_clock = _DOTTED_CLOCK.fullmatch(self._keys[start])
        if self._may_start_a_time(start, phrase) and (
            time := time_at(self._words, start, phrase[0] if phrase and not is_like_a_clock else start)
        ):
            phrase = phrase if is_a_postcode(self._words, time[0] - 1) else (time[0], [time[1]])
        for name in (self._saved_name_at(start), self._place_at(start, room)):
            is_as_long = (
                name
                and phrase
                and name[0] == phrase[0]
                and phrase[1][0].kind not in ("time", "clock", "lead")
            )
            if name and (
                not phrase or name[0] > phrase[0] or (is_as_long and "saved" not in phrase[1][0].features)
            ):
                phrase = name
        # A capitalised noun after "in" is probably an unknown place, so it is left unread.
        is_a_noun = phrase and phrase[1] and phrase[1][0].kind in ("thing", "context")
        if is_a_noun and room == Room.SURE and self._words.is_capitalised(start):
            phrase = None
        return phrase or (start + 1, [self._span("unread", "", start, start + 1)])

    def _phrase_at(self, start: int) -> Found | None:
        token = self._tokens[start]
        if found := self._lexicon.phrases.longest_at(self._keys, start):
            end, meaning = found
            return end, [self._span(kind, value, start, end) for kind, value in meaning]
        if token.shape == "number":
            # A comma before the last three digits is a thousands separator. Any other is a decimal point.
            digits = re.sub(r",(?=\d{3}$)", "", token.key).replace(",", ".")
            return (
                (start + 1, [self._span("number", digits, start, start + 1)])
                if _NUMBER.fullmatch(digits)
                else None
            )
        if token.shape == "address":
            return start + 1, [self._span("talk", "phone", start, start + 1)]
        if token.key in _MARKS:
            return start + 1, [Span.of(_MARKS[token.key], token.key, "", start)]
        return (start + 1, []) if token.key > "\u2600" and token.shape == "mark" else None  # emoji

    def _may_start_a_time(self, start: int, phrase: Found | None) -> bool:
        """No time starts at "10" in "over 10 in the morning", or at "days" in "which days this week"."""
        kind, before = phrase[1][0].kind if phrase and phrase[1] else "", self._last_kind()
        if (
            self._words.is_capitalised(start) and self._tokens[start].text.isupper() and kind == "the"
        ):  # "en LA"
            return False
        if kind == "side":
            return start + 1 < len(self._tokens) and self._tokens[start + 1].shape == "word"
        if kind == "number":
            return before not in ("side", "minus", "force", "than", "base", "numbered", "watch")
        if kind == "length":
            if any(span.kind in ("peak", "compare") for span in self._spans[-2:]):  # "the hottest day"
                return False
            return before not in ("ask", "check", "every", "number", "stay", "all", "it")
        return kind not in ("all", "comma", "and", "to") or (
            kind == "to" and before not in ("number", "manage", "briefing", "back", "activity")
        )

    def _place_at(self, start: int, room: Room) -> Found | None:
        if not (end := end_of_place(self._words, start, room)):
            return None
        written = self._words.written(start, end)
        if len(written) >= _LONGEST_PLACE:
            raise TooLong
        marks = {} if room >= Room.SOME else {"unled": ""}
        marks |= {"lower_case": ""} if written.islower() else {}
        marks |= {"after_article": ""} if room == Room.NONE else {}
        return end, [Span.of("place", name_of(self._words, start, end), written, start, **marks)]

    def _saved_name_at(self, start: int) -> Found | None:
        determiner = self._lexicon.phrases.longest_at(self._keys[start : start + 1], 0)
        skipped = bool(determiner and determiner[1][0][0] in ("my", "the"))
        if not (found := self._saved.longest_at(self._keys, start + skipped)):
            return None
        return found[0], [Span.of("own", found[1], self._words.written(start, found[0]), start, saved="")]

    def _new_name_at(self, start: int) -> Found | None:
        """Reads the last few words of "Save Leeds as ..." as a name, whatever else they could mean."""
        kinds = [span.kind for span in self._spans]
        is_due = kinds[-1:] == ["as"] and {"place", "it", "there"} & {*kinds} and {"save", "set"} & {*kinds}
        end = next((at for at in range(start, len(self._keys)) if self._keys[at] in _MARKS), len(self._keys))
        if is_due and 0 < end - start <= 3 and not {"alerts", "watch"} & {*self._words.kinds[start:end]}:
            return end, [self._span("name", self._words.written(start, end), start, end)]
        return None

    def _room(self, position: int, expects_place: bool) -> Room:
        has_capital = self._tokens[position].text[0].isupper()
        spans = [span for span in self._spans[-4:] if span.kind not in ("filler", "talk")]
        if not spans or (expects_place and spans[-1].kind in ("is", "meant", "not", "comma")):
            # "Stanford." is a town, but "Riddle" is a word, though a small town has that name.
            is_a_word = self._lexicon.is_a_common_word(self._keys[position])
            is_all_there_is = has_capital and len(self._tokens) < 3 and not is_a_word
            return Room.SURE if expects_place else Room.SOME if is_all_there_is else Room.LITTLE
        last = spans[-1]
        if last.kind in ("the", "my"):  # "in the Solent"
            is_led = last.kind == "the" and len(spans) > 1 and spans[-2].kind == "lead"
            return (
                (Room.SOME if spans[-2].value not in ("in", "at") else Room.SURE)
                if is_led and has_capital
                else Room.NONE
            )
        if (
            last.kind == "live"
            or (last.kind == "lead" and last.value in ("in", "at"))
            or (last.kind == "is" and len(spans) > 1 and spans[-2].kind == "own")
            or (has_capital and [span.kind for span in spans[::2]] == ["my", "is"])
        ):
            return Room.SURE
        if last.kind in _JOINS and any(span.kind == "place" for span in spans[-3:-1]):
            return Room.SURE if has_capital else Room.SOME
        return (
            Room.SOME
            if last.kind in _BEFORE_A_PLACE or (last.kind == "and" and len(spans) == 1)
            else Room.LITTLE
        )

    def _last_kind(self) -> str:
        return next(
            (span.kind for span in reversed(self._spans[-4:]) if span.kind not in ("filler", "the")), ""
        )

    def _span(self, kind: str, value: str, start: int, end: int) -> Span:
        written = self._words.written(start, end)
        if kind == "apart":
            return Span.of("own", written, written, start, apart="")
        if kind == "number" and float(value) >= _LARGE:
            return Span.of(
                kind, value, written, start, large="", **({"year": ""} if parse_when(value) else {})
            )
        if kind in ("time", "clock", "own"):
            value = value.replace("_", " ")
        return Span.of(kind, value or (written if kind in _KEEPS_ITS_WORDS else ""), written, start)
