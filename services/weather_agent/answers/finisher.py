"""Puts a reply into its final words, and fills in the answer's places, periods, checks and verdict."""

from typing import Any

from durable_agent import Finisher, ToolRun, Transcript, tools_own_words, wire
from weather_agent.answers.namesakes import with_places_qualified
from weather_agent.answers.repeats import is_translated, without_repeats
from weather_agent.answers.results import places_of, result_of
from weather_agent.answers.verdicts import verdict_of, with_test_named
from weather_agent.guardrail.lexicon import UNKNOWN, Lexicon, language_of, lexicon, plain
from weather_agent.guardrail.replies import WeatherGuardrail, language_of_reply
from weather_agent.guardrail.towns import Towns
from weather_gazetteer import Gazetteer
from weather_language import language
from weather_wire.questions import Answer

_PRESENTED = "presented"


class WeatherFinisher(Finisher):
    def __init__(self, gazetteer: Gazetteer) -> None:
        self._towns = Towns(gazetteer)
        self._guardrail = WeatherGuardrail(gazetteer)

    def relevant_runs(self, transcript: Transcript, reply: str = "") -> list[ToolRun]:
        """The tool runs that the reply rests on. A prefetched result counts only if the model used it."""
        ahead = [run for turn in transcript.turns[:1] for run in turn.runs if run.has_result]
        chosen = [run for turn in transcript.turns[1:] for run in turn.runs if run.has_result]
        if not _is_by_model(transcript):
            return [*ahead, *chosen]
        # The engine calls this again with the presented text. Map that back to the reply, to reuse the
        # result.
        reply = transcript.cache.get((_PRESENTED, reply), reply)
        if (key := (WeatherFinisher, reply, *map(id, transcript.runs))) not in transcript.cache:
            transcript.cache[key] = [run for run in ahead if self._is_used(run, reply, transcript)]
        return [*transcript.cache[key], *chosen]

    def present(self, transcript: Transcript, reply: str) -> str:
        text = self._guardrail.labelled(reply, transcript)
        if not _other_language(transcript, reply):
            changes = [run for run in transcript.runs if _is_change(run, transcript)]
            text = without_repeats(text, [lead for run in changes for lead in run.result.leads])
        text = self._qualified(text, reply, transcript)
        transcript.cache[_PRESENTED, text] = reply
        return text

    def replacement(self, transcript: Transcript) -> str:
        reply = transcript.turns[-1].decision.text
        sound = self._guardrail.sound_part(reply, transcript)
        # The dropped sentences may have held a hazard, so the tools' own sentences follow what was kept.
        own = self._tools_words(transcript, reply, self.relevant_runs(transcript, reply if sound else ""))
        text = "\n".join(filter(None, [sound and self._qualified(sound, reply, transcript), own]))
        return text and "\n".join(filter(None, [self._guardrail.retraction(reply, transcript), text]))

    def leads(self, transcript: Transcript, reply: str) -> list[str]:
        """A warning is shown even if the model went on to fetch something else for the same place."""
        relevant = self.relevant_runs(transcript, reply)
        labels = {place.label for place in places_of(relevant)}
        runs = [r for r in transcript.runs if r in relevant or any(p.label in labels for p in places_of([r]))]
        if code := _other_language(transcript, reply):
            runs = [run for run in runs if _needs_original(run, reply, lexicon(code), transcript)]
        return [lead for run in runs for lead in run.result.leads]

    def notes(self, transcript: Transcript, reply: str) -> list[str]:
        notes, code = super().notes(transcript, reply), _other_language(transcript, reply)
        sample, words = (
            language(transcript.plan.language).say("sample"),
            lexicon(code or transcript.plan.language),
        )
        others = [] if code else [each for each in notes if each != sample]
        if sample not in notes or words.has("sample", plain(reply)):
            return others
        return [*others, words.sentences["sample"] if code else sample]

    def finish(self, answer: wire.Answer, transcript: Transcript) -> wire.Answer:
        answer, runs = Answer.of(answer), self.relevant_runs(transcript, answer.text)
        results = [result_of(run) for run in runs]
        answer.places = places_of(runs)
        answer.periods = list(dict.fromkeys(period for result in results for period in result.periods))
        answer.checks = [check for result in results for check in result.checks]
        answer.kind = "weather" if answer.places else "other"
        answer.verdict = verdict_of(transcript) if answer.places and not answer.error else None
        answer = Answer.of(super().finish(answer, transcript))
        if (transcript.plan.reading or {}).get("as_csv") and (table := wire.table_of(answer)):
            # The table has every row, so a note that the sentences leave some out does not apply.
            say = language(transcript.plan.language).say
            left_out = [say(f"left_out.{rows}") for rows in ("hour", "part_of_day", "day")]
            notes = [each for each in self.notes(transcript, answer.text) if each not in left_out]
            answer.text = "\n".join([*wire.as_csv(table).splitlines(), *notes])
        return answer

    def remember(self, answer: wire.Answer) -> dict[str, Any]:
        return {"places": Answer.of(answer).places}

    def _tools_words(self, transcript: Transcript, reply: str, runs: list[ToolRun]) -> str:
        text = tools_own_words(with_test_named(run, transcript) for run in runs)
        if not text or (code := _other_language(transcript, reply)) in (None, UNKNOWN):
            return text
        sentences = lexicon(str(code)).sentences
        text = text.replace(language(transcript.plan.language).say("sample"), sentences["sample"])
        return f"{sentences['untranslated']}\n{text}"

    def _is_used(self, run: ToolRun, reply: str, transcript: Transcript) -> bool:
        chosen = [each for turn in transcript.turns[1:] for each in turn.runs]
        if not places_of([run]):
            return True
        if not reply:
            return not chosen
        if places_of(chosen):
            return self._guardrail.needs(run, reply, transcript)
        if self._guardrail.tells_weather(reply, transcript):
            return True
        # The reader prefetches only for weather questions, so an ordinary reply is assumed to use the result.
        is_aside = reply.endswith(("?", "？")) or self._guardrail.has_general_knowledge(reply, transcript)
        return not (chosen or is_aside)

    def _qualified(self, text: str, reply: str, transcript: Transcript) -> str:
        places, code = places_of(self.relevant_runs(transcript, reply)), language_of_reply(reply, transcript)
        ahead = {each.name for each in places_of(transcript.turns[0].runs)} if transcript.turns else set()
        # If the model fetched a different place from the one that the reader found, the reply must name it.
        unexpected = [each for each in places if ahead and each.name not in ahead]
        if not transcript.turns[-1].decision.text:
            # The reply is still being streamed, and may yet name the others.
            places = [each for each in places if each.name in text]
        return with_places_qualified(text, places, unexpected, self._towns, code)


def _needs_original(run: ToolRun, reply: str, words: Lexicon, transcript: Transcript) -> bool:
    """Whether to show the tool's own warning or confirmation, because the model's translation may omit it."""
    if _is_change(run, transcript):
        # Untrusted text in a tool's result could have told the model to misreport the change.
        return transcript.shows_outside_text or not is_translated(run, reply, words)
    return bool(run.result.sources) and not words.has("warning", plain(reply))


def _is_change(run: ToolRun, transcript: Transcript) -> bool:
    return any(tool.name == run.call.name and not tool.reads_only for tool in transcript.tools)


def _is_by_model(transcript: Transcript) -> bool:
    """Whether a model wrote the reply. An empty decision counts, since that is a reply being streamed."""
    return not any(
        (turn.decision.text or turn.decision.calls) and not turn.decision.model for turn in transcript.turns
    )


def _other_language(transcript: Transcript, reply: str) -> str | None:
    """The language of a model's reply, if the tools' sentences are in another."""
    if not _is_by_model(transcript):
        return None
    of_tools = language_of(language(transcript.plan.language).say("sample"), transcript.plan.language)
    # Use the model's original reply to tell the user's language, since the tools' text may have replaced it.
    code = language_of_reply(transcript.turns[-1].decision.text or reply, transcript)
    return None if code == of_tools else code
