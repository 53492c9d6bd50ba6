"""`weather backup` and `weather restore`"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from durable_agent.extensions import SetupError
from weather_cli.stack import archive, project
from weather_cli.stack.home import Home
from weather_cli.terminal import remark
from weather_settings.settings import Settings


def backup(path: Path, sample: bool) -> None:
    settings = Settings.load()
    home = _home_of_the_state(settings, sample)
    if os.path.lexists(path):
        raise SetupError(f"{path} already exists. Give another name.")
    if not (home.folder / archive.DATABASE).exists():
        raise SetupError(f"Nothing is stored in {home.folder} yet.")
    with _explained(f"Cannot back up to {path}"), _stopped(home):
        _write(path, home, sample)
    remark(f"Saved {home.folder} in {path}. It holds every conversation, so keep it private.")
    if not sample and (settings.broker_url or project.has_broker(project.own_resources(settings.components))):
        remark("Messages that wait in your own broker are not in it.")


def restore(path: Path, sample: bool) -> None:
    home = _home_of_the_state(Settings.load(), sample)
    with (
        _explained(f"Cannot restore {path}"),
        _stopped(home),
        TemporaryDirectory(prefix="restoring-", dir=home.folder) as unpacked,
    ):
        manifest = archive.unpack(path, Path(unpacked))
        if manifest.sample != sample:
            kind, how = ("sample", "with") if manifest.sample else ("real", "without")
            raise SetupError(f"{path} holds {kind} data. Restore it {how} --sample.")
        aside = _swap_in(Path(unpacked), home.folder)
    remark(f"Restored the state of {manifest.made_at:%Y-%m-%d %H:%M} UTC to {home.folder}")
    if aside:
        remark(f"What was there is now in {aside}. Delete that when you no longer need it.")


def _home_of_the_state(settings: Settings, sample: bool) -> Home:
    if not sample and ("Component", "statestore") in project.own_resources(settings.components):
        raise SetupError(
            "WEATHER_COMPONENTS gives a state store of your own. Back it up and restore it with its own "
            f"tools, together with {settings.data_dir / archive.FOLDERS[0]}."
        )
    return Home.of(settings, sample)


@contextmanager
def _explained(failure: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SetupError(f"{failure}: {error.strerror or error}.") from None


@contextmanager
def _stopped(home: Home) -> Iterator[None]:
    """The store, the scheduler and the broker agree with each other only while none of them runs."""
    if (claim := home.claim()) is None:
        raise SetupError(f"A stack is running on {home.folder}. Stop it first.")
    try:
        yield
    finally:
        os.close(claim)


def _write(path: Path, home: Home, sample: bool) -> None:
    # The name appears only once the file is whole.
    with TemporaryDirectory(prefix=".weather-backup-", dir=path.parent) as scratch:
        draft = Path(scratch, "draft")
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            archive.pack(home.folder, file, sample, Path(scratch))
            file.flush()
            os.fsync(file.fileno())
        path.touch(mode=0o600, exist_ok=False)  # `replace` alone would overwrite a file that came meanwhile
        draft.replace(path)


def _swap_in(unpacked: Path, folder: Path) -> Path | None:
    """Returns where the state that was in `folder` has gone. If a move fails, all are taken back."""
    aside = None
    with ExitStack() as undo:
        if _stored_in(folder):
            aside = Path(mkdtemp(prefix=f"replaced-{datetime.now(UTC):%Y-%m-%d}-", dir=folder))
            (aside / ".dapr").mkdir(mode=0o700)
            _move(folder, aside, undo)
        _move(unpacked, folder, undo)
        undo.pop_all()
    return aside


def _move(source: Path, target: Path, undo: ExitStack) -> None:
    for name in _stored_in(source):
        undo.callback((source / name).rename(target / name).rename, source / name)


def _stored_in(folder: Path) -> list[str]:
    return [name for name in archive.STORED if os.path.lexists(folder / name)]
