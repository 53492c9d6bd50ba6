"""From a question, and those before it, to a plan. When it is unsure it says so, and never guesses."""

from functools import lru_cache
from itertools import takewhile

from weather_agent.errors import OverLimit
from weather_agent.loop.transcript import Plan
from weather_agent.reader.calls import calls_for
from weather_agent.reader.follow_ups import chosen_place, completed_order, take_over
from weather_agent.reader.preferences import Stated, find_preference
from weather_agent.reader.reading import Reading
from weather_agent.reader.sentence import Sentence, as_one_time
from weather_agent.reader.topics import WEATHER, asks_of, is_length
from weather_agent.reader.vocabulary import Vocabulary
from weather_agent.reader.watches import find_order
from weather_agent.store.records import Asked, ExchangeRecord, ToolCall
from weather_common.languages import language, languages
from weather_common.when.words import is_a_count_of_time
from weather_gazetteer import Gazetteer
from weather_wire.limits import PLACES
from weather_wire.profiles import Profile

# How many words may be unknown beside a word like "forecast", and beside one like "hot".
UNKNOWN_BESIDE_SURE = 4
UNKNOWN_BESIDE_WEAK = 1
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


class WeatherReader:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self._vocabularies = [Vocabulary(each) for each in languages()]
        # A question is read when it arrives, and again in each turn.
        self._sentence = lru_cache(maxsize=256)(self._parse)

    def check_limits(self, text: str) -> None:
        # Even with the shortest names, so many places take this many characters.
        if len(text) > 3 * PLACES and len(self._sentence(text, "en", (), False).places) > PLACES:
            raise OverLimit(f"A question may name at most {PLACES} places.")

    def read(self, asked: Asked, history: list[ExchangeRecord], profile: Profile) -> Plan:
        last = next((each for each in reversed(history) if each.reading), None)
        earlier = Reading.model_validate(last.reading if last else {})

        def read(text: str, language: str, expects_place: bool = False) -> Sentence:
            return self._sentence(text, language, tuple(profile.places), expects_place)

        order = find_order(asked.text, self._vocabularies, read)
        if not order and last and last.asks_user and earlier.orders:
            order = completed_order(earlier, asked.text, read(asked.text, earlier.language, True), last)
        if not order:
            return self._read_question(asked, history, profile, last, earlier)
        if not order.calls:
            reply = language(order.language).say("reader.no_watch")
            return Plan(reply=reply, language=order.language, wishes=("set_watch",))
        reading = Reading(language=order.language)
        if order.is_also_a_question:
            reading = Reading.model_validate(
                self._read_question(asked, history, profile, last, earlier).reading or {}
            )
        reading.orders = order.calls
        return _plan(reading)

    def _read_question(
        self,
        asked: Asked,
        history: list[ExchangeRecord],
        profile: Profile,
        last: ExchangeRecord | None,
        earlier: Reading,
    ) -> Plan:
        stated = find_preference(
            asked.text, self._vocabularies, lambda text: self._sentence(text, earlier.language, (), True)
        )
        text = stated.rest if stated else asked.text
        expects_place = bool(last and last.asks_user)
        sentence = self._sentence(
            text, stated.language if stated else earlier.language, tuple(profile.places), expects_place
        )
        if earlier.asks and not earlier.places and not sentence.places and len(sentence.words(None)) == 1:
            # It was answered for home, so a bare "Stanford." says which place was meant.
            again = self._sentence(text, earlier.language, (), True)
            sentence = again if again.places and not again.unlisted_places else sentence
        chosen = chosen_place(text, last) if last else None

        if not stated and expects_place and earlier.preference and not sentence.names_a_topic:
            stated = _answered(earlier, [chosen] if chosen else sentence.places)
        objection = (
            None
            if chosen
            else _objection(sentence, is_in_conversation=bool(earlier.asks), expects_place=expects_place)
        )
        if stated and (objection or not sentence.names_a_topic):
            return _plan(Reading(language=stated.language, preference=stated.arguments))
        if objection:
            return objection

        reading = _reading(sentence, profile)
        reading.places = [chosen] if chosen else reading.places
        if stated:  # the two run side by side, so the question cannot count on what is being saved
            reading.preference, reading.units = (
                stated.arguments,
                reading.units or stated.arguments.get("units"),
            )
            reading.places = reading.places or [each for each in [stated.arguments.get("home")] if each]
        reading.places = reading.places or self._mentioned_in_passing(history, reading.language)
        if last:
            take_over(reading, sentence, asked, last)
        return _plan(reading)

    def _mentioned_in_passing(self, history: list[ExchangeRecord], language: str) -> list[str]:
        """The "there" of "What is the weather there?", after "Find me a hotel in Lyon"."""
        for exchange in takewhile(lambda each: not (each.reading or each.places), reversed(history)):
            if places := self._sentence(exchange.question, language, (), False).destinations:
                return places[-1:]
        return []

    def is_on_another_topic(self, text: str) -> bool:
        sentence = self._sentence(text, "en", (), False)
        return sentence.has("other_topics", "errands") and not (
            sentence.places or sentence.has("time", "weather", "forecast")
        )

    def tells_weather(self, statement: str) -> bool:
        """As "It stays dry in Lyon" and "It is sunny" do, and "Rain forms in clouds" does not."""
        sentence = self._parse(statement, "en", (), False)
        is_placed = bool(sentence.places) or sentence.has("time", "future", "outdoors", "here")
        has_condition = sentence.has("checks") or (
            is_placed and set(sentence.values("weak_checks")) - {"nice"}
        )
        return bool(has_condition) and (is_placed or len(sentence.words(None)) <= 1)

    def _parse(self, text: str, likelier: str, saved_names: tuple[str, ...], expects_place: bool) -> Sentence:
        vocabularies = sorted(self._vocabularies, key=lambda each: each.language.code != likelier)
        return Sentence(text, vocabularies, self._gazetteer, saved_names, expects_place)


def _objection(sentence: Sentence, is_in_conversation: bool, expects_place: bool) -> Plan | None:
    """Why the sentence cannot be taken for a weather question, if it cannot."""
    language, unknown = sentence.vocabulary.language, sentence.words(None)
    has_setting = bool(sentence.places) or sentence.has("time", "here")
    if sentence.is_surely_weather:
        is_weather = True
    elif sentence.names_a_topic:
        is_said_of_something = (
            has_setting or sentence.has("outdoors", "units", "future", "alerts") or not unknown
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
        is_weather = (has_setting or sentence.has("units")) and len(unknown) <= may_be_unknown
    else:  # "Cork now?" can be about nothing else here
        is_weather = has_setting and all(each.role in _TERSE for each in sentence.tokens)
    is_weather |= sentence.has("looks") and has_setting and not unknown  # "How does Sunday look?"
    is_an_errand = sentence.has("errands") and not (
        has_setting and sentence.has("weather", "forecast", "checks")
    )
    if sentence.has("other_topics") or is_an_errand or not is_weather:
        courtesy = "thanks" if sentence.has("thanks") else "help" if sentence.has("greetings") else "other"
        return Plan(reply=language.say(f"reader.{'other' if unknown else courtesy}"), language=language.code)
    # Mostly unknown words are another language, and "temps" in it is no sign of a temperature.
    known = sum(token.is_word and token.role not in (None, "place") for token in sentence.tokens)
    if len(unknown) > min(known, UNKNOWN_BESIDE_SURE) or any(map(is_a_count_of_time, unknown)):
        return Plan(reply=language.say("reader.unsure", words=" ".join(unknown[:5])), language=language.code)
    if vague := _vague_time(sentence):
        reply = language.say("reader.vague_time", words=" ".join(vague))
        stored = _reading(sentence, Profile()).model_dump(exclude_defaults=True)
        return Plan(reply=reply, asks_user=True, reading=stored, language=language.code)
    return None


def _vague_time(sentence: Sentence) -> list[str]:
    """A holiday needs its date: the weekend of "Labor Day weekend" is not this one."""
    times = sentence.values("time")
    holiday = sentence.words("holidays") if not times or times == ["weekend"] else []
    return holiday or ([] if times else sentence.words("vague_times"))


def _reading(sentence: Sentence, profile: Profile) -> Reading:
    asks = asks_of(sentence)
    if WEATHER in asks and sentence.has(
        "past", "future", "forecast", "weak_measures", "picks", "comparatives"
    ):
        asks[WEATHER]["tense"] = "past" if sentence.has("past") and not sentence.has("future") else "future"
    before, after = sentence.times()
    times = [*before, *([] if "than" in asks.get("compare_weather", {}) else after)]
    places = sentence.places or ["home"] * sentence.has("here")
    return Reading(
        language=sentence.vocabulary.language.code,
        # With no home set, "here" is best taken for the place of the conversation.
        places=[] if places == ["home"] and not profile.home else places,
        when=as_one_time([each for each in times if not ("find_window" in asks and is_length(each))]),
        units=sentence.units,
        asks=asks,
    )


def _answered(earlier: Reading, places: list[str]) -> Stated | None:
    """A preference whose place was unknown or a toss-up, with the place that the user has now given."""
    arguments = dict(earlier.preference or {})
    if len(places) != 1 or len(arguments.get("places", [])) > 1:
        return None
    return Stated(
        arguments | ({"places": places} if "places" in arguments else {"home": places[0]}),
        earlier.language,
        "",
    )


def _plan(reading: Reading) -> Plan:
    saving = (
        [] if reading.preference is None else [ToolCall(name="set_preferences", arguments=reading.preference)]
    )
    stored = reading.model_dump(exclude_defaults=True)
    calls = [*saving, *calls_for(reading), *reading.orders]
    return Plan(calls=calls, reading=stored, language=reading.language, is_an_order=bool(reading.orders))
