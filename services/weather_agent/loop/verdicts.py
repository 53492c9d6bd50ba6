"""Whether the tests that were made answer the question as it was asked."""

from weather_agent.loop.transcript import Transcript


def verdict_of(transcript: Transcript) -> bool | None:
    """The outcome of the calls that the reader made of the question, if they all agree.

    A test that a model chose may be the question, its opposite or a part of it: "Can the crane work?" and
    "Do gusts go over the limit?" have opposite answers. So its outcome is only ever reported in `checks`.
    """
    read = [(call.name, call.arguments) for call in transcript.plan.calls]
    runs = [
        run
        for run in transcript.runs
        if run.result.places or ((run.call.name, run.call.arguments) in read and run.result.error)
    ]
    if any((run.call.name, run.call.arguments) not in read for run in runs):
        return None
    verdicts = {
        run.result.verdict
        for run in runs
        if run.result.checks or run.result.error or run.result.verdict is not None
    }
    return verdicts.pop() if len(verdicts) == 1 else None
