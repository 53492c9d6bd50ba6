"""A stack's folder: its stored state, its logs, and the record by which commands find it."""

import fcntl
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from pydantic import BaseModel

from durable_agent.errors import SetupError

# What a data folder holds, besides its logs.
DATABASE = ".dapr/state.db"
RESOURCES = ".dapr/resources"
SCHEDULER = ".dapr/scheduler"
SCHEDULER_SET_ASIDE = f"{SCHEDULER}.damaged"
BROKER = "broker"


class StackStatus(BaseModel):
    """What a running stack writes to `stack.json`. A subclass may add to it."""

    broker: str | None
    processes: dict[str, int]


@dataclass(frozen=True)
class DataDir:
    path: Path
    label: ClassVar[str] = "The data folder"
    """What an error message calls it. A subclass gives the name of the setting that chooses it."""
    status_hint: ClassVar[str] = "Its processes are listed in stack.json there."

    @property
    def logs(self) -> Path:
        return self.path / "logs"

    def log(self, name: str) -> Path:
        return self.logs / f"{name}.log"

    def lock(self) -> int | None:
        """A descriptor that keeps other stacks out while any process has it open. None if one is in."""
        try:
            self.path.mkdir(parents=True, exist_ok=True, mode=0o700)
            for each in (self.logs, self.path / ".dapr"):
                each.mkdir(exist_ok=True, mode=0o700)
        except OSError as error:
            raise SetupError(f"{self.label}: cannot use {self.path}: {error.strerror}") from None
        return _try_lock(self.path / "stack.lock")

    def write_status(self, status: StackStatus) -> int | None:
        """Returns the descriptor whose lock shows that the record's author is still alive."""
        draft = self.path / "stack.json.new"
        draft.touch(mode=0o600)
        draft.write_text(status.model_dump_json())
        descriptor = _try_lock(draft)
        draft.replace(self.path / "stack.json")
        return descriptor

    def read_status(self) -> str | None:
        """Its JSON, or None unless the stack is running. What a killed stack left does not count."""
        path = self.path / "stack.json"
        with suppress(FileNotFoundError, NotADirectoryError), path.open() as record:
            try:
                fcntl.flock(record, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return record.read()
            # A restart of any process replaces the record, and unlocks the one that was opened here.
            if not os.path.samestat(os.fstat(record.fileno()), path.stat()):
                return self.read_status()
        return None


def _try_lock(path: Path) -> int | None:
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        return None
    return descriptor
