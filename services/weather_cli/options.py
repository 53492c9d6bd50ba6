"""The options that many commands share."""

from typing import Annotated

import typer

Sample = Annotated[
    bool, typer.Option("--sample", help="Use made-up weather, on a stack and data of its own.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
