"""Neither command may lose anything. tests/upgrades/ restores a backup and runs a real stack on it."""

import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest

from durable_agent.errors import SetupError
from durable_agent.local import DATABASE
from weather_cli.commands.backup import backup, restore
from weather_cli.stack.archive import MANIFEST
from weather_cli.stack.finding import DataDir

KEPT = [".dapr/scheduler/member/wal/0.wal", "broker/redis.conf"]
LEFT_OUT = ["cache.db", "logs/agent.log", ".dapr/resources/resources.yaml", "sample/.dapr/state.db"]


def fill(folder, text):
    for name in KEPT + LEFT_OUT:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    with closing(sqlite3.connect(folder / DATABASE)) as db:
        db.executescript(f"DROP TABLE IF EXISTS state; CREATE TABLE state AS SELECT '{text}'")


def stored(folder):
    with closing(sqlite3.connect(folder / DATABASE)) as db:
        return {*db.execute("SELECT * FROM state").fetchone(), *((folder / n).read_text() for n in KEPT)}


@pytest.fixture
def data(tmp_path, monkeypatch):
    """It holds "new", and saved.zip holds "old"."""
    monkeypatch.setattr(os, "environ", {"WEATHER_DATA_DIR": str(tmp_path / "data")})
    monkeypatch.chdir(tmp_path)
    fill(tmp_path / "data", "old")
    backup(Path("saved.zip"), sample=False)
    fill(tmp_path / "data", "new")
    return tmp_path / "data"


def assert_refused(data, command, name, reason, sample=False):
    with pytest.raises(SetupError, match=reason):
        command(Path(name), sample)
    assert stored(data) == {"new"}
    assert not [*data.glob("restoring-*"), *data.parent.glob(".weather-backup-*")]


def test_a_backup_is_private_and_holds_only_the_stored_state(data):
    assert Path("saved.zip").stat().st_mode & 0o777 == 0o600
    with ZipFile("saved.zip") as archive:
        assert set(archive.namelist()) == {MANIFEST, DATABASE, *KEPT}


def test_restoring_moves_what_was_there_aside(data):
    (data / f"{DATABASE}-wal").touch()

    restore(Path("saved.zip"), sample=False)

    (aside,) = data.glob("replaced-*")
    assert (aside / f"{DATABASE}-wal").exists()
    assert (stored(data), stored(aside)) == ({"old"}, {"new"})
    assert {(data / name).stat().st_mode & 0o777 for name in [DATABASE, *KEPT]} == {0o600}


def test_what_is_only_in_the_journal_is_saved_too(data):
    with closing(sqlite3.connect(data / DATABASE)) as db:
        db.executescript("PRAGMA journal_mode=WAL; UPDATE state SET \"'new'\" = 'newest'")
        backup(Path("second.zip"), sample=False)
    restore(Path("second.zip"), sample=False)

    assert stored(data) == {"new", "newest"}


def test_a_move_that_fails_takes_the_others_back(data, monkeypatch):
    rename = Path.rename

    def failing(source, target):
        if source.name == "broker" and source.parent.name.startswith("restoring-"):
            raise OSError(28, "No space left on device")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", failing)
    assert_refused(data, restore, "saved.zip", "No space left")


def test_no_flipped_bit_restores_anything_but_what_was_saved(data):
    whole = Path("saved.zip").read_bytes()
    for position in range(0, len(whole), 7):
        Path("bad.zip").write_bytes(whole[:position] + bytes([whole[position] ^ 1]) + whole[position + 1 :])
        before = stored(data)
        try:
            restore(Path("bad.zip"), sample=False)
        except SetupError:
            assert stored(data) == before
        else:
            assert stored(data) == {"old"}


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"format": 2}, "later release"),
        ({"product": "other"}, "not from `weather backup`"),
        ({"files": [DATABASE, "broker/../../outside"]}, "not from `weather backup`"),
        ({"files": [DATABASE, "broker/missing"]}, "damaged"),
        ({"sample": True, "files": [DATABASE]}, "with --sample"),
    ],
)
def test_a_foreign_archive_changes_nothing(data, change, reason):
    with ZipFile("saved.zip") as saved, ZipFile("other.zip", "w") as other:
        other.writestr(MANIFEST, json.dumps(json.loads(saved.read(MANIFEST)) | change))
        other.writestr(DATABASE, saved.read(DATABASE))
        other.writestr("broker/../../outside", "")
    assert_refused(data, restore, "other.zip", reason)


def test_wrong_files_are_refused(data):
    Path("half.zip").write_bytes(Path("saved.zip").read_bytes()[:400])
    assert_refused(data, restore, "half.zip", "damaged")
    assert_refused(data, restore, "absent.zip", "No such file")
    assert_refused(data, backup, "saved.zip", "already exists")
    assert_refused(data, backup, "absent/saved.zip", "No such file")


@pytest.mark.parametrize(("command", "name"), [(backup, "second.zip"), (restore, "saved.zip")])
def test_a_running_stack_or_a_store_elsewhere_is_refused(data, command, name):
    with os.fdopen(DataDir(data).lock()):
        assert_refused(data, command, name, "Stop it first")

    Path("store.yaml").write_text("apiVersion: v1\nkind: Component\nmetadata: {name: statestore}")
    os.environ["WEATHER_COMPONENTS"] = str(data.parent)
    assert_refused(data, command, name, "a state store of your own")
