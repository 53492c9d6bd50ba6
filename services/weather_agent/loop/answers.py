"""Turns a transcript into an answer, for each of the ways that a question can stand or end."""

from collections.abc import Hashable, Iterable, Iterator
from typing import TypeVar

from weather_agent.loop.transcript import Transcript
from weather_agent.models.protocol import ModelError
from weather_agent.store.ledger import Standing
from weather_agent.store.records import ExchangeRecord, ToolRun
from weather_wire.questions import Answer, Failure, Status, Step, Usage
from weather_wire.tools import UNAVAILABLE

Item = TypeVar("Item", bound=Hashable)


def so_far(standing: Standing) -> Answer:
    record = standing.record
    transcript = Transcript(record.asked, turns=record.turns)
    return record.answer or _bare(transcript, "running" if standing.may_run else "queued")


def replied(transcript: Transcript) -> Answer:
    text = transcript.turns[-1].decision.text
    results = [run.result for run in transcript.runs]
    if _with_results(transcript):
        return _with_findings(transcript, text)
    # With nothing fetched, the model has nothing to add, and might make up what it lacks.
    if outages := [each.error for each in results if each.error and each.error.code == UNAVAILABLE]:
        return _failed(transcript, UNAVAILABLE, _paragraphs(each.message for each in outages))
    if (questions := [each.text for each in results if each.asks_user]) and any(map(str.isdigit, text)):
        text = _paragraphs(questions)
    answer = _bare(transcript, "answered", text)
    if questions or transcript.plan.asks_user or text.endswith("?"):
        answer.kind = "question"
    return answer


def without_model(transcript: Transcript, error: ModelError) -> Answer:
    if found := _with_results(transcript):
        return _with_findings(transcript, f"{tools_own_words(found)}\nThe model was unavailable. {error}")
    return _failed(transcript, error.code, str(error))


def without_tools(transcript: Transcript) -> Answer:
    return _failed(transcript, UNAVAILABLE, "No tools app answered, so nothing could be looked up.")


def out_of_turns(transcript: Transcript) -> Answer:
    unfinished = ", ".join(_each_once(call.name for call in transcript.calls_due))
    message = f"I could not finish within {len(transcript.turns)} turns, and still had to call {unfinished}."
    if not (found := _with_results(transcript)):
        return _failed(transcript, "turn_limit", message)
    answer = _with_findings(transcript, f"{message} This is what I found.\n{tools_own_words(found)}")
    answer.status, answer.verdict, answer.error = "failed", None, Failure(code="turn_limit", message=message)
    return answer


def broken(transcript: Transcript) -> Answer:
    return _failed(transcript, "internal", "Something went wrong inside the agent. Its log says what.")


def cancelled(transcript: Transcript) -> Answer:
    return _bare(transcript, "cancelled", "Cancelled.")


def to_remember(transcript: Transcript, answer: Answer) -> ExchangeRecord:
    return ExchangeRecord(
        question_id=answer.id,
        question=transcript.asked.text,
        asked_at=transcript.asked.asked_at,
        reply=answer.text,
        places=answer.places,
        asks_user=answer.kind == "question",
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


def _with_results(transcript: Transcript) -> list[ToolRun]:
    return [run for run in transcript.runs if not run.result.error and not run.result.asks_user]


def _with_findings(transcript: Transcript, text: str) -> Answer:
    results = [run.result for run in _with_results(transcript)]
    notes = (note for result in results for note in result.notes if note not in text)
    leads = (lead for result in results for lead in result.leads if lead not in text)
    answer = _bare(transcript, "answered", _paragraphs([*leads, text, *notes]))
    answer.places = _each_once(place for result in results for place in result.places)
    answer.periods = _each_once(period for result in results for period in result.periods)
    answer.sources = _each_once(source for result in results for source in result.sources)
    answer.kind = "weather" if answer.places else "other"
    # A model that calls for more has moved on from what was fetched before, and from its verdict.
    verdicts = {run.result.verdict for run in transcript.turns[-1].runs} - {None}
    answer.verdict = verdicts.pop() if len(verdicts) == 1 else None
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
        steps=list(_steps(transcript)),
        usage=Usage(**{name: sum(getattr(each, name) for each in usages) for name in Usage.model_fields}),
    )


def _steps(transcript: Transcript) -> Iterator[Step]:
    for turn in transcript.turns:
        for run in turn.runs:
            arguments = run.call.arguments
            yield Step(
                kind="tool",
                name=run.call.name,
                arguments=arguments if isinstance(arguments, dict) else {},
                text=run.result.text,
                data=run.result.data,
                error=run.result.error,
                milliseconds=run.milliseconds,
            )
        if (decision := turn.decision).model:
            calls = {"calls": [call.name for call in decision.calls]}
            yield Step(kind="model", name=decision.model, data=calls, milliseconds=decision.milliseconds)


def _paragraphs(texts: Iterable[str]) -> str:
    return "\n".join(_each_once(texts))


def _each_once(items: Iterable[Item]) -> list[Item]:
    return list(dict.fromkeys(items))
