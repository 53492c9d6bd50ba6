"""`weather ask`"""

from durable_agent.local import remark
from durable_agent.wire import table_of
from weather_cli.asking import answer_to, exit_code, how_to_reply, question_of, tell_answer
from weather_cli.connecting import Connection
from weather_cli.terminal import credits_of, show_json, show_table


def ask(
    text: str,
    question_id: str | None,
    conversation: str | None,
    *,
    sample: bool,
    as_json: bool,
    as_csv: bool = False,
) -> int:
    question = question_of(text, conversation, question_id)
    with Connection(sample) as connection:
        if as_csv:
            answer = answer_to(question, connection)
            show_table(table_of(answer), answer.text, credits_of(answer, sample))
        elif as_json:
            show_json(answer := answer_to(question, connection))
        else:
            answer = tell_answer(question, connection)
            if answer.kind == "question":
                remark(how_to_reply(answer, sample))
    return exit_code(answer)
