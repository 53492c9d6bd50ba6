"""The checks of `weather doctor`."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    level: Literal["ok", "note", "fault"]
    subject: str
    text: str
    fix: str = ""
