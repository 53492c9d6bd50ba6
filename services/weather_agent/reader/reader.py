"""From a question, and those before it, to a plan. When it is unsure it says so, and never guesses."""

from functools import lru_cache
from itertools import takewhile

from durable_agent import Asked, Plan, ToolCall
from durable_agent.extensions import OverLimit
from weather_agent.answers.results import WeatherExchange
from weather_agent.reader.calls import DAYS_AHEAD, DAYS_BACK, calls_for
from weather_agent.reader.doubts import doubt_about
from weather_agent.reader.follow_ups import (
    choose_among_earlier,
    chosen_place,
    completed_order,
    is_recent,
    take_from_unread,
    take_over,
)
from weather_agent.reader.loose_ends import question_back
from weather_agent.reader.orders import find_order
from weather_agent.reader.preferences import Stated, find_preference
from weather_agent.reader.reading import Reading
from weather_agent.reader.sentence import Sentence, as_one_time
from weather_agent.reader.topics import WEATHER, asks_of, is_length, is_set_against_elsewhere
from weather_agent.reader.usual_units import in_usual_units
from weather_agent.reader.vocabulary import Vocabulary
from weather_common.languages import languages
from weather_gazetteer import Gazetteer
from weather_wire.limits import PLACES
from weather_wire.profiles import Profile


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

    def read(self, asked: Asked, history: list[WeatherExchange], profile: Profile) -> Plan:
        last = next((each for each in reversed(history) if each.reading), None)
        earlier = Reading.model_validate(last.reading if last else {})

        def read(text: str, language: str, expects_place: bool = False) -> Sentence:
            sentence = self._sentence(text, language, tuple(profile.places), expects_place)
            return in_usual_units(sentence, profile, last.places if last else [], self._gazetteer)

        is_just_done = last and last is history[-1] and not last.asks_user
        just_set = [each for each in earlier.orders if is_just_done and each.name == "set_watch"]
        order = find_order(asked.text, self._vocabularies, read, just_set)
        if not order and last and last.asks_user and earlier.orders:
            order = completed_order(earlier, asked.text, read(asked.text, earlier.language, True), last)
        if not order:
            return self._read_question(asked, history, profile, last, earlier)
        if not order.calls:
            return Plan(reply=order.refusal, language=order.language)
        reading = Reading(language=order.language)
        if order.is_also_a_question:
            reading = Reading.model_validate(
                self._read_question(asked, history, profile, last, earlier).reading or {}
            )
        reading.orders = order.calls
        return _plan(reading, asked)

    def _read_question(
        self,
        asked: Asked,
        history: list[WeatherExchange],
        profile: Profile,
        last: WeatherExchange | None,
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
        doubt = None if chosen else doubt_about(text, sentence, bool(earlier.asks), expects_place)
        back = None if chosen else question_back(sentence, self._gazetteer, bool(last and last.places))
        if stated and (doubt or back or not sentence.names_a_topic):
            return _plan(Reading(language=stated.language, preference=stated.arguments), asked)
        language = sentence.vocabulary.language
        if doubt:
            return Plan(reply=doubt, language=language.code)

        saving = stated.arguments if stated else {}
        preferred = profile.model_copy(update={each: saving[each] for each in {"units", "home"} & {*saving}})
        sentence = in_usual_units(sentence, preferred, last.places if last else [], self._gazetteer)
        reading = _reading(sentence, profile)
        reading.places = [chosen] if chosen else reading.places
        if stated:  # the two run side by side, so the question cannot count on what is being saved
            reading.preference, reading.units = (
                stated.arguments,
                reading.units or stated.arguments.get("units"),
            )
            reading.places = reading.places or [each for each in [stated.arguments.get("home")] if each]
        for unread in takewhile(lambda each: not (each.reading or each.places), reversed(history)):
            said = self._sentence(unread.question, reading.language, (), False)
            take_from_unread(reading, said, is_just_said=unread is history[-1] and is_recent(unread, asked))
        if last:
            take_over(reading, sentence, asked, last)
            choose_among_earlier(reading, sentence, [each for each in history if is_recent(each, asked)])
        if back:
            stored = reading.model_dump(exclude_defaults=True)
            return Plan(reply=back, asks_user=True, reading=stored, language=language.code)
        return _plan(reading, asked)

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


def _reading(sentence: Sentence, profile: Profile) -> Reading:
    asks = asks_of(sentence)
    if WEATHER in asks and sentence.is_past:
        asks[WEATHER]["tense"] = "past"
    elif WEATHER in asks and sentence.has("future", "forecast", "weak_measures", "picks", "comparatives"):
        asks[WEATHER]["tense"] = "future"
    before, after = sentence.times()
    is_against_a_time = asks.get("compare_weather", {}).get("than", "normal") != "normal"
    times = before if is_against_a_time else [*before, *after]
    if (
        WEATHER in asks
        and not times
        and sentence.has("when")
        and (sentence.is_past or sentence.has("future"))
    ):
        times = [DAYS_BACK if sentence.is_past else DAYS_AHEAD]  # "When will it warm up?"
    places = sentence.places or ["home"] * sentence.has("here")
    if "compare_weather" in asks and is_set_against_elsewhere(sentence):
        places = ["home", *places]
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


def _plan(reading: Reading, asked: Asked) -> Plan:
    saving = (
        [] if reading.preference is None else [ToolCall(name="set_preferences", arguments=reading.preference)]
    )
    stored = reading.model_dump(exclude_defaults=True)
    calls = [*saving, *calls_for(reading, asked.asked_at), *reading.orders]
    return Plan(calls=calls, reading=stored, language=reading.language, bypasses_model=bool(reading.orders))
