"""`weather ask`"""

import sys

from weather_cli.asking import answer_to, credits_of, how_to_reply, question_of, seen_through
from weather_cli.connecting import Connection
from weather_cli.terminal import remark, show
from weather_wire.questions import Answer, Question


def ask(text: str, question_id: str | None, conversation: str | None, *, sample: bool, as_json: bool) -> int:
    question = question_of(text, conversation, question_id)
    with Connection(sample) as connection:
        if as_json:
            show((answer := answer_to(question, connection)).model_dump_json())
        else:
            answer = tell_answer(question, connection)
            if answer.kind == "question":
                remark(how_to_reply(answer, sample))
    return 0 if answer.status == "answered" else 1


def tell_answer(question: Question, connection: Connection) -> Answer:
    """Drawn as it comes on a terminal. A pipe gets the text alone."""
    if sys.stdout.isatty():
        with seen_through(question, connection):
            accepted = connection.persist(lambda client: client.ask(question, wait=False))
            # Only now, so that the agent is at work during the import.
            from weather_cli.drawing.live import draw_answer

            return draw_answer(accepted.id, connection)
    answer = answer_to(question, connection)
    show(answer.text)
    for line in credits_of(answer, connection.sample):
        remark(line)
    return answer
