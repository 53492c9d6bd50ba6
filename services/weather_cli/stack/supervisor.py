"""Starts processes, restarts any that dies, and leaves none behind."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from weather_cli.stack import guardian
from weather_cli.stack.home import Home

# A process that dies sooner than this is failing at start-up, and gets a longer pause each time.
SETTLED_SECONDS = 5
LONGEST_PAUSE = 5
STOP_SECONDS = 2


@dataclass(frozen=True)
class Part:
    name: str
    command: Sequence[str | Path]
    environment: Mapping[str, str]
    can_start: Callable[[], bool] = lambda: True
    stop_order: int = 0


@dataclass
class _Child:
    part: Part
    process: subprocess.Popen[bytes] | None = None
    started_at: float = 0
    due_at: float = 0
    early_deaths: int = 0


@dataclass
class Death:
    name: str
    code: int
    in_a_row: int


class Supervisor:
    def __init__(self, parts: Sequence[Part], home: Home, claim: int) -> None:
        self._children = [_Child(part) for part in parts]
        self._home = home
        watched, self._children_alive = os.pipe()
        # The guardian shares the claim, so no new stack starts on this data until the old one is gone.
        self._guardian = subprocess.Popen(
            [sys.executable, "-I", "-S", guardian.__file__, str(watched)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=(watched, claim),
            process_group=0,
        )
        os.close(watched)

    @property
    def pids(self) -> dict[str, int]:
        return {child.part.name: child.process.pid for child in self._children if child.process}

    def tend(self) -> list[Death]:
        """Starts whatever should be running and is not, and returns the deaths since the last call."""
        deaths = []
        for child in self._children:
            now = time.monotonic()
            if child.process and (code := child.process.poll()) is not None:
                child.early_deaths = child.early_deaths + 1 if now - child.started_at < SETTLED_SECONDS else 0
                child.process, child.due_at = None, now + min(0.25 * child.early_deaths**2, LONGEST_PAUSE)
                deaths.append(Death(child.part.name, code, child.early_deaths))
            if not child.process and now >= child.due_at and child.part.can_start():
                child.process, child.started_at = self._start(child.part), now
        return deaths

    def stop(self) -> None:
        for order in sorted({child.part.stop_order for child in self._children}):
            wave = [c.process for c in self._children if c.process and c.part.stop_order == order]
            for process in wave:
                process.terminate()
            deadline = time.monotonic() + STOP_SECONDS
            for process in wave:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(max(0, deadline - time.monotonic()))
                process.kill()
                process.wait()
        os.close(self._children_alive)
        self._guardian.communicate()

    def _start(self, part: Part) -> subprocess.Popen[bytes]:
        with self._home.log(part.name).open("ab") as log:
            return subprocess.Popen(
                part.command,
                env=part.environment,
                cwd=self._home.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=(self._children_alive,),
                process_group=self._guardian.pid,
                umask=0o077,
            )
