"""`weather phone`"""

from durable_agent.local import remark
from weather_cli.client import Client
from weather_cli.connecting import Connection
from weather_cli.drawing.phone import draw_phone
from weather_cli.terminal import command_line, show, show_json


def set_up_phone(replace: bool, sample: bool, as_json: bool) -> int:
    with Connection(sample) as connection:
        phone = connection.persist(Client.replace_phone if replace else Client.set_up_phone)
    if as_json:
        show_json(phone)
    else:
        draw_phone(phone)
        command = command_line("phone", sample)
        remark(f"`{command}` shows this again. Add --replace for a new topic, or --remove to stop.")
    return 1 if phone.failure else 0


def remove_phone(sample: bool) -> None:
    with Connection(sample) as connection:
        connection.persist(Client.remove_phone)
    show("No notice goes to a phone now.")
