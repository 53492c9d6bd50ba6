"""What the parser knows of the conversation so far."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import takewhile
from typing import Literal, NamedTuple

from pydantic import BaseModel

from weather_agent.reader.frames import ABOUT_WEATHER, Frame
from weather_language import language
from weather_wire.profiles import Profile
from weather_wire.query import Stop
from weather_wire.questions import Place

RECENT = timedelta(hours=1)
"""For this long, a follow-up keeps the time and the units of the question before it."""


class Memory(BaseModel):
    """What is stored of a message. A field may be added only with a default."""

    parser: Literal[2]
    language: str = "en"
    frames: list[Frame] = []
    unread: list[str] = []
    """With any, the frames hold only a part of what was said."""
    understood: list[str] = []
    offer: str = ""
    """The question that "yes" accepts, if the user was shown it. With a model, they were not."""
    as_csv: bool = False


class Exchange(NamedTuple):
    asked_at: datetime
    reply: str
    places: Sequence[Place]
    asks_user: bool
    choices: Sequence[str]
    memory: Memory | None


class Conversation:
    def __init__(self, exchanges: Sequence[Exchange], profile: Profile, now: datetime) -> None:
        self.profile, self.now = profile, now
        self._newest_first = exchanges[::-1]
        self.last = next(iter(self._newest_first), None)
        memories = [each.memory for each in self._newest_first if each.memory]
        self.language = memories[0].language if memories else "en"

    @property
    def open_offer(self) -> Memory | None:
        memory = self.last.memory if self.last else None
        return memory if self.last and memory and memory.offer and memory.offer in self.last.reply else None

    @property
    def open_question(self) -> Exchange | None:
        """The last exchange, if it was read in full and ended in a question back."""
        last = self.last
        return (
            last
            if last and last.asks_user and last.memory and last.memory.frames and not last.memory.unread
            else None
        )

    @property
    def was_left_to_a_model(self) -> bool:
        """Whether the last weather was told for a message that was not read."""
        told = next((each for each in self._newest_first if each.places), None)
        return bool(told and self.is_recent(told) and (not told.memory or told.memory.unread))

    @property
    def declined_an_order(self) -> bool:
        memory = self.last.memory if self.last else None
        was_declined = memory and memory.unread and not memory.offer
        return bool(memory and was_declined and any(frame.intent != "ask" for frame in memory.frames))

    def earlier(self) -> tuple[Frame, Exchange] | None:
        """The last question or watch, unless a model has since answered something that was not read."""
        if self.last and (offered := self.open_offer):
            return offered.frames[-1].model_copy(deep=True), self.last
        for exchange in self._newest_first:
            if not exchange.memory or exchange.memory.unread:
                if exchange.places or (exchange.memory and exchange.memory.offer):
                    return None
                continue
            for frame in reversed(exchange.memory.frames):
                if frame.intent in ABOUT_WEATHER:
                    return frame.model_copy(deep=True), exchange
        return None

    def since_last_weather(self) -> list[Frame]:
        """What was said since weather was last told, newest first. The tools know nothing of its places."""
        later = takewhile(lambda each: not each.places, self._newest_first)
        return [
            frame
            for each in later
            if each.memory and self.is_recent(each)
            for frame in reversed(each.memory.frames)
        ]

    def recent_stops(self) -> list[Stop]:
        """The places that the last run of questions went through."""
        run = list(takewhile(lambda each: each.places and self.is_recent(each), self._newest_first))
        run = run[:1] if run and len(run[0].places) > 1 else run
        # The label of a position is no name to look it up by.
        names = (
            p.asked if p.label[0] in "-0123456789" else p.label for each in run[::-1] for p in each.places
        )
        return [Stop(place=name) for name in dict.fromkeys(names)]

    def has_named_a_place(self) -> bool:
        recent = [each.memory for each in self._newest_first if each.memory and self.is_recent(each)]
        return any(stop.place != "home" for each in recent for frame in each.frames for stop in frame.stops)

    def recent_days(self) -> list[str]:
        run = takewhile(lambda each: each.places and self.is_recent(each), self._newest_first)
        days = [frame.days for each in run if each.memory for frame in each.memory.frames if frame.days]
        return list(dict.fromkeys(days[::-1]))

    def last_watches(self) -> tuple[list[str], bool]:
        """The numbers of the watches that the last reply about any was about, and whether it listed them."""
        for exchange in self._newest_first[:3]:
            words = language(exchange.memory.language if exchange.memory else self.language)
            templates = (
                words.entry(f"watch.{each}")
                for each in ("set", "already", "done.change", "done.pause", "done.resume")
            )
            pattern = "|".join(re.escape(each.partition("{id}")[0]) for each in templates)
            if numbers := re.findall(rf"(?:{pattern})(\d+)", exchange.reply):
                return numbers, False
            if numbers := re.findall(r"^(\d+)\. ", exchange.reply, re.MULTILINE):
                return numbers, True
        return [], False

    def is_recent(self, exchange: Exchange) -> bool:
        return self.now - exchange.asked_at < RECENT
