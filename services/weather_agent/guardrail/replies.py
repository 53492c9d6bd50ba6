"""Decides whether a model's reply may be shown and, if not, which parts of it may be."""

from collections.abc import Sequence

from durable_agent import ToolRun, Transcript
from weather_agent.guardrail.evidence import Evidence
from weather_agent.guardrail.lexicon import UNKNOWN, language_of, lexicon, plain
from weather_agent.guardrail.passages import ANY_LANGUAGE_LABEL, labelled
from weather_agent.guardrail.review import NOT_SET_UP, Judgement, Reviewer
from weather_agent.guardrail.towns import Towns
from weather_agent.guardrail.yes_or_no import opening_answer
from weather_gazetteer import Gazetteer

_LONGEST_CHECKED = 20_000
_MOST_FAULTS_TOLD = 5


class WeatherGuardrail:
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._towns = Towns(gazetteer)

    def objection(self, text: str, transcript: Transcript) -> str | None:
        """Returns why the text cannot be shown, as feedback for the model, or None if it passes."""
        if len(text) > _LONGEST_CHECKED:
            return "It is far too long."
        faults = dict.fromkeys(fault for each in self._review(text, transcript) for fault in each.faults)
        if not faults:
            return None
        return (
            f"What is wrong: {'; '.join(list(faults)[:_MOST_FAULTS_TOLD])}. Write the whole reply again "
            "from the results, or call a tool. Put general knowledge in [[ ]], without naming a day."
        )

    def labelled(self, text: str, transcript: Transcript) -> str:
        """Replaces the marks around general knowledge with a label."""
        return labelled((each.sentence for each in self._review(text, transcript)), _label(text, transcript))

    def sound_part(self, text: str, transcript: Transcript) -> str:
        """Returns the supported sentences, or nothing if the first claim is false and the rest would mislead.

        Advice is dropped, and a reply that opens with yes or no gives nothing, since both may depend on a
        false claim.
        """
        judged = self._review(text[:_LONGEST_CHECKED], transcript)
        claims = [each for each in judged if each.faults or each.tells_weather or each.sentence.is_general]
        words = lexicon(language_of_reply(text, transcript))
        if not claims or claims[0].faults or any(each.sentence.text.startswith("|") for each in claims):
            return ""
        if opening_answer(plain(claims[0].sentence.text), words) is not None:
            return ""
        # After a dropped sentence, one that names no day could be read as being about the wrong day.
        gap = next((at for at, each in enumerate(claims) if each.faults), len(claims))
        later = [
            each for each in claims[gap:] if not each.faults and (each.sentence.is_general or each.names_day)
        ]
        sound = labelled((each.sentence for each in [*claims[:gap], *later]), _label(text, transcript))
        return f"{sound}\n{words.sentences['left_out']}"

    def retraction(self, text: str, transcript: Transcript) -> str:
        """Says that no watch is set if the text claimed one, since the user may be counting on it."""
        if not any(NOT_SET_UP in each.faults for each in self._review(text[:_LONGEST_CHECKED], transcript)):
            return ""
        return lexicon(language_of_reply(text, transcript)).sentences["not_set"]

    def tells_weather(self, text: str, transcript: Transcript) -> bool:
        if any(each.tells_weather for each in self._review(text, transcript)):
            return True
        return opening_answer(plain(text), lexicon(language_of_reply(text, transcript))) is not None

    def has_general_knowledge(self, text: str, transcript: Transcript) -> bool:
        return any(each.sentence.is_general for each in self._review(text, transcript))

    def needs(self, run: ToolRun, text: str, transcript: Transcript) -> bool:
        """Whether the text says something that only this run supports."""
        without = self._review(text, transcript, [each for each in transcript.runs if each is not run])
        return sum(len(each.faults) for each in without) > sum(
            len(each.faults) for each in self._review(text, transcript)
        )

    def _review(
        self, text: str, transcript: Transcript, runs: Sequence[ToolRun] | None = None
    ) -> list[Judgement]:
        runs = transcript.runs if runs is None else runs
        if (key := (Reviewer, *map(id, runs))) not in transcript.cache:
            transcript.cache[key] = Reviewer(transcript, Evidence(transcript, runs), self._towns)
        reviewer: Reviewer = transcript.cache[key]
        if (reviewer, text) not in transcript.cache:
            transcript.cache[reviewer, text] = reviewer.review(
                text, lexicon(language_of_reply(text, transcript))
            )
        return list(transcript.cache[reviewer, text])


def language_of_reply(reply: str, transcript: Transcript) -> str:
    if (key := (language_of, reply[:400])) not in transcript.cache:
        transcript.cache[key] = language_of(
            reply[:400], language_of(transcript.asked.text, transcript.plan.language)
        )
    return str(transcript.cache[key])


def _label(text: str, transcript: Transcript) -> str:
    code = language_of_reply(text, transcript)
    return ANY_LANGUAGE_LABEL if code == UNKNOWN else lexicon(code).sentences["label"]
