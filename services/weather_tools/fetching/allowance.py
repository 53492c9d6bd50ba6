"""Counts calls against a service's free allowance, and keeps part of it back for everyday requests."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from durable_agent.extensions import meter
from weather_tools.fetching.errors import Service, SourceError

BULK_SHARE = 0.9
_calls = meter.create_counter("weather.source.calls")


class Allowance:
    """Its counts start again on the UTC minute, hour and day, as the service's own do."""

    def __init__(self, service: Service, clock: Callable[[], float]) -> None:
        self._service = service
        self._clock = clock
        self._used: dict[tuple[int, float], float] = {}
        self._reserved = 0.0
        self._lock = threading.Lock()

    @contextmanager
    def reserving(self, calls: float, is_bulk: bool) -> Iterator[None]:
        """Holds room for a request while it is under way, so that several at once cannot overshoot."""
        share = BULK_SHARE if is_bulk else 1
        with self._lock:
            for seconds, most in self._service.allowance:
                if self._used.get(self._window(seconds), 0) + self._reserved + calls > share * most:
                    raise SourceError(self._service, "allowance" if is_bulk else "limited")
            self._reserved += calls
        try:
            yield
        finally:
            with self._lock:
                self._reserved -= calls

    def spend(self, calls: float) -> None:
        _calls.add(calls, {"source": self._service.name})
        with self._lock:
            windows = (self._window(seconds) for seconds, _ in self._service.allowance)
            self._used = {window: self._used.get(window, 0) + calls for window in windows}

    def _window(self, seconds: int) -> tuple[int, float]:
        return seconds, self._clock() // seconds
