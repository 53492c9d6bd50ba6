"""`weather ask`"""

import os
import shlex
import time
import uuid
from contextlib import ExitStack, suppress

from pydantic import ValidationError

from weather_cli.client import Client, Refused, Unreachable
from weather_cli.stack.finding import find_stack
from weather_cli.stack.home import Home
from weather_cli.terminal import remark, show
from weather_common.errors import explain
from weather_common.settings import Settings, load_settings
from weather_wire.questions import LOCAL_USER, Answer, Question

ANSWERED, FAILED, WRONG_USAGE = 0, 1, 2
PATIENCE_SECONDS = 90
EXPLAIN_AFTER_SECONDS = 3


def ask(text: str, question_id: str | None, conversation: str | None, *, sample: bool, as_json: bool) -> int:
    try:
        # Always with an id, so that asking again after a crash cannot make a second question.
        question = Question(text=text, id=question_id or uuid.uuid4().hex, conversation=conversation)
        answer = _ask_until_answered(load_settings(), question, sample)
    except ValidationError as error:
        remark(explain(error.errors()))
        return WRONG_USAGE
    except Refused as refusal:
        remark(str(refusal))
        return WRONG_USAGE if refusal.status in (409, 413, 422) else FAILED
    except Unreachable as error:
        remark(f"{error} Ask again with `--id {question.id}` to pick the question up.")
        return FAILED
    show(answer.model_dump_json() if as_json else answer.text)
    if not as_json:
        for footnote in _footnotes(answer, sample):
            remark(footnote)
    return ANSWERED if answer.status == "answered" else FAILED


def _footnotes(answer: Answer, sample: bool) -> list[str]:
    if answer.kind == "question":
        options = f"{'--sample ' * sample}--conversation {shlex.quote(answer.conversation)}"
        return [f"To reply: weather ask {options} ..."]
    return [] if sample else [f"Weather data by {source.name}, {source.url}" for source in answer.sources]


def _ask_until_answered(settings: Settings, question: Question, sample: bool) -> Answer:
    keys = {user: key for key, user in settings.api_keys.items()}
    key = keys.get(LOCAL_USER) or next(iter(keys.values()), None)
    failing_since, has_explained = None, False
    with ExitStack() as cleanup:
        while True:
            try:
                with Client(_url_of_some_stack(settings, sample, cleanup), key) as client:
                    return _ask_or_cancel(client, question)
            except Unreachable as error:
                failing_since = failing_since or time.monotonic()
                waited = time.monotonic() - failing_since
                if waited > PATIENCE_SECONDS:
                    raise
                if waited > EXPLAIN_AFTER_SECONDS and not has_explained:
                    remark(f"{error} Waiting for it.")
                    has_explained = True
                time.sleep(0.2)


def _ask_or_cancel(client: Client, question: Question) -> Answer:
    try:
        return client.ask(question)
    except KeyboardInterrupt:
        # Or it would run again at the next start, ahead of whatever is asked in its conversation then.
        try:
            remark(client.cancel(question.id or "").text)
        except (Refused, Unreachable):
            remark(f"It may still be answered. Ask again with `--id {question.id}` to see.")
        raise


def _url_of_some_stack(settings: Settings, sample: bool, cleanup: ExitStack) -> str:
    if status := find_stack(settings, sample):
        return status.url
    from weather_cli.stack.stack import AlreadyRunning, running_stack

    if not sample and find_stack(settings, sample=True):
        remark("The running stack has sample data, so a live one is started. Use --sample to ask that one.")
    with suppress(AlreadyRunning):
        stack = running_stack(Home.of(settings, sample), os.environ, sample=sample, for_the_occasion=True)
        return cleanup.enter_context(stack).status.url
    raise Unreachable("Another command is starting or stopping the stack.")
