"""Decides whether a model's reply may be shown."""

import re
from collections.abc import Iterator

from durable_agent import Transcript
from weather_agent.answers.results import WeatherExchange, result_of
from weather_agent.answers.verdicts import agreed_outcome
from weather_agent.guardrail.figures import Figure, Scale, figures_in
from weather_agent.guardrail.subjects import Attribution
from weather_agent.guardrail.support import is_date_or_time, is_supported
from weather_agent.guardrail.words import worded
from weather_agent.reader import WeatherReader
from weather_common.languages import languages

_SENTENCE = re.compile(r"[^\n.!?。]+(?:\.\d[^\n.!?。]*)*[.!?。]?")
_QUOTED = re.compile(r'"[^"]*\?"|“[^”]*\?”')
_LONGEST_CHECKED = 20_000


class WeatherGuardrail:
    def __init__(self, reader: WeatherReader) -> None:
        self._reader = reader
        self._no_claim = worded("<no_claim>", re.IGNORECASE)
        self._denial = worded(r"\b<denials>\b|n['’]t\b|\?", re.IGNORECASE)
        self._conditions = [worded(rf"\b<{each}>\b", re.IGNORECASE) for each in ("snow", "storm", "fog")]
        self._spelt_out = worded(r"\b<numbers>[ -](?:<degrees>|<percent>)\b", re.IGNORECASE)

    def objection(self, text: str, transcript: Transcript) -> str | None:
        """Why the text cannot be shown, in words for the model that wrote it."""
        if len(text) > _LONGEST_CHECKED:
            return "It is far too long."
        results = [result_of(run) for run in transcript.runs]
        found = [each for each in results if not each.error and not each.asks_user]
        has_weather = any(each.places for each in found)
        if unsupported := list(
            dict.fromkeys(each.written for each in self._unsupported(text, transcript, has_weather))
        ):
            what = f"No result for this question gives {', '.join(unsupported[:5])}."
            return f"{what} Use only the figures and units of the results, or call a tool for them."
        if has_weather and (misplaced := _misplaced(text, transcript)):
            return f"The results give {misplaced} for another day or place. Keep each figure with its own."
        if self._spelt_out.search(text):
            return "Write figures in digits, as the results give them."
        # What a user's own tool says may be passed on, though it sounds like weather.
        if (
            not has_weather
            and not any(self._tells_weather(each.text) for each in found)
            and self._tells_weather(text)
        ):
            return "It describes weather that no tool gave. Call a tool, or say that you cannot tell."
        if has_weather and (condition := self._unfounded_condition(text, transcript)):
            return f"No result for this question gives {condition}. Keep to the results' words."
        if (outcome := agreed_outcome(transcript)) is not None and _opening_verdict(text) is (not outcome):
            return "Its yes or no is the opposite of the result's."
        return None

    def _unsupported(self, text: str, transcript: Transcript, has_weather: bool) -> Iterator[Figure]:
        question = transcript.asked.text
        results = "\n".join(run.result.text for run in transcript.runs)
        given = [*figures_in(question), *figures_in(results)]
        limits = _limits(transcript)
        just_told = [
            place.name for each in transcript.history[-1:] for place in WeatherExchange.of(each).places
        ]
        is_about_weather = (
            has_weather or bool(transcript.plan.calls) or any(name in text for name in just_told)
        )
        if not is_about_weather and self._reader.is_on_another_topic(question):
            return
        for figure in figures_in(text):
            # Where nothing is about weather, "2 + 2 = 4" and "20% off" are none of this check's business.
            is_weather = is_about_weather or any(
                just_told or _is_weathers_own(each) for each in figure.scales
            )
            is_excused = figure.value in limits or is_date_or_time(figure, results)
            if is_weather and not is_excused and not is_supported(figure, given):
                yield figure

    def _unfounded_condition(self, text: str, transcript: Transcript) -> str | None:
        """Snow, storm or fog that the reply affirms, and that neither a result nor the question has."""
        given = "\n".join([transcript.asked.text, *(run.result.text for run in transcript.runs)])
        for words in self._conditions:
            claims = (each for each in _SENTENCE.findall(text) if not self._denial.search(each))
            if (found := words.search(" ".join(claims))) and not words.search(given):
                return found[0]
        return None

    def _tells_weather(self, text: str) -> bool:
        sentences = (each.strip() for each in _SENTENCE.findall(_QUOTED.sub("", text)))
        claims = (each for each in sentences if not each.endswith("?") and not self._no_claim.search(each))
        return any(map(self._reader.tells_weather, claims))


def _limits(transcript: Transcript) -> set[float]:
    """The 90 of "Will it pass 90?" may come back with a unit, but not the 15 of "tomorrow at 15"."""
    arguments = [run.call.usable_arguments for run in transcript.runs]
    conditions = (
        each for own in arguments if isinstance(own.get("conditions"), list) for each in own["conditions"]
    )
    used = [value for each in (*arguments, *conditions) if isinstance(each, dict) for value in each.values()]
    return {
        each.value for each in figures_in(transcript.asked.text) if not each.scales and each.value in used
    }


def _misplaced(text: str, transcript: Transcript) -> str:
    asked, limits = transcript.asked, _limits(transcript)
    attribution = Attribution([result_of(run) for run in transcript.runs], asked.text, asked.asked_at)
    figures = (each for sentence in _SENTENCE.findall(text) for each in attribution.misplaced(sentence))
    return ", ".join(list(dict.fromkeys(each.written for each in figures if each.value not in limits))[:5])


def _is_weathers_own(scale: Scale) -> bool:
    is_a_depth = scale.quantity == "length" and scale.size < 100
    return is_a_depth or scale.quantity in ("temperature", "speed")


def _opening_verdict(text: str) -> bool | None:
    """ "No, it stays dry" has one, and "No rain is due" has not."""
    opening = re.match(r"\W*(\w+)\**(?:[.,!:;]| ?[—–]| - )", text)
    words = {each.say(key).rstrip(".").lower(): key == "yes" for each in languages() for key in ("yes", "no")}
    return words.get(opening[1].lower()) if opening else None
