"""Turns a transcript into an answer, for each of the ways that a question can stand or end."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

from weather_agent.loop.steps import steps_of
from weather_agent.loop.transcript import Transcript
from weather_agent.loop.verdicts import verdict_of
from weather_agent.models.protocol import ModelError
from weather_agent.store.ledger import Standing
from weather_agent.store.records import ExchangeRecord, ToolRun
from weather_common.languages import language
from weather_wire.questions import Answer, Failure, Status, Usage
from weather_wire.tools import UNAVAILABLE

Item = TypeVar("Item", bound=Hashable)


def so_far(standing: Standing) -> Answer:
    record = standing.record
    transcript = Transcript(record.asked, turns=record.turns)
    return record.answer or _bare(transcript, "running" if standing.may_run else "queued")


def replied(transcript: Transcript) -> Answer:
    return _concluded(transcript, transcript.turns[-1].decision.text)


def replaced(transcript: Transcript) -> Answer:
    """For a model whose reply could not be shown, even when corrected."""
    usable = _worth_telling(transcript)
    if usable or _outages(transcript):
        return _concluded(transcript, tools_own_words(usable))
    return _failed(transcript, "unsupported_reply", _say(transcript, "no_reply"))


def without_model(transcript: Transcript, error: ModelError) -> Answer:
    if found := _worth_telling(transcript):
        return _concluded(transcript, f"{tools_own_words(found)}\n{_say(transcript, 'no_model')} {error}")
    return _failed(transcript, error.code, str(error))


def without_tools(transcript: Transcript) -> Answer:
    return _failed(transcript, UNAVAILABLE, _say(transcript, "no_tools"))


def out_of_turns(transcript: Transcript) -> Answer:
    unfinished = ", ".join(_each_once(call.name for call in transcript.calls_due))
    message = _say(transcript, "turn_limit", turns=len(transcript.turns), tools=unfinished)
    return _unfinished(transcript, "turn_limit", message)


def overdue(transcript: Transcript, seconds: float) -> Answer:
    return _unfinished(transcript, "deadline", _say(transcript, "deadline", seconds=f"{seconds:g}"))


def broken(transcript: Transcript) -> Answer:
    return _failed(transcript, "internal", _say(transcript, "internal"))


def cancelled(transcript: Transcript) -> Answer:
    return _bare(transcript, "cancelled", _say(transcript, "cancelled"))


def to_remember(transcript: Transcript, answer: Answer) -> ExchangeRecord:
    return ExchangeRecord(
        question_id=answer.id,
        question=transcript.asked.text,
        asked_at=transcript.asked.asked_at,
        reply=answer.text,
        places=answer.places,
        asks_user=answer.kind == "question",
        # Weather is told in the tools' own words, and warnings in those of whoever issued them.
        quotes_others=any(run.result.leads and run.result.sources for run in transcript.runs),
        choices=[choice for run in transcript.runs for choice in run.result.choices],
        reading=transcript.plan.reading,
    )


def tools_own_words(runs: Iterable[ToolRun]) -> str:
    """With what must lead first, what must follow last, and each line once."""
    results = [run.result for run in runs]
    leads, notes = ([line for each in results for line in getattr(each, part)] for part in ("leads", "notes"))
    bodies = (
        "\n".join(line for line in each.text.splitlines() if line not in leads + notes) for each in results
    )
    return _paragraphs(filter(None, [*leads, *bodies, *notes]))


def with_leads(transcript: Transcript, text: str) -> str:
    results = [run.result for run in _with_results(transcript, text)]
    # A warning stands even if the model went on to fetch something else for that place.
    places = {place.label for result in results for place in result.places}
    warned = (run.result for run in transcript.runs if any(p.label in places for p in run.result.places))
    leads = (lead for result in (*results, *warned) for lead in result.leads if lead not in text)
    return _paragraphs([*leads, text])


def _concluded(transcript: Transcript, text: str) -> Answer:
    if _with_results(transcript):
        return _with_findings(transcript, text)
    if outages := _outages(transcript):
        return _failed(transcript, UNAVAILABLE, _paragraphs(outages))
    answer = _bare(transcript, "answered", text)
    if (
        transcript.plan.asks_user
        or any(run.result.asks_user for run in transcript.runs)
        or text.endswith("?")
    ):
        answer.kind = "question"
    return answer


def _outages(transcript: Transcript) -> list[str]:
    return [
        error.message for run in transcript.runs if (error := run.result.error) and error.code == UNAVAILABLE
    ]


def _unfinished(transcript: Transcript, code: str, message: str) -> Answer:
    if not (found := _with_results(transcript)):
        return _failed(transcript, code, message)
    answer = _with_findings(transcript, f"{message} {_say(transcript, 'found')}\n{tools_own_words(found)}")
    answer.status, answer.verdict, answer.error = "failed", None, Failure(code=code, message=message)
    return answer


def _worth_telling(transcript: Transcript) -> list[ToolRun]:
    return _with_results(transcript) or [run for run in transcript.runs if run.result.asks_user]


def _with_results(transcript: Transcript, reply: str = "") -> list[ToolRun]:
    """If the model fetched weather for itself, the reader's guess counts only where the reply names it."""
    turns = [
        [run for run in turn.runs if not run.result.error and not run.result.asks_user]
        for turn in transcript.turns
    ]
    guessed, chosen = (turns or [[]])[0], [run for runs in turns[1:] for run in runs]
    if names := {place.name for run in chosen for place in run.result.places}:
        guessed = [
            run for run in guessed if any(p.name not in names and p.name in reply for p in run.result.places)
        ]
    return [*guessed, *chosen]


def _with_findings(transcript: Transcript, text: str) -> Answer:
    results = [run.result for run in _with_results(transcript, text)]
    notes = (note for result in results for note in result.notes if note not in text)
    places = _each_once(place for result in results for place in result.places)
    # A model that has left the reader's place for another, and names neither, must not hide that.
    guessed = {place.name for run in transcript.turns[0].runs for place in run.result.places}
    if guessed and places and not any(place.name in text or place.name in guessed for place in places):
        text = f"{'; '.join(place.label for place in places)}: {text}"
    answer = _bare(transcript, "answered", _paragraphs([with_leads(transcript, text), *notes]))
    answer.places = places
    answer.periods = _each_once(period for result in results for period in result.periods)
    answer.sources = _each_once(source for result in results for source in result.sources)
    answer.kind = "weather" if answer.places else "other"
    answer.checks = [check for result in results for check in result.checks]
    answer.verdict = verdict_of(transcript)
    return answer


def _failed(transcript: Transcript, code: str, message: str) -> Answer:
    answer = _bare(transcript, "failed", message)
    answer.error = Failure(code=code, message=message)
    return answer


def _bare(transcript: Transcript, status: Status, text: str = "") -> Answer:
    asked, usages = transcript.asked, [turn.decision.usage for turn in transcript.turns]
    return Answer(
        id=asked.id,
        conversation=asked.conversation,
        user=asked.user,
        status=status,
        text=text,
        steps=list(steps_of(transcript.turns)),
        usage=Usage(**{name: sum(getattr(each, name) for each in usages) for name in Usage.model_fields}),
    )


def _say(transcript: Transcript, ending: str, **values: object) -> str:
    return language(transcript.plan.language).say(f"endings.{ending}", **values)


def _paragraphs(texts: Iterable[str]) -> str:
    return "\n".join(_each_once(texts))


def _each_once(items: Iterable[Item]) -> list[Item]:
    return list(dict.fromkeys(items))
