"""What a follow-up takes over from the question before it."""

import re
from datetime import timedelta
from itertools import takewhile

from durable_agent import Asked, ToolCall
from weather_agent.answers.results import WeatherExchange
from weather_agent.reader.earlier_days import in_earlier_days
from weather_agent.reader.orders import Order
from weather_agent.reader.reading import Reading
from weather_agent.reader.sentence import Sentence, as_one_time
from weather_agent.reader.topics import WEATHER
from weather_common.when import parse_when
from weather_common.when.words import plain
from weather_gazetteer import fold
from weather_wire.limits import PLACES

# After this long, the "tomorrow" of an earlier question is no longer what a follow-up is about.
TIME_CARRIES_OVER = timedelta(hours=1)
_AHEAD = re.compile(r"\b(next|tomorrow|tonight)\b")
_DATE = re.compile(r"\d(st|nd|rd|th)\b|\d-\d\d-\d")


def chosen_place(text: str, last: WeatherExchange) -> str | None:
    """The one offered place that a reply such as "the one in Illinois" picks out."""
    words = set(fold(text).split())
    offered = {label: set(fold(label).split()) for label in last.choices}
    shared = set.intersection(*offered.values()) if offered else set()
    matching = [label for label, own in offered.items() if words & (own - shared)]
    by_number = [label for number, label in enumerate(offered, start=1) if words == {str(number)}]
    return next(iter(matching if len(matching) == 1 else by_number), None)


def completed_order(earlier: Reading, text: str, sentence: Sentence, last: WeatherExchange) -> Order | None:
    """An order that was asked about, with the place or the watch's number that the user has now given."""
    places = [chosen] if (chosen := chosen_place(text, last)) else sentence.places
    if earlier.orders[0].name == "change_watches":
        added = (
            {"which": text}
            if re.fullmatch(r"(?:\w+ )?#?\d+(?:\W+(?:\w+ )?\d+)*\W*|all\W*", text.lower())
            else None
        )
    else:
        added = {"place": places[0]} if len(places) == 1 and not sentence.names_a_topic else None
    if not added:
        return None
    calls = (ToolCall(name=each.name, arguments=each.usable_arguments | added) for each in earlier.orders)
    return Order(earlier.language, list({each.model_dump_json(): each for each in calls}.values()))


def is_recent(exchange: WeatherExchange, asked: Asked) -> bool:
    return asked.asked_at - exchange.asked_at < TIME_CARRIES_OVER


def take_from_unread(reading: Reading, said: Sentence, is_just_said: bool) -> None:
    """The "there" and the day of "What is the weather there?", after "Find me a hotel in Lyon for Monday"."""
    is_same_matter = not said.has("other_topics", "excluding", "thanks") and (
        not reading.places or {*map(fold, reading.places)} <= {*map(fold, said.places)}
    )
    if is_just_said and is_same_matter and not reading.when:
        when = as_one_time(said.values("time"))
        reading.when = when if when and parse_when(when) else None
    reading.places = reading.places or said.destinations


def choose_among_earlier(reading: Reading, sentence: Sentence, recent: list[WeatherExchange]) -> None:
    """ "Which is colder?" is about the places, or else the days, that the last questions went through."""
    is_a_choice = sentence.words_among("choosing") and "pick" in reading.asks.get(WEATHER, {})
    if not is_a_choice or reading.places or sentence.words_among("days") or not recent[1:]:
        return
    run = list(takewhile(lambda each: each.places, reversed(recent)))[::-1]
    if not run or len(run[-1].places) > 1:
        return
    # The label of a position is no name to look it up by.
    places = [
        each.asked if each.label[0] in "-0123456789" else each.label for one in run for each in one.places
    ]
    times = [when for each in run if (when := (each.reading or {}).get("when"))]
    if len(set(places)) > 1:
        reading.places = list(dict.fromkeys(places))[-PLACES:]
    elif len(set(times)) > 1 and not sentence.has("time"):
        joined = " and ".join(dict.fromkeys(times))
        reading.when = joined if parse_when(joined) else reading.when


def take_over(reading: Reading, sentence: Sentence, asked: Asked, last: WeatherExchange) -> None:
    earlier = Reading.model_validate(last.reading)
    # After a question that named no place, one that does is a correction of it.
    is_whole = (
        sentence.names_a_topic
        and bool(reading.places and earlier.places)
        and not sentence.has("follow_ups")
        and not (sentence.has("comparatives") and len(sentence.places) == 1)
    )
    # Someone who has named a date is planning for it, and goes on meaning it in the next place.
    is_planning = (
        bool(_DATE.search(earlier.when or "")) and earlier.asks.get(WEATHER, {}).get("tense") != "past"
    )
    if sentence.has("shifts") or (is_recent(last, asked) and (last.asks_user or is_planning or not is_whole)):
        reading.when = in_earlier_days(sentence, reading.when, earlier, last) or reading.when or earlier.when
        reading.units = reading.units or earlier.units
    if earlier.asks and not sentence.names_a_topic:
        reading.asks = earlier.asks
        if WEATHER in reading.asks and _AHEAD.search(plain(reading.when or "")):
            reading.asks = earlier.asks | {WEATHER: earlier.asks[WEATHER] | {"tense": "future"}}
        if WEATHER in reading.asks and sentence.asks_only_when:
            tense = reading.asks[WEATHER].get("tense", "future")
            reading.asks = {WEATHER: {"by": "hour", "tense": tense}}
    _compare_with_earlier_place(reading, sentence, last)
    # Where the last question got its weather, the tools are told its places anyway.
    if not reading.places and not last.places:
        reading.places = earlier.places


def _compare_with_earlier_place(reading: Reading, sentence: Sentence, last: WeatherExchange) -> None:
    """After a question about Porto, "Is it warmer than Lyon?" and "Is Lyon warmer?" are about both."""
    named = set(map(fold, sentence.places))
    others = [each.asked for each in last.places if named.isdisjoint(map(fold, (each.name, each.asked)))]
    if "compare_weather" not in reading.asks or not others or len(sentence.places) != 1:
        return
    if "than" not in reading.asks["compare_weather"]:
        reading.places = [others[0], *sentence.places]
    elif len(others) == 1 and sentence.has("comparatives") and not sentence.has("than", "time", "normal"):
        reading.places = [*sentence.places, *others]
        reading.asks = reading.asks | {"compare_weather": {"is_it": sentence.values("comparatives")[0]}}
