"""Decides whether the results of the tools' condition tests give a yes or no to the user's question."""

import re

from durable_agent import ToolRun, Transcript
from weather_agent.answers.results import result_of
from weather_agent.guardrail.lexicon import lexicon, plain
from weather_language import language


def verdict_of(transcript: Transcript) -> bool | None:
    """The verdict of the calls that the reader planned, if they all agree.

    A test that a model chose may be the question, its opposite or a part of it: "Can the crane work?" and "Do
    gusts go over the limit?" have opposite answers. So its outcome is only reported in `checks`.
    """
    read = [(call.name, call.arguments) for call in transcript.plan.calls]
    runs = [
        run
        for run in transcript.runs
        if result_of(run).places or ((run.call.name, run.call.arguments) in read and run.result.error)
    ]
    if any((run.call.name, run.call.arguments) not in read for run in runs) or _asks(transcript, "or_else"):
        return None
    verdicts = {
        result_of(run).verdict
        for run in runs
        if result_of(run).checks or run.result.error or result_of(run).verdict is not None
    }
    return verdicts.pop() if len(verdicts) == 1 else None


def with_test_named(run: ToolRun, transcript: Transcript) -> ToolRun:
    """Names the test if its yes or no could be misread as the answer to the question.

    That is so if a model chose the test, or if the question has two sides: "Is it safe, or is it icy?"
    """
    result, words = result_of(run), language(transcript.plan.language)
    read = [(call.name, call.arguments) for call in transcript.plan.calls]
    if (run.call.name, run.call.arguments) in read and not _asks(transcript, "or_else", "allowed", "denial"):
        return run
    tests = "; ".join(dict.fromkeys(check.test for check in result.checks))
    tested = lexicon(words.code).sentences["tested"].format(tests=tests).removesuffix(".")
    opening = "|".join(re.escape(words.say(key)) for key in ("yes", "no"))
    text = re.sub(
        rf"^({opening}) ",
        lambda match: f"{tested}: {match[1].lower()} " if tests else "",
        result.text,
        flags=re.M,
    )
    return run.model_copy(update={"result": result.model_copy(update={"text": text})})


def _asks(transcript: Transcript, *kinds: str) -> bool:
    return bool(lexicon(transcript.plan.language).any_of(*kinds).search(plain(transcript.asked.text)))
