"""`weather show`"""

from rich.console import Group

from durable_agent.wire import Exchange, table_of
from weather_cli.client import Client
from weather_cli.connecting import Connection
from weather_cli.drawing.steps import run_in_full
from weather_cli.drawing.text import open_console
from weather_cli.errors import Refused
from weather_cli.terminal import show_json, show_table
from weather_wire.questions import Answer


def show_run(question_id: str | None, sample: bool, as_json: bool, as_csv: bool = False) -> None:
    with Connection(sample) as connection:
        exchange = connection.persist(lambda client: _exchange(client, question_id))
    if as_csv:
        show_table(table_of(exchange.answer), exchange.answer.text)
    elif as_json:
        show_json(exchange)
    else:
        open_console().print(Group(*run_in_full(exchange.question, exchange.answer)))


def _exchange(client: Client, question_id: str | None) -> Exchange[Answer]:
    if not question_id:
        if not (conversations := client.conversations().conversations):
            raise Refused(404, "Nothing has been asked yet.")
        return client.conversation(conversations[0].id).exchanges[-1]
    # An answer does not repeat its question, so that is looked for in its conversation.
    answer, cursor = client.answer(question_id), None
    while True:
        page = client.conversation(answer.conversation, cursor)
        asked = [each.question for each in page.exchanges if each.answer.id == answer.id]
        if asked or not (cursor := page.next):
            return Exchange[Answer](question="".join(asked), answer=answer)
