"""A service's limit on requests a second, which the `tools` fixture lifts."""

from types import SimpleNamespace

import pytest

from weather_tools.fetching import limits
from weather_tools.fetching.errors import Service, SourceError


def test_requests_are_spaced_out_until_the_queue_is_too_long(monkeypatch):
    waits = []
    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: 100, sleep=waits.append))
    limiter = limits.RateLimiter(Service("Slow", "https://slow.example/", per_second=0.25))

    for _ in range(3):
        with limiter.slot():
            pass

    assert waits == [0, 4, 8]
    with pytest.raises(SourceError, match="limited"), limiter.slot():
        pass
