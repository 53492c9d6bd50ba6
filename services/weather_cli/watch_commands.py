"""The commands under `weather watch`, and their options."""

from typing import Annotated

import typer

from weather_cli.completing import watch_ids
from weather_cli.options import AsJson, Sample

watch = typer.Typer(rich_markup_mode=None)

Which = Annotated[
    list[str],
    typer.Argument(help='Their numbers, a word of the place or subject, or "all".', autocompletion=watch_ids),
]


@watch.callback(invoke_without_command=True)
def watches(context: typer.Context, sample: Sample = False, as_json: AsJson = False) -> None:
    """Set, list, pause and cancel watches and briefings."""
    context.obj = sample, as_json
    if not context.invoked_subcommand:
        list_watches(context)


@watch.command()
def add(
    context: typer.Context,
    sentence: Annotated[list[str], typer.Argument(help='Such as "Warn me of frost in Lyon".')],
    sample: Sample = False,
    as_json: AsJson = False,
) -> None:
    """Set a watch or a briefing, in a sentence."""
    from weather_cli.commands.watch import add

    raise typer.Exit(add(" ".join(sentence), *_wherever_given(context, sample, as_json)))


@watch.command("list")
def list_watches(context: typer.Context, sample: Sample = False, as_json: AsJson = False) -> None:
    """Show each with its last check, result and next check."""
    from weather_cli.commands.watch import list_watches

    list_watches(*_wherever_given(context, sample, as_json))


@watch.command("cancel", help="End watches for good.")
@watch.command("resume", help="Check paused watches again, starting now.")
@watch.command("pause", help="Stop checking watches for now.")
def change(context: typer.Context, which: Which, sample: Sample = False, as_json: AsJson = False) -> None:
    from weather_cli.commands.watch import change

    action = context.command.name or ""
    raise typer.Exit(change(action, " ".join(which), *_wherever_given(context, sample, as_json)))


def _wherever_given(context: typer.Context, sample: bool, as_json: bool) -> tuple[bool, bool]:
    """`weather watch --sample cancel 1` must not cancel a real watch."""
    sample_before, json_before = context.obj
    return sample or sample_before, as_json or json_before
