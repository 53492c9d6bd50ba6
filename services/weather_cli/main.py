"""The commands and their options."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from weather_common.errors import SetupError

app = typer.Typer(
    help="A durable weather agent on Dapr.",
    no_args_is_help=True,
    rich_markup_mode=None,
    # Its tracebacks would print local variables, keys among them.
    pretty_exceptions_enable=False,
)

Sample = Annotated[
    bool, typer.Option("--sample", help="Use made-up weather, on a stack and data of its own.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@app.command()
def ask(
    text: Annotated[list[str], typer.Argument(help="The question. Quotes are optional.")],
    sample: Sample = False,
    as_json: AsJson = False,
    conversation: Annotated[str | None, typer.Option(help="Start or carry on this conversation.")] = None,
    id: Annotated[str | None, typer.Option(help="The same id again gives the same answer.")] = None,
) -> None:
    """Ask one question. If no stack is running, one is started for the occasion."""
    from weather_cli.commands.ask import ask

    raise typer.Exit(ask(" ".join(text), id, conversation, sample=sample, as_json=as_json))


@app.command()
def up(sample: Sample = False) -> None:
    """Run the whole stack until Ctrl+C, restarting any part that dies."""
    from weather_cli.commands.up import up

    up(sample)


@app.command()
def status(sample: Sample = False, as_json: AsJson = False) -> None:
    """Show the running stack's address and processes."""
    from weather_cli.commands.status import status

    raise typer.Exit(status(sample, as_json))


@app.command()
def mcp(sample: Sample = False) -> None:
    """Serve the tools to an MCP client, over standard input and output."""
    from weather_cli.commands.mcp import serve

    serve(sample)


@app.command()
def run(
    command: Annotated[list[str], typer.Argument(help="The app's command, after `--`.")],
    app_id: Annotated[str, typer.Option(metavar="ID", help="Its Dapr app id.")],
    sample: Sample = False,
) -> None:
    """Run your own Dapr app beside the running stack."""
    from weather_cli.commands.run import run

    raise typer.Exit(run(app_id, command, sample))


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="The file to write.")], sample: Sample = False) -> None:
    """Save the stack's stored state in one file."""
    from weather_cli.commands.backup import backup

    backup(file, sample)


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A file from `weather backup`.")], sample: Sample = False
) -> None:
    """Bring back the state that a backup holds."""
    from weather_cli.commands.backup import restore

    restore(file, sample)


@app.command()
def setup() -> None:
    """Get Dapr, Redis and the index of place names now, rather than on first use."""
    from weather_cli.provide.programs import provide_programs

    provide_programs(wants_redis=True)


@app.command()
def demo() -> None:
    """Show the main job on sample weather, a crash included."""
    from weather_cli.commands.demo import demo

    demo()


def main() -> None:
    try:
        app()
    except SetupError as error:
        sys.exit(str(error))
