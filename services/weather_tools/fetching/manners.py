"""Keeping within a service's limits, and leaving it alone when it is in trouble."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from weather_tools.fetching.errors import Service, SourceError

LONGEST_QUEUE_SECONDS = 10
SHORTEST_REST = 60
LONGEST_REST = 3_600


class Pace:
    """One service's limits on requests at once and requests a second."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._slots = threading.Semaphore(service.at_once)
        self._next_start = 0.0
        self._lock = threading.Lock()

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._lock:
            wait = max(0, self._next_start - time.monotonic())
            if wait < LONGEST_QUEUE_SECONDS:
                self._next_start = time.monotonic() + wait + 1 / self._service.per_second
        if wait >= LONGEST_QUEUE_SECONDS:
            raise SourceError(self._service, "limited")
        time.sleep(wait)
        if not self._slots.acquire(timeout=LONGEST_QUEUE_SECONDS):
            raise SourceError(self._service, "down")
        try:
            yield
        finally:
            self._slots.release()


class Rest:
    """After a time-out or a request to back off, one endpoint is not asked for a while."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._until = 0.0
        self._length = 0.0
        self._reason: SourceError | None = None

    def check(self) -> None:
        if self._reason and self._clock() < self._until:
            raise SourceError(self._reason.service, self._reason.fault, self._reason.status)

    def begin(self, reason: SourceError, retry_after: float | None = None) -> None:
        if self._clock() >= self._until:  # requests that were under way together count as one failure
            self._length = min(max(SHORTEST_REST, 2 * self._length), LONGEST_REST / 4)
            self._until = self._clock() + min(
                self._length if retry_after is None else retry_after, LONGEST_REST
            )
            self._reason = reason

    def end(self) -> None:
        self._length = 0
