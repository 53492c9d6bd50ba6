"""The places of a follow-up, and the other side of a comparison that names only one."""

from weather_agent.reader.conversation import Conversation
from weather_agent.reader.facts import count_days, facts_of
from weather_agent.reader.frames import Declined, Frame
from weather_agent.reader.questions import HIGHEST_CRANE_M
from weather_agent.reader.setting import when_of
from weather_language.when import parse_when
from weather_language.when.parts import is_a_moment
from weather_wire.query import Stop

_HOME = Stop(place="home")


def add_rivals(frame: Frame, conversation: Conversation) -> None:
    """Adds the recent places or days that "Which is colder?" or "Is Lyon warmer?" compares with."""
    if not (last := conversation.last_question()):
        return
    recent, days = conversation.recent_stops(), conversation.recent_days()
    match facts_of(frame, last[0]).decide("rivals"):
        case "recent" | "those_places" if len(recent) > 1:
            frame.stops = recent
        case "those_places" if count_days(frame.days) < 2:
            raise Declined("reader.which_places")
        case "more_places":
            frame.stops = [*recent, *frame.stops]
        case "recent" if len(days) > 1 and not frame.has("time") and parse_when(" and ".join(days)):
            frame.days, frame.hours = " and ".join(days), []
            frame.length = "month" if all(count_days(each) > 27 for each in days) else None
        case "last_time" if not frame.than:
            # Use the same hours on both sides, so that a whole day is not compared with part of one.
            if not frame.hours and last[0].hours and not any(map(is_a_moment, last[0].hours)):
                frame.hours = last[0].hours
            then = when_of(last[0].days, last[0].hours if frame.hours else [])
            frame.than = then if then != when_of(frame.days, frame.hours) else None
        case "last_place" if recent:
            _add_last_place(frame, last[0], recent)
        case "two_places" if len(recent) > 1:
            frame.stops, frame.marks = [recent[-1], recent[-2]], frame.marks | {"than"}


def _add_last_place(frame: Frame, last: Frame, recent: list[Stop]) -> None:
    # Compare with the first place of a previous comparison, or otherwise with the latest place.
    rival = recent[0] if last.stops[1:] or last.direction else recent[-1]
    corrected = [frame.stops[0] if _are_namesakes(each, frame.stops[0]) else each for each in recent]
    if frame.has("move:edit") and frame.stops[0] in corrected:
        frame.stops = corrected
    elif not _are_namesakes(rival, frame.stops[0]):
        is_second = facts_of(frame).fits("than,move:edit,ask:compare")
        frame.stops = [rival, *frame.stops] if is_second else [*frame.stops, recent[-1]]
        frame.marks.add("than")


def _are_namesakes(known: Stop, said: Stop) -> bool:
    return (said.place or "").casefold().startswith((known.place or "").partition(",")[0].casefold())


def keep_place(frame: Frame, conversation: Conversation) -> None:
    """Fills in the place and the height from the conversation.

    The tools default to the places of the last weather answer, so only places named since then are set.
    """
    said, profile = facts_of(frame), conversation.profile
    last, _ = conversation.last_question() or (Frame(), None)
    if said.fits("!intent:briefing !stops !height !here") and (
        (last.height_m or 0) > HIGHEST_CRANE_M or said.fits("move:edit,shows:wind,shows:gusts")
    ):
        # The height of a mountain or a crane is part of the place, so it is inherited too.
        frame.height_m = last.height_m
    if said.fits("vague_place !apart") and (frame.stops or conversation.has_named_a_place()):
        frame.gap = None  # "On site" and "in the orchard" are at the place that is being talked of.
    # A briefing recurs, so it defaults to home and not to a place that was asked about in passing.
    is_a_habit = said.fits("intent:briefing !stops !there !it !follow !vague_place")
    means_home = said.fits("here !stops") or (is_a_habit and conversation.has_named_a_place())
    if said.fits("than compare stops !many_stops !than_time !normal") or (means_home and profile.home):
        frame.stops = list(dict.fromkeys([_HOME, *frame.stops]))
    if not frame.stops and not frame.gap:
        frame.stops = _named_since(conversation, "there" in said)


def _named_since(conversation: Conversation, is_pointed_at: bool) -> list[Stop]:
    profile = conversation.profile
    for each in conversation.since_last_weather():
        saved = [Stop(place=name) for name in each.names if name in profile.places and not profile.home]
        named = [Stop(place=stop.place) for stop in (each.becomes or each).stops]
        stops = [_HOME] if each.home else saved[:1] or named
        if each.has("unread_place") and not each.has("other"):
            raise Declined("reader.which_place")
        if stops and (each.becomes or not each.which) and (is_pointed_at or not each.has("other")):
            return stops
    return []
