"""A running stack: claimed, supervised and announced, until it is stopped."""

import os
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress

from durable_agent.extensions import SetupError
from weather_cli.client import Client
from weather_cli.stack.damage import lasting_damage
from weather_cli.stack.home import Home
from weather_cli.stack.plan import plan_stack
from weather_cli.stack.supervisor import Death, Supervisor
from weather_cli.terminal import remark
from weather_wire.stack import StackStatus

TICK_SECONDS = 0.05
READY_SECONDS = 90
EXPLAIN_AFTER_SECONDS = 8
GIVE_UP_AFTER_DEATHS = 3
LOG_LINES_SHOWN = 8


class AlreadyRunning(SetupError):
    pass


class Stack:
    def __init__(self, home: Home, supervisor: Supervisor, status: StackStatus) -> None:
        self.home = home
        self.status = status
        self._supervisor = supervisor
        self._announcement: int | None = None
        self._cannot_start: str | None = None
        self.stopping = threading.Event()
        # A daemon, or a Ctrl+C that comes just as it starts would leave it to hold the process for ever.
        self._tending = threading.Thread(target=self._tend_until_stopping, name="supervisor", daemon=True)

    def wait_until_ready(self) -> None:
        started, explained = time.monotonic(), None
        while missing := Client(self.status.url).waiting_for():
            waited = time.monotonic() - started
            if self._cannot_start:
                raise SetupError(self._damage() or self._last_words(self._cannot_start))
            if waited > READY_SECONDS:
                raise SetupError(self._damage() or f"Gave up waiting for {missing}. See {self.home.logs}.")
            if waited > EXPLAIN_AFTER_SECONDS and missing != explained:
                remark(f"Waiting for {missing}.")
                explained = missing
            time.sleep(TICK_SECONDS)

    @contextmanager
    def tended(self) -> Iterator[None]:
        self._tending.start()
        try:
            yield
        finally:
            self.stopping.set()
            self._tending.join()
            if self._announcement is not None:
                os.close(self._announcement)

    def _tend_until_stopping(self) -> None:
        try:
            while not self.stopping.is_set():
                # On a full disk this must go on, so that the parts are restarted once there is room.
                with suppress(OSError):
                    self._tend()
                self.stopping.wait(TICK_SECONDS)
        finally:
            self.stopping.set()

    def _tend(self) -> None:
        for death in self._supervisor.tend():
            self._report(death)
        if self._supervisor.pids != self.status.processes:
            self._announce(self._supervisor.pids)

    def _announce(self, pids: dict[str, int]) -> None:
        status = self.status.model_copy(update={"processes": pids})
        previous, self._announcement = self._announcement, self.home.announce(status)
        self.status = status
        if previous is not None:
            os.close(previous)

    def _report(self, death: Death) -> None:
        how = f"signal {-death.code}" if death.code < 0 else f"exit code {death.code}"
        was_serving = death.name == "scheduler" and death.code < 0
        slow = " It serves again in 24 s, when its lease runs out." * was_serving
        remark(f"The {death.name} died ({how}) and is being restarted.{slow}")
        if death.code == os.EX_CONFIG or death.in_a_row >= GIVE_UP_AFTER_DEATHS:
            self._cannot_start = death.name

    def _damage(self) -> str:
        return "\n".join(f"{each.text} {each.fix}" for each in lasting_damage(self.home))

    def _last_words(self, name: str) -> str:
        log = self.home.log(name)
        lines = log.read_text(errors="replace").splitlines()[-LOG_LINES_SHOWN:]
        return "\n".join([f"The {name} cannot start. The end of {log}:", *lines])


@contextmanager
def running_stack(
    home: Home, environment: Mapping[str, str], *, sample: bool, for_the_occasion: bool = False
) -> Iterator[Stack]:
    """Yields once a question would be answered."""
    with ExitStack() as cleanup:
        if (claim := home.claim()) is None:
            raise AlreadyRunning(f"A stack is already running on {home.folder}. See `weather status`.")
        cleanup.callback(os.close, claim)
        plan = plan_stack(home, environment, sample, for_the_occasion)
        supervisor = Supervisor(plan.parts, home, claim)
        cleanup.callback(supervisor.stop)
        stack = Stack(home, supervisor, plan.status)
        cleanup.enter_context(stack.tended())
        stack.wait_until_ready()
        yield stack
