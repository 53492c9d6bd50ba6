"""Writing to the terminal. Answers go to standard output, and everything else to standard error."""

import sys
from typing import TYPE_CHECKING

from durable_agent.local import without_control_codes

if TYPE_CHECKING:
    from pydantic import BaseModel


def show(text: str) -> None:
    print(without_control_codes(text), flush=True)


def show_json(*models: "BaseModel") -> None:
    """One a line, and in UTF-8 whatever the locale, as programs expect of JSON."""
    for model in models:
        sys.stdout.buffer.write(without_control_codes(model.model_dump_json()).encode() + b"\n")
    sys.stdout.buffer.flush()


def command_line(name: str, sample: bool) -> str:
    """A command to suggest. Without `--sample` it would act on the other stack."""
    return f"weather {name}{' --sample' * sample}"
