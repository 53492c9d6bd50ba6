"""`weather tool`"""

import json
import uuid

from durable_agent.wire import table_in
from weather_cli.asking import STILL_WAITING
from weather_cli.connecting import Connection
from weather_cli.errors import WrongUsage
from weather_cli.terminal import show, show_json, show_table


def run_tool(name: str, arguments: str, *, sample: bool, as_json: bool, as_csv: bool) -> int:
    try:
        given = json.loads(arguments)
    except ValueError as error:
        raise WrongUsage(f"The arguments are not JSON: {error}.") from None
    if not isinstance(given, dict):
        raise WrongUsage("The arguments must be one JSON object.")
    key = uuid.uuid4().hex
    with Connection(sample) as connection:
        result = connection.persist(lambda client: client.run_tool(name, given, key))
    if as_csv:
        show_table(table_in(result.data), result.text, result.notes)
    elif as_json:
        show_json(result)
    else:
        show(result.text)
    return STILL_WAITING if result.error and "action" in result.data else 1 if result.error else 0
