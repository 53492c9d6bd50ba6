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
from weather_cli.stack.ports import is_open
from weather_cli.terminal import remark

# A process that dies sooner than this is failing at start-up, and gets a longer pause each time.
SETTLED_SECONDS = 5
LONGEST_PAUSE = 5
STOP_SECONDS = 2
EXPLAIN_AFTER_SECONDS = 2
PROBE_SECONDS = 0.5
REFUSALS_IN_A_ROW = 4
REPAIR_AFTER_DEATHS = 2


@dataclass(frozen=True)
class Part:
    name: str
    command: Sequence[str | Path]
    environment: Mapping[str, str]
    waits_for: Callable[[], str | None] = lambda: None
    """What must be there before it can start, and is not."""
    stop_order: int = 0
    port: int | None = None
    """If it closes this port and yet runs on, it is killed, and so restarted."""
    settings: Callable[[], Mapping[str, str]] = dict
    """Variables that are read anew for each start. Those in `environment` win over them."""
    repair: Callable[[Home, str], str | None] = lambda home, output: None
    """Given its output when it keeps failing to start. Returns what it repaired, if anything."""


@dataclass
class _Child:
    part: Part
    process: subprocess.Popen[bytes] | None = None
    started_at: float = 0
    due_at: float = 0
    early_deaths: int = 0
    has_said_why: bool = False
    is_repaired: bool = False
    log_start: int = 0
    probe_at: float = 0
    refusals: int | None = None
    """None until this process has opened its port."""

    def kill_if_hung(self, now: float) -> None:
        if not (self.process and self.part.port) or now < self.probe_at:
            return
        self.probe_at = now + PROBE_SECONDS
        if is_open(self.part.port):
            self.refusals = 0
        elif self.refusals is not None:
            self.refusals += 1
            if self.refusals >= REFUSALS_IN_A_ROW:
                self.process.kill()


@dataclass
class Death:
    name: str
    code: int
    in_a_row: int


class Supervisor:
    def __init__(self, parts: Sequence[Part], home: Home, claim: int) -> None:
        self._children = [_Child(part) for part in parts]
        self._home = home
        self._claim = claim
        self._watched, self._children_alive = os.pipe()
        self._guardian = self._start_guardian(group=0)
        self._group = self._guardian.pid

    @property
    def pids(self) -> dict[str, int]:
        return {child.part.name: child.process.pid for child in self._children if child.process}

    def tend(self) -> list[Death]:
        """Starts whatever should be running and is not, and returns the deaths since the last call."""
        if self._guardian.poll() is not None:
            # Before any other child is reaped: the group lasts only while it has a member.
            self._guardian.communicate()
            self._guardian = self._start_guardian(self._group if self.pids else 0)
            self._group = os.getpgid(self._guardian.pid)
        deaths = []
        for child in self._children:
            now = time.monotonic()
            child.kill_if_hung(now)
            if child.process and (code := child.process.poll()) is not None:
                child.early_deaths = child.early_deaths + 1 if now - child.started_at < SETTLED_SECONDS else 0
                child.process, child.due_at = None, now + min(0.25 * child.early_deaths**2, LONGEST_PAUSE)
                child.refusals = None
                is_failing = code > 0 and child.early_deaths >= REPAIR_AFTER_DEATHS
                if not (is_failing and not child.is_repaired and self._repair(child)):
                    deaths.append(Death(child.part.name, code, child.early_deaths))
            if child.process or now < child.due_at:
                continue
            if not (missing := child.part.waits_for()):
                child.process, child.started_at, child.has_said_why = self._start(child), now, False
            elif child.due_at and now > child.due_at + EXPLAIN_AFTER_SECONDS and not child.has_said_why:
                remark(
                    f"The {child.part.name} cannot start without {missing}. No question is taken until then."
                )
                child.has_said_why = True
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
        os.close(self._watched)

    def _start_guardian(self, group: int) -> subprocess.Popen[bytes]:
        # It shares the claim, so no new stack starts on this data until the old one is gone.
        return subprocess.Popen(
            [sys.executable, "-I", "-S", guardian.__file__, str(self._watched)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=(self._watched, self._claim),
            process_group=group,
        )

    def _repair(self, child: _Child) -> bool:
        """At most once in a run, since a second failure shows that its files were not the cause."""
        with suppress(OSError), self._home.log(child.part.name).open("rb") as log:
            log.seek(child.log_start)
            if repaired := child.part.repair(self._home, log.read().decode(errors="replace")):
                remark(repaired)
                child.early_deaths, child.is_repaired = 0, True
        return child.is_repaired

    def _start(self, child: _Child) -> subprocess.Popen[bytes]:
        part = child.part
        with self._home.log(part.name).open("ab") as log:
            child.log_start = log.tell()
            return subprocess.Popen(
                part.command,
                env={**part.settings(), **part.environment},
                cwd=self._home.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=(self._children_alive,),
                process_group=self._group,
                umask=0o077,
            )
