"""A question's time limit, which does not run while the question waits for its share of the model."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Deadline:
    def __init__(self, since: float, seconds: float) -> None:
        self.since = since
        """The Unix time that the limit counts from. Each pause moves it forward."""
        self._seconds = seconds
        self.timeout = asyncio.timeout_at(self._on_the_event_loops_clock())

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For use inside `timeout`."""
        started = time.monotonic()
        self.timeout.reschedule(None)
        try:
            yield
        finally:
            self.since += time.monotonic() - started
            self.timeout.reschedule(self._on_the_event_loops_clock())

    def _on_the_event_loops_clock(self) -> float:
        return asyncio.get_running_loop().time() + self.since + self._seconds - time.time()
