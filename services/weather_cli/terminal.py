"""Writing to the terminal. Answers go to standard output, and everything else to standard error."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import BaseModel

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def harmless(text: str) -> str:
    """Text from a model or a service must not be able to drive the terminal."""
    return _CONTROL.sub("", text)


def show(text: str) -> None:
    print(harmless(text), flush=True)


def show_json(*models: "BaseModel") -> None:
    """One a line, and in UTF-8 whatever the locale, as programs expect of JSON."""
    for model in models:
        sys.stdout.buffer.write(harmless(model.model_dump_json()).encode() + b"\n")
    sys.stdout.buffer.flush()


def remark(text: str) -> None:
    print(harmless(text), file=sys.stderr, flush=True)


def command_line(name: str, sample: bool) -> str:
    """A command to suggest. Without `--sample` it would act on the other stack."""
    return f"weather {name}{' --sample' * sample}"


@contextmanager
def working_on(text: str) -> Iterator[None]:
    """Says what is taking the time, with a spinner and a clock where there is a terminal."""
    remark(text)
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    with Progress(
        SpinnerColumn(), TimeElapsedColumn(), console=Console(stderr=True), transient=True
    ) as progress:
        progress.add_task("")
        yield
