"""Errors put into words for the person who can mend them."""

from collections.abc import Iterable, Mapping
from typing import Any


class SetupError(Exception):
    """Something that stops start-up. The message says what to do about it."""


def explain(errors: Iterable[Mapping[str, Any]]) -> str:
    """Pydantic's errors as one line that names each field, without echoing the input."""
    lines = []
    for error in errors:
        field = ".".join(str(part) for part in error["loc"])
        message = error["msg"].removeprefix("Value error, ")
        lines.append(f"{field}: {message}" if field else message)
    return "; ".join(lines)
