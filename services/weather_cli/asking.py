"""What every command that asks a question does with it."""

import shlex
import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from weather_cli.client import Client
from weather_cli.connecting import Connection
from weather_cli.errors import Refused, Unreachable
from weather_cli.terminal import remark
from weather_common.errors import explain
from weather_wire.questions import Answer, Question


def question_of(text: str, conversation: str | None = None, question_id: str | None = None) -> Question:
    """Always with an id, so that asking again after a crash cannot make a second question."""
    try:
        return Question(text=text, id=question_id or uuid.uuid4().hex, conversation=conversation)
    except ValidationError as error:
        raise Refused(422, explain(error.errors())) from None


def answer_to(question: Question, connection: Connection) -> Answer:
    with seen_through(question, connection):
        return connection.persist(lambda client: client.ask(question))


@contextmanager
def seen_through(question: Question, connection: Connection) -> Iterator[None]:
    """Cancels the question on Ctrl+C, and says how to pick it up if the agent is lost."""
    try:
        yield
    except Unreachable as error:
        raise Unreachable(
            f"{error} The same text with `weather ask --id {question.id}` picks it up."
        ) from error
    except KeyboardInterrupt:
        # Or it would run again at the next start, ahead of whatever is asked in its conversation then.
        if connection.client:
            remark(_cancel(connection.client, question.id or ""))
        raise


def _cancel(client: Client, question_id: str) -> str:
    try:
        return client.cancel(question_id).text
    except (Refused, Unreachable):
        return f"It may still be answered. See `weather show {shlex.quote(question_id)}`."


def how_to_reply(answer: Answer, sample: bool) -> str:
    return (
        f"To reply: weather ask {'--sample ' * sample}--conversation {shlex.quote(answer.conversation)} ..."
    )


def credits_of(answer: Answer, sample: bool) -> list[str]:
    lines = (f"Weather data by {source.name}, {source.url}" for source in answer.sources)
    return [] if sample else list(dict.fromkeys(lines))
