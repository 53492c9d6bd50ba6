"""When a sentence must not be answered with weather, and what to say instead."""

from itertools import dropwhile

from weather_agent.reader.sentence import Sentence
from weather_agent.reader.topics import is_set_against_elsewhere
from weather_common.when.words import is_a_count_of_time

# How many words may be unknown beside a word like "forecast", and beside one like "hot".
UNKNOWN_BESIDE_SURE = 4
UNKNOWN_BESIDE_WEAK = 1
_OF_THE_MOMENT = (
    "weather",
    "forecast",
    "measures",
    "air",
    "sun",
    "alerts",
    "future",
    "past",
    "present",
    "outdoors",
)
_TERSE = (
    "place",
    "time",
    "comma",
    "stop",
    "place_joins",
    "place_leads",
    "position_leads",
    "weak_leads",
    "determiners",
    "units",
)


def doubt_about(text: str, sentence: Sentence, is_in_conversation: bool, expects_place: bool) -> str | None:
    say, unknown = sentence.vocabulary.language.say, sentence.words(None)
    if (lacking := _not_covered(sentence)) and not sentence.has("other_topics"):
        return say("reader.not_covered", words=" ".join(lacking))
    if not _is_about_weather(sentence, is_in_conversation, expects_place):
        if sentence.has("thanks") and len(unknown) <= 2 and not sentence.has("other_topics", "open", "time"):
            return say("reader.thanks")
        return say("reader.help" if sentence.has("greetings") and not unknown else "reader.other")
    vocabulary = sentence.vocabulary
    is_a_command = vocabulary.patterns["commands"].match(vocabulary.without_courtesies(text))
    if is_a_command and not (sentence.places or sentence.has("time")):
        return say("reader.no_command")
    # Mostly unknown words are another language, and "temps" in it is no sign of a temperature.
    known = sum(token.is_word and token.role not in (None, "place") for token in sentence.tokens)
    if len(unknown) > min(known, UNKNOWN_BESIDE_SURE) or any(map(is_a_count_of_time, unknown)):
        return say("reader.unsure", words=" ".join(unknown[:5]))
    if sentence.has("comparatives") and sentence.has("than") and not _has_other_side(sentence):
        return say("reader.than_what")
    return say("reader.excluded") if sentence.follows("excluding", "place", "time") else None


def _not_covered(sentence: Sentence) -> list[str]:
    words = sentence.words("not_covered")
    is_the_reason = sentence.has("checks", "weak_checks") and {*words} <= {*sentence.words_among("sights")}
    return sentence.matches("not_measured")[:1] or ([] if is_the_reason else words)


def _has_other_side(sentence: Sentence) -> bool:
    """Which "warmer than this one" lacks."""
    after = {each.role for each in dropwhile(lambda each: each.role != "than", sentence.tokens)}
    is_elsewhere = len(sentence.places) > 1 or is_set_against_elsewhere(sentence)
    return is_elsewhere or not after.isdisjoint(("time", "normal", "limit"))


def _is_about_weather(sentence: Sentence, is_in_conversation: bool, expects_place: bool) -> bool:
    unknown = sentence.words(None)
    has_setting = bool(sentence.places) or sentence.has("time", "here", "shifts")
    if sentence.is_surely_weather:
        is_about_a_thing = sentence.follows("checks", None) or sentence.follows("hazards", None)
        is_here_and_now = has_setting or sentence.has(*_OF_THE_MOMENT)
        is_weather = is_here_and_now or not (
            is_about_a_thing and sentence.has("open")
        )  # "How do tornadoes form?"
    elif sentence.names_a_topic:
        # "How hot should chicken be?"
        is_about_a_thing = sentence.follows("future", None)
        is_said_of_something = (
            has_setting
            or sentence.has("outdoors", "units", "alerts")
            or (sentence.has("future") and not (is_about_a_thing and sentence.has("open")))
            or not unknown
        )
        # Each further sign of weather makes room for one more word that is not known.
        signs = (
            ("future",),
            ("time",),
            ("outdoors",),
            ("advice", "activities"),
            ("weak_checks", "weak_measures"),
        )
        room = max(UNKNOWN_BESIDE_WEAK, sum(sentence.has(*each) for each in signs))
        is_weather = is_said_of_something and len(unknown) <= room
    elif is_in_conversation:
        is_led_in = expects_place or sentence.has("follow_ups")
        may_be_unknown = 2 if is_led_in else bool(sentence.places) and not sentence.has("open", "when")
        is_weather = (has_setting or sentence.has("units") or sentence.asks_only_when) and len(
            unknown
        ) <= may_be_unknown
    else:  # "Cork now?" can be about nothing else here
        is_weather = has_setting and all(each.role in _TERSE for each in sentence.tokens)
    is_weather |= sentence.has("looks") and has_setting and not unknown  # "How does Sunday look?"
    is_an_errand = sentence.has("errands") and not (
        has_setting and sentence.has("weather", "forecast", "checks")
    )
    is_a_conversion = sentence.has("number") and {"°C", "°F"} <= {*sentence.values("units")}
    is_general = sentence.matches("general_knowledge") and not sentence.has("time", "outdoors", "here")
    return is_weather and not (is_an_errand or is_a_conversion or is_general or sentence.has("other_topics"))
