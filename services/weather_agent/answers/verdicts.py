"""Whether the tests that were made answer the question as it was asked."""

from durable_agent import Transcript
from weather_agent.answers.results import result_of


def verdict_of(transcript: Transcript) -> bool | None:
    """The outcome of the calls that the reader made of the question, if they all agree.

    A test that a model chose may be the question, its opposite or a part of it: "Can the crane work?" and
    "Do gusts go over the limit?" have opposite answers. So its outcome is only ever reported in `checks`.
    """
    read = [(call.name, call.arguments) for call in transcript.plan.calls]
    runs = [
        run
        for run in transcript.runs
        if result_of(run).places or ((run.call.name, run.call.arguments) in read and run.result.error)
    ]
    if any((run.call.name, run.call.arguments) not in read for run in runs):
        return None
    verdicts = {
        result_of(run).verdict
        for run in runs
        if result_of(run).checks or run.result.error or result_of(run).verdict is not None
    }
    return verdicts.pop() if len(verdicts) == 1 else None


def agreed_outcome(transcript: Transcript) -> bool | None:
    """What all the tests agree on. A model that fetches for itself has set the reader's aside."""
    chosen = [run for turn in transcript.turns[1:] for run in turn.runs if result_of(run).places]
    verdicts = {result_of(run).verdict for run in chosen or transcript.runs} - {None}
    return verdicts.pop() if len(verdicts) == 1 else None
