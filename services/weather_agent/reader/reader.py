"""From a question, and those before it, to tool calls."""

from datetime import timedelta
from functools import lru_cache

from weather_agent.errors import OverLimit
from weather_agent.loop.transcript import Plan
from weather_agent.reader.reading import Reading
from weather_agent.reader.sentence import Sentence
from weather_agent.reader.vocabulary import Vocabulary
from weather_agent.store.records import Asked, ExchangeRecord, ToolCall
from weather_common.languages import language
from weather_common.when import NOW, parse_when
from weather_gazetteer import Gazetteer, fold
from weather_wire.limits import PLACES

MOST_UNKNOWN_WORDS = 2
# After this long, the "tomorrow" of an earlier question is no longer what a follow-up is about.
TIME_CARRIES_OVER = timedelta(hours=1)


class WeatherReader:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self._vocabulary = Vocabulary(language())
        # A question is read when it arrives, and again in each turn.
        self._sentence = lru_cache(maxsize=1024)(self._parse)

    def check_limits(self, text: str) -> None:
        if len(set(self._sentence(text, False).places)) > PLACES:
            raise OverLimit(f"A question may name at most {PLACES} places.")

    def read(self, asked: Asked, history: list[ExchangeRecord]) -> Plan:
        last = next((each for each in reversed(history) if each.reading), None)
        sentence = self._sentence(asked.text, bool(last and last.asks_user))
        say = self._vocabulary.language.say
        chosen = _choice(asked.text, last)
        is_follow_up = bool(last and (sentence.places or sentence.has("time", "units") or chosen))
        if sentence.has("other_topics") or not (
            sentence.names_a_topic or is_follow_up or _is_terse(sentence)
        ):
            courtesy = (
                "thanks" if sentence.has("thanks") else "help" if sentence.has("greetings") else "other"
            )
            return Plan(reply=say(f"reader.{courtesy}"))
        if not chosen and len(sentence.unknown) > MOST_UNKNOWN_WORDS * sentence.names_a_topic:
            return Plan(
                reply=say("reader.unsure", words=" ".join(each.text for each in sentence.unknown[:5]))
            )

        reading = sentence.reading()
        reading.places = chosen or reading.places
        if last:
            _take_over(reading, sentence, last, is_recent=asked.asked_at - last.asked_at < TIME_CARRIES_OVER)
        if not reading.places and not sentence.has("here"):
            reading.places = next(
                ([p.label for p in each.places] for each in reversed(history) if each.places), []
            )
        stored = reading.model_dump(exclude_defaults=True) | {"places": reading.places}
        if not reading.places:
            return Plan(reply=say("place.missing"), asks_user=True, reading=stored)
        return Plan(calls=[_call(reading, sentence)], reading=stored)

    def _parse(self, text: str, expects_place: bool) -> Sentence:
        return Sentence(text, self._vocabulary, self._gazetteer, expects_place)


def _is_terse(sentence: Sentence) -> bool:
    """ "Cork now?" can be about nothing else here."""
    return bool(sentence.places) and not sentence.unknown and not sentence.has("open", "yes_or_no", "plain")


def _choice(text: str, last: ExchangeRecord | None) -> list[str]:
    """The one offered place that a reply such as "the one in Illinois" picks out."""
    words = set(fold(text).split())
    offered = {label: set(fold(label).split()) for label in (last.choices if last else [])}
    shared = set.intersection(*offered.values()) if offered else set()
    matching = [label for label, own in offered.items() if words & (own - shared)]
    return matching if len(matching) == 1 else []


def _take_over(reading: Reading, sentence: Sentence, last: ExchangeRecord, is_recent: bool) -> None:
    earlier = Reading.model_validate(last.reading)
    is_whole = sentence.names_a_topic and bool(reading.places) and not sentence.has("follow_ups")
    if is_recent and (last.asks_user or not is_whole):
        reading.when = reading.when or earlier.when
    reading.units = reading.units or earlier.units
    if not sentence.names_a_topic:
        for name in ("check", "measure", "above", "below", "pick"):
            setattr(reading, name, getattr(earlier, name))


def _call(reading: Reading, sentence: Sentence) -> ToolCall:
    when = reading.when
    if when is None and sentence.has("future", "forecast"):
        when = "today"
    is_now = when is None or parse_when(when) is NOW
    arguments = reading.model_dump(exclude_none=True, exclude={"when"})
    if is_now:
        return ToolCall(name="get_weather", arguments=arguments)
    return ToolCall(name="get_forecast", arguments={**arguments, "when": when})
