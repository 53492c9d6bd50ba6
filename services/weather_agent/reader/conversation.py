"""What the parser knows of the conversation so far."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import takewhile
from typing import Literal, NamedTuple

from pydantic import BaseModel

from weather_agent.reader.frames import Frame
from weather_language import language
from weather_language.when.parts import days_and_hours
from weather_wire.profiles import Profile
from weather_wire.query import Stop
from weather_wire.questions import Place

RECENT = timedelta(hours=1)
"""For this long, a follow-up keeps the time and the units of the question before it."""
_MOST_COMPARED = 5


class Memory(BaseModel):
    """What is stored of a message. A field may be added only with a default."""

    parser: Literal[2]
    language: str = "en"
    frames: list[Frame] = []
    unread: list[str] = []
    """The words that were not understood. If there are any, the frames hold only part of the message."""
    offer: str = ""
    """The offer that "yes" accepts. It applies only if it was in the reply, and a model's reply omits it."""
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
        """The last exchange, if it was fully parsed and its reply asked the user for clarification."""
        last = self.last
        return (
            last
            if last and last.asks_user and last.memory and last.memory.frames and not last.memory.unread
            else None
        )

    def last_request(self) -> Frame | None:
        """The request that a follow-up refers to. One that was not fully parsed is marked `partial`."""
        for exchange in self._newest_first:
            memory = exchange.memory
            if not memory or (memory.unread and (exchange.places or not memory.frames)):
                return Frame(marks={"partial", "weather"})  # A model answered, or nothing was understood.
            for frame in reversed(memory.frames):
                # A follow-up that was not understood is skipped, so the request before it still applies.
                if frame.intent not in ("prefer", "list") and not frame.has("not_followed"):
                    marks = frame.marks | {"just_now"} if exchange is self.last else frame.marks
                    return frame.model_copy(update={"marks": marks}, deep=True)
        return None

    def last_question(self) -> tuple[Frame, Exchange] | None:
        """The latest question whose place and time a follow-up can inherit, with its exchange.

        If a model has since answered a message that was not parsed, the frame has only the mark
        `unread_time`.
        """
        for exchange in self._newest_first:
            if not (memory := exchange.memory) or (memory.unread and exchange.places):
                return Frame(marks={"unread_time"}), exchange
            for frame in reversed(memory.frames):
                is_a_setting = frame.days or frame.stops or frame.has("unread_time")
                if (
                    frame.intent == "ask"
                    and not frame.has("other", "not_followed")
                    and (is_a_setting or not memory.unread)
                ):
                    return frame.model_copy(deep=True), exchange
        return None

    def occasion(self) -> Frame | None:
        """The question that gave the time of an outing, which "for the wedding" later stands for."""
        frames = [frame for frame in self._recent_frames() if frame.intent == "ask" and frame.days]
        of_outings = (each for each in frames if "outing" in each.activities)
        # A later question about another day may have moved the plan.
        ahead = next((each.days for each in frames if not each.has("tense:past", "shift")), None)
        return next((each for each in of_outings if each.days == ahead), None)

    def day_at(self, place: str) -> str | None:
        """The day that a recent itinerary gave for the place."""
        stops = (stop for frame in self._recent_frames() for stop in frame.stops if stop.when)
        return next((days_and_hours(each.when or "")[0] for each in stops if each.place == place), None)

    def recent_units(self) -> dict[str, str]:
        """The units that were last asked for, unless a preference has been saved since."""
        for exchange in takewhile(self.is_recent, self._newest_first):
            for frame in reversed(exchange.memory.frames if exchange.memory else []):
                if frame.units:
                    return {} if frame.intent == "prefer" else frame.units
        return {}

    def since_last_weather(self) -> list[Frame]:
        """Recent frames since the last weather answer, newest first. The tools never saw their places."""
        later = takewhile(lambda each: not each.places, self._newest_first)
        return [
            frame
            for each in later
            if each.memory and self.is_recent(each)
            for frame in reversed(each.memory.frames)
        ]

    def recent_stops(self) -> list[Stop]:
        """The places of the recent weather answers, oldest first."""
        run = [each for each in takewhile(self.is_recent, self._newest_first) if each.places]
        # A correction or a list of places replaces the places before it.
        ends = (
            at + 1 for at, each in enumerate(run) if _is_a_correction(each) or (each.places[1:] and not at)
        )
        run = run[: min(next(ends, _MOST_COMPARED), _MOST_COMPARED)]
        # A label made of coordinates cannot be looked up as a name, so the user's own words are used.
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
        """The watch numbers in the latest reply that mentioned watches, and whether that reply was a list."""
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

    def _recent_frames(self) -> list[Frame]:
        recent = (each.memory for each in takewhile(self.is_recent, self._newest_first) if each.memory)
        return [frame for each in recent for frame in each.frames]

    def is_recent(self, exchange: Exchange) -> bool:
        return self.now - exchange.asked_at < RECENT


def _is_a_correction(exchange: Exchange) -> bool:
    frames = exchange.memory.frames if exchange.memory else []
    return any(each.stops and each.has("meant", "talk:no") for each in frames)
