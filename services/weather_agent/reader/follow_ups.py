"""Completes a frame from the conversation. A follow-up changes some parts and keeps the rest."""

from weather_agent.reader.conditions import is_feared, settle_measures, shown_measures
from weather_agent.reader.conversation import Conversation
from weather_agent.reader.earlier_days import keep_time, keeps_the_days
from weather_agent.reader.facts import Facts, count_days, facts_of
from weather_agent.reader.frames import ABOUT_WEATHER, Declined, Frame
from weather_agent.reader.lexicon import kinds
from weather_agent.reader.questions import HIGHEST_CRANE_M
from weather_agent.reader.setting import when_of
from weather_language.when import parse_when
from weather_wire.query import Stop

_SUBJECT = ("tests", "measures", "hazards", "severity", "activities", "duration", "base", "height_m")
_MANNER = ("length", "by", "peak", "direction", "than")
_OF_THE_SUBJECT = kinds("of_the_subject")
_OF_THE_MANNER = kinds("of_the_manner")
_HOME = Stop(place="home")
THAT_PLACE = "that_place"


def complete(frame: Frame, conversation: Conversation) -> Frame:
    if frame.intent not in ABOUT_WEATHER:
        return (_with_last_place if frame.intent == "prefer" else _with_watch)(frame, conversation)
    earlier, exchange = conversation.earlier() or (None, None)
    said = facts_of(frame)
    if not earlier and conversation.was_left_to_a_model and said.fits("elliptical"):
        raise Declined("reader.other")
    if conversation.declined_an_order and said.fits("elliptical follow,it,meant"):
        raise Declined("reader.no_watch")
    if (not earlier or exchange is not conversation.last) and said.fits(
        "unit !topic !time_given !stops !figure"
    ):
        return frame.model_copy(update={"intent": "prefer"})
    if said.fits("open !topic stops,time_given !figure !thing"):  # "What's it doing at 8?"
        frame.marks.add("weather")
    settle_measures(frame, shown_measures(earlier) if earlier and said.fits("continues_measure") else [])
    if earlier and exchange:
        is_recent = conversation.is_recent(exchange)
        frame.units = (earlier.units if is_recent else {}) | frame.units
        if frame.intent == earlier.intent == "ask" and (is_recent or frame.shift):
            keep_time(frame, earlier, exchange)
        frame = (
            _with_subject(frame, earlier)
            if earlier.intent == frame.intent == "ask"
            else _beside_watch(frame, earlier)
        )
        if frame.intent == "change":
            return _with_watch(frame, conversation)
        _add_rivals(frame, earlier, conversation)
    _keep_place(frame, conversation)
    return _checked(frame)


def _with_subject(frame: Frame, earlier: Frame) -> Frame:
    said = facts_of(frame)
    if not frame.stops and frame.height_m is None and (earlier.height_m or 0) > HIGHEST_CRANE_M:
        frame.height_m = earlier.height_m  # The mountain is as much the place as its town is.
    if said.fits("elliptical") or (said.fits("ask:best !subject") and earlier.has("can", "need")):
        return _with_same_subject(frame, earlier, said)
    if said.fits("follow !ask !peak") and (frame.tests or earlier.asks <= {"total", "tell"}):
        frame.asks, frame.length = earlier.asks, earlier.length  # "What about snow?"
    if said.fits("ask:count tests !length"):  # "And how many were below zero?"
        frame.length = earlier.length or "day"
    if said.fits("peak and,follow !length") and earlier.peak:  # "And the calmest?"
        frame.length = earlier.length
    if said.fits("activity can !subject !time !clock !stops") and "air_quality" in earlier.measures:
        frame.measures = earlier.measures  # "Is it safe to run?", after the air quality
    if said.fits("subject !ask !time !place") and earlier.by == "hour":  # "Just the rain"
        frame.by = frame.by or earlier.by
    return frame


def _with_same_subject(frame: Frame, earlier: Frame, said: Facts) -> Frame:
    if said.fits("until_over") and facts_of(earlier).fits("tests ask:next,ask:when !until_over"):
        return earlier  # The spell that was found is told with its end.
    has_manner = bool(frame.asks - {"tell", "whether"}) or said.fits("length,peak,compare,trend")
    has_manner |= bool(earlier.direction) and said.fits("place time")
    for part in (*_SUBJECT, *([] if has_manner else _MANNER)):
        setattr(frame, part, getattr(frame, part) or getattr(earlier, part))
    if not frame.stops and earlier.stops[1:]:
        frame.stops = [Stop(place=stop.place) for stop in earlier.stops]
    frame.asks = frame.asks if has_manner else earlier.asks
    frame.gap = frame.gap or (earlier.gap if earlier.has("summit") and frame.height_m is None else None)
    kept = _OF_THE_SUBJECT | (set() if has_manner else _OF_THE_MANNER)
    kept |= set() if said.fits("time,clock") else {"tense:past", "tense:future", "tense:now", "is"}
    frame.marks = (frame.marks - {"open"}) | (earlier.marks & kept) | {"follows"}
    # In other units, a limit that has none would turn into another limit. A comparison has no use for one.
    is_bare = any(each.number and not each.unit for each in frame.tests)
    # After "Will it rain?", the better day is not the one with rain.
    is_unwanted = said.fits("ask:best !tests") and is_feared(frame)
    if said.fits("ask:compare") or is_unwanted or (is_bare and said.fits("unit !figure !tests")):
        frame.measures, frame.tests, frame.asks = shown_measures(frame), [], frame.asks & {"compare", "best"}
    if frame.figure and len(limits := [each for each in frame.tests if each.number is not None]) == 1:
        limits[0].number, limits[0].unit = frame.figure.number, frame.figure.unit or limits[0].unit
        frame.figure = None
        settle_measures(frame, [])
    return frame


def _beside_watch(frame: Frame, earlier: Frame) -> Frame:
    """ "Warn me if that happens" takes the last question's tests, and "And in York too" repeats a watch."""
    said = facts_of(frame)
    if frame.intent == "watch" and said.fits("!topic"):
        frame.tests, frame.hazards = earlier.tests, earlier.hazards
        frame.marks |= earlier.marks & {"alerts", "either"}
    elif frame.intent == "ask" and said.fits("changes_last_watch"):
        if (earlier.intent == "briefing" or earlier.told) and "moment" in said:
            frame.told, frame.hours = frame.hours, []
        return Frame(intent="change", marks={"it", f"last.{earlier.intent}"}, becomes=frame)
    elif frame.intent == "ask" and said.fits("unit !topic !stops"):
        raise Declined("reader.no_edit")
    elif frame.intent == "ask" and said.fits("follow,and stops elliptical !time_given !ask"):
        return earlier.model_copy(update={"stops": frame.stops, "marks": earlier.marks - {"tense:future"}})
    return frame


def _add_rivals(frame: Frame, earlier: Frame, conversation: Conversation) -> None:
    """ "Which is colder?" and "Is Lyon warmer?" set places or days against those just asked about."""
    said, recent, days = facts_of(frame), conversation.recent_stops(), conversation.recent_days()
    if said.fits("!stops ask:which !length compare,peak,ask:best | !stops by:place"):
        if len(recent) > 1:
            frame.stops = recent
        elif len(days) > 1 and "time" not in said and parse_when(" and ".join(days)):
            frame.days, frame.hours = " and ".join(days), []
            frame.length = "month" if all(count_days(each) > 27 for each in days) else None
    elif said.fits("against_last_time") and earlier.has_time:
        then = when_of(earlier.days, earlier.hours)
        frame.than = then if then != when_of(frame.days, frame.hours) else None
    elif said.fits("compare,ask:compare stops !many_places !than_time !normal !time") and recent:
        # After a comparison, its first place stays. After single places, the latest does.
        rival = recent[0] if earlier.stops[1:] or earlier.direction else recent[-1]
        if (rival.place or "").startswith(frame.stops[0].place or ""):
            return
        is_second = said.fits("than,follows,ask:compare")
        frame.stops = [rival, *frame.stops] if is_second else [*frame.stops, recent[-1]]
        frame.marks.add("than")


def _keep_place(frame: Frame, conversation: Conversation) -> None:
    """The tools keep to the places of the last weather, so only those named since then are passed on."""
    said, profile = facts_of(frame), conversation.profile
    if said.fits("vague_place !apart") and (frame.stops or conversation.has_named_a_place()):
        frame.gap = None  # "On site" and "in the orchard" are at the place that is being talked of.
    # A briefing is for every day, and so is not about a place that was asked about in passing.
    is_a_habit = frame.intent == "briefing" and conversation.has_named_a_place()
    means_home = said.fits("here !stops") or (
        is_a_habit and said.fits("!stops !there !it !follow !vague_place")
    )
    if said.fits("than compare stops !many_stops !than_time !normal") or (means_home and profile.home):
        frame.stops = [_HOME, *frame.stops]
    since = conversation.since_last_weather()
    for each in since:
        named = [Stop(place=name) for name in each.names if name in profile.places and not profile.home]
        stops = [_HOME] if each.home else named[:1] or [Stop(place=stop.place) for stop in each.stops]
        frame.stops = frame.stops or (
            [] if frame.gap or each.which or (each.has("other") and "there" not in said) else stops
        )
    # The day of a question that could not be answered carries over to the next.
    if since and facts_of(since[0]).fits("partial !other topic,stops !today") and frame.intent == "ask":
        named_then = {stop.place for stop in since[0].stops}
        is_same_place = not named_then or {stop.place for stop in frame.stops} <= named_then
        if (
            is_same_place
            and not frame.has_time
            and keeps_the_days(frame.model_copy(update={"stops": []}), since[0])
        ):
            frame.days, frame.hours = since[0].days, since[0].hours


def _with_watch(frame: Frame, conversation: Conversation) -> Frame:
    """Words such as "it" and "the second one" mean watches only where the talk has just been of some."""
    numbers, is_a_list = conversation.last_watches()
    if frame.position:
        at = len(numbers) if frame.position == "last" else int(frame.position)
        frame.which = " ".join(numbers[at - 1 : at]) if is_a_list or frame.position == "last" else ""
    elif frame.intent == "list" or frame.has("watch", "briefing", "alerts", "all"):
        return frame
    elif frame.has("it") or ((frame.until or frame.becomes) and not frame.which):
        if is_a_list and numbers[1:]:
            return frame  # The tool asks which.
        frame.which = " ".join(numbers)
    if not (frame.which and numbers):
        raise Declined("reader.no_command")
    return frame


def _with_last_place(frame: Frame, conversation: Conversation) -> Frame:
    """ "Make that my home" and "Save it as work" are about the place that was just talked of."""
    if THAT_PLACE not in (frame.home, *(each for own in frame.names.values() for each in own)):
        return frame
    if not (places := [stop.place for stop in conversation.recent_stops()[-1:] if stop.place]):
        raise Declined("reader.no_command")
    frame.home = places[0] if frame.home == THAT_PLACE else frame.home
    frame.names = {name: places if own == [THAT_PLACE] else own for name, own in frame.names.items()}
    return frame


def _checked(frame: Frame) -> Frame:
    if frame.shift:
        raise Declined("reader.half_read_time", frame.shift.replace("_", " "))
    if (
        frame.tests
        and frame.intent == "ask"
        and facts_of(frame).fits("stay moment !time !clock !timed !follows")
    ):
        raise Declined("reader.which_hours")  # "The whole time" is not one hour.
    if frame.duration and frame.intent == "ask" and facts_of(frame).fits("today !hours !tests !searching"):
        count, unit = (frame.duration // 24, "days") if frame.has("in_days") else (frame.duration, "hours")
        frame.days, frame.duration = f"next {count} {unit}", None  # "the 10 day forecast"
        frame.marks.discard("duration")
    figure = frame.figure
    if (
        figure
        and frame.intent == "ask"
        and (figure.measure == "temperature" or figure.unit in ("C", "F"))
        and not frame.has("open")
    ):
        # "Is it around 80 °F?" is answered by the temperature itself.
        frame.measures, frame.figure = [*frame.measures, figure.measure or "temperature"], None
    if (
        frame.intent == "ask"
        and not frame.gap
        and not facts_of(frame).fits(
            "topic,follows | stops !ask | stops !thing !ask:when | time_given !thing !ask !is"
        )
    ):
        raise Declined("reader.other")
    return frame
