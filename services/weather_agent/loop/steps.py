"""Turns, as the steps that users see."""

from collections.abc import Iterable, Iterator

from weather_agent.store.records import Turn
from weather_wire.questions import Failure, Step


def steps_of(turns: Iterable[Turn]) -> Iterator[Step]:
    for turn in turns:
        for run in turn.runs:
            yield Step(
                kind="tool",
                name=run.call.name,
                arguments=run.call.usable_arguments,
                text=run.result.text,
                data=run.result.data,
                error=run.result.error,
                milliseconds=run.milliseconds,
            )
        decision = turn.decision
        if decision.model and decision.thought:
            yield Step(kind="thought", name=decision.model, text=decision.thought, milliseconds=0)
        if decision.model:
            # Not the objection itself, which repeats what may not be shown.
            withheld = Failure(code="unsupported_reply", message="The reply did not follow from the results.")
            yield Step(
                kind="model",
                name=decision.model,
                data={"calls": [call.name for call in decision.calls], "retries": decision.retries},
                error=withheld if decision.objection else None,
                milliseconds=decision.milliseconds,
            )
