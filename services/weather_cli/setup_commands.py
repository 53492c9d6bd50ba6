"""The commands that set a model, a phone and the service up, and their options."""

from typing import Annotated

import typer

from weather_cli.options import AsJson, Sample

setup_commands = typer.Typer(rich_markup_mode=None)
service = typer.Typer(rich_markup_mode=None)


@setup_commands.command()
def model(
    name: Annotated[
        str | None, typer.Argument(metavar="[PROVIDER:NAME]", help="Without it, you are shown what there is.")
    ] = None,
    url: Annotated[str | None, typer.Option(help="The base URL of a server of your own.")] = None,
    pull: Annotated[bool, typer.Option("--pull", help="Have Ollama download it, without asking.")] = False,
    key_stdin: Annotated[bool, typer.Option("--key-stdin", help="Read the key from standard input.")] = False,
    save_key: Annotated[bool, typer.Option(help="Copy a key that only this shell has to .env.")] = True,
    off: Annotated[bool, typer.Option("--off", help="Use no model.")] = False,
) -> None:
    """Choose a model, try it, and save the setting."""
    if (off and name) or (not name and (url or pull or key_stdin)):
        raise typer.BadParameter("--url, --pull and --key-stdin need a model's name, and --off takes none")
    if key_stdin and not save_key:
        raise typer.BadParameter("give --key-stdin or --no-save-key, not both")
    from weather_cli.commands.model import set_model, turn_model_off

    if off:
        raise typer.Exit(turn_model_off())
    raise typer.Exit(set_model(name and name.strip(), url, pull=pull, key_stdin=key_stdin, save_key=save_key))


@setup_commands.command()
def phone(
    replace: Annotated[bool, typer.Option("--replace", help="Make a new topic in place of the old.")] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Stop sending to the phone.")] = False,
    sample: Sample = False,
    as_json: AsJson = False,
) -> None:
    """Get notices on your phone, through ntfy."""
    if replace and remove:
        raise typer.BadParameter("give --replace or --remove, not both")
    from weather_cli.commands.phone import remove_phone, set_up_phone

    if remove:
        return remove_phone(sample)
    raise typer.Exit(set_up_phone(replace, sample, as_json))


@service.callback(invoke_without_command=True)
def services(context: typer.Context) -> None:
    """Keep the stack running, through systemd or launchd."""
    if not context.invoked_subcommand:
        status()


@service.command()
def install() -> None:
    """Start it now and at each login, with the .env of this folder."""
    from weather_cli.commands.service import install

    raise typer.Exit(install())


@service.command()
def uninstall() -> None:
    """Stop it and remove the service. The data stays."""
    from weather_cli.commands.service import uninstall

    uninstall()


@service.command()
def status() -> None:
    """Say whether it is installed, running and ready."""
    from weather_cli.commands.service import status

    raise typer.Exit(status())
