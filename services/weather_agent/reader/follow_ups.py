"""Completes a frame from the conversation, or declines it if the two do not fit together.

The `moves` table in data/decisions.toml chooses a move: the way in which a message builds on the previous
request. A message that fits no move is declined, because guessing could answer the wrong question.
"""

from weather_agent.reader.conditions import settle_measures, shown_measures
from weather_agent.reader.conversation import Conversation
from weather_agent.reader.earlier_days import keep_time, settle_last_year
from weather_agent.reader.earlier_places import add_rivals, keep_place
from weather_agent.reader.facts import facts_of
from weather_agent.reader.frames import ABOUT_WEATHER, Declined, Frame
from weather_agent.reader.moves import MOVES
from weather_agent.reader.references import with_references


def complete(frame: Frame, conversation: Conversation) -> Frame:
    if frame.intent in ABOUT_WEATHER:
        frame = _after_last_request(frame, conversation)
    if frame.intent not in ABOUT_WEATHER:
        return with_references(frame, conversation)
    keep_time(frame, conversation)
    if facts_of(frame).fits("intent:ask !past plural !days | intent:ask soon plural,length:day,length:night"):
        frame.days = "next 7 days"  # "the mornings", or "any day soon"
    add_rivals(frame, conversation)
    settle_last_year(frame, conversation.now)
    keep_place(frame, conversation)
    _settle_figures(frame)
    if doubt := facts_of(frame).decide("doubts"):
        raise Declined(f"reader.{doubt}", frame.shift.replace("_", " ") if frame.shift else "")
    return frame


def _after_last_request(frame: Frame, conversation: Conversation) -> Frame:
    last = conversation.last_request()
    said = facts_of(frame, last)
    if (move := said.decide("moves")) not in MOVES:
        raise Declined(f"reader.{move}")
    bare_limit = said.decide("bare_limits")
    at_hand = shown_measures(last) if last and bare_limit == "last" else []
    settle_measures(frame, at_hand, may_be_temperature=bare_limit != "unclear")
    if move != "prefer":
        frame.units = conversation.recent_units() | frame.units
    frame.marks.add(f"move:{move}")
    return MOVES[move](frame, last or Frame())


def _settle_figures(frame: Frame) -> None:
    """Interprets a duration or a figure that is not attached to any condition in the question."""
    facts, figure = facts_of(frame), frame.figure
    if frame.duration and facts.fits("intent:ask today !hours !tests !searching !peak"):
        count, unit = (frame.duration // 24, "days") if frame.has("in_days") else (frame.duration, "hours")
        frame.days, frame.duration = f"next {count} {unit}", None  # "the 10 day forecast"
        frame.marks.discard("duration")
    is_a_temperature = figure and (figure.measure == "temperature" or figure.unit in ("C", "F"))
    if is_a_temperature and facts.fits("intent:ask !open"):
        # "Is it around 80 °F?" is answered by the temperature itself.
        frame.measures, frame.figure = [*frame.measures, "temperature"], None
