"""A stack's folder: its stored state, its logs, and the record by which commands find it."""

import fcntl
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from durable_agent.extensions import SetupError
from weather_settings.settings import Settings
from weather_wire.stack import StackStatus


@dataclass(frozen=True)
class Home:
    folder: Path

    @classmethod
    def of(cls, settings: Settings, sample: bool) -> Self:
        return cls(settings.data_dir / "sample" if sample else settings.data_dir)

    @property
    def logs(self) -> Path:
        return self.folder / "logs"

    def log(self, name: str) -> Path:
        return self.logs / f"{name}.log"

    def claim(self) -> int | None:
        """A descriptor that keeps other stacks out while any process has it open. None if one is in."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            for each in (self.logs, self.folder / ".dapr"):
                each.mkdir(exist_ok=True, mode=0o700)
        except OSError as error:
            raise SetupError(f"WEATHER_DATA_DIR: cannot use {self.folder}: {error.strerror}") from None
        return _lock(self.folder / "stack.lock")

    def announce(self, status: StackStatus) -> int | None:
        """Returns the descriptor whose lock shows that the record's author is still alive."""
        draft = self.folder / "stack.json.new"
        draft.touch(mode=0o600)
        draft.write_text(status.model_dump_json())
        descriptor = _lock(draft)
        draft.replace(self.folder / "stack.json")
        return descriptor

    def status(self) -> StackStatus | None:
        """None unless the stack is running. A record left by one that was killed does not count."""
        path = self.folder / "stack.json"
        with suppress(FileNotFoundError, NotADirectoryError), path.open() as record:
            try:
                fcntl.flock(record, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return StackStatus.model_validate_json(record.read())
            # A restart of any part replaces the record, and unlocks the one that was opened here.
            if not os.path.samestat(os.fstat(record.fileno()), path.stat()):
                return self.status()
        return None


def _lock(path: Path) -> int | None:
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        return None
    return descriptor
