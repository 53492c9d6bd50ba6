"""Parsed replies, fetched once however many ask, and reused while they are fresh."""

import logging
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Generic, NamedTuple, TypeVar

from cachetools import LRUCache

from weather_tools.fetching.cache import Cache, Reply
from weather_tools.fetching.errors import Service, SourceError
from weather_tools.fetching.http import Http, Response
from weather_wire.questions import Source

log = logging.getLogger(__name__)

Value = TypeVar("Value")

SAMPLE_HEADER = "X-Sample-Data"
# Counted in the replies' own bytes. Parsed, they take several times as much.
PARSED_BYTES = 12 * 2**20
LARGEST_COUNTED = 2**20


@dataclass(frozen=True)
class Endpoint(Generic[Value]):
    """One kind of request to one service."""

    service: Service
    parse: Callable[[bytes], Value]
    """Raises ValueError, LookupError or TypeError for a reply that is not what it should be."""
    seconds: float | None = None
    """How long a reply stays true, where that is not the setting for weather."""
    headers: Mapping[str, str] = field(default_factory=dict)


class Batch(NamedTuple):
    """How a service answers several URLs in one request."""

    join: Callable[[Sequence[str]], str]
    split: Callable[[bytes], list[bytes]]


@dataclass(frozen=True)
class Fetched(Generic[Value]):
    value: Value
    source: Source
    is_sample: bool
    expires_at: float
    size: int


class Upstream:
    def __init__(self, http: Http, cache: Cache, seconds: float, clock: Callable[[], float]) -> None:
        self._http = http
        self._cache = cache
        self._seconds = seconds
        self._clock = clock
        self._parsed = LRUCache[str, Fetched[Any]](PARSED_BYTES, getsizeof=lambda each: each.size)
        self._under_way: dict[str, Future[Fetched[Any]]] = {}
        self._lock = threading.Lock()

    def get(self, endpoint: Endpoint[Value], url: str) -> Fetched[Value]:
        return self.get_each(endpoint, [url], Batch(lambda urls: urls[0], lambda body: [body]))[0]

    def get_each(self, endpoint: Endpoint[Value], urls: Sequence[str], batch: Batch) -> list[Fetched[Value]]:
        """Those that are neither fresh nor already on their way are fetched in one request."""
        with self._lock:
            ready = {url: each for url in urls if (each := self._parsed.get(url)) and self._is_fresh(each)}
            mine = [url for url in dict.fromkeys(urls) if url not in ready and url not in self._under_way]
            self._under_way |= {url: Future() for url in mine}
            coming = {url: self._under_way[url] for url in urls if url not in ready}
        if mine:
            self._fulfil(endpoint, mine, batch)
        return [ready.get(url) or coming[url].result() for url in urls]

    def _is_fresh(self, kept: Fetched[Any] | Reply) -> bool:
        return self._seconds > 0 and self._clock() < kept.expires_at

    def _fulfil(self, endpoint: Endpoint[Value], urls: list[str], batch: Batch) -> None:
        try:
            loaded = self._load(endpoint, urls, batch)
        except Exception as error:
            with self._lock:
                for url in urls:
                    self._under_way.pop(url).set_exception(error)
        else:
            with self._lock:
                self._parsed.update(loaded)
                for url in urls:
                    self._under_way.pop(url).set_result(loaded[url])

    def _load(self, endpoint: Endpoint[Value], urls: list[str], batch: Batch) -> dict[str, Fetched[Value]]:
        kept = {url: reply for url in urls if (reply := self._cache.get(url)) and self._is_fresh(reply)}
        missing = [url for url in urls if url not in kept]
        try:
            fetched = (
                dict(zip(missing, self._fetch(endpoint, missing, batch), strict=True)) if missing else {}
            )
            loaded = {url: _parsed(endpoint, reply) for url, reply in (kept | fetched).items()}
        except (ValueError, LookupError, TypeError) as error:
            log.warning("%s sent a reply that could not be read: %.200s", endpoint.service.name, error)
            raise SourceError(endpoint.service, "garbled") from None
        # Only now, so that a broken reply is never kept.
        for url, reply in fetched.items() if self._seconds > 0 else ():
            self._cache.put(url, reply)
        return loaded

    def _fetch(self, endpoint: Endpoint[Value], urls: list[str], batch: Batch) -> list[Reply]:
        response = self._http.get(endpoint.service, batch.join(urls), endpoint.headers)
        _raise_for_status(endpoint.service, response)
        now = self._clock()
        expires_at = now + (self._seconds if endpoint.seconds is None else endpoint.seconds)
        modified, is_sample = response.headers.get("Last-Modified"), SAMPLE_HEADER in response.headers
        return [Reply(body, now, expires_at, modified, is_sample) for body in batch.split(response.body)]


def _raise_for_status(service: Service, response: Response) -> None:
    if response.status >= 400:
        log.warning("%s answered %d", service.name, response.status)
        raise SourceError(service, "limited" if response.status == 429 else "refused", response.status)


def _parsed(endpoint: Endpoint[Value], reply: Reply) -> Fetched[Value]:
    name = endpoint.service.name
    source = Source(
        name=f"Sample data in the shape of {name}" if reply.is_sample else name,
        url=endpoint.service.url,
        fetched_at=datetime.fromtimestamp(int(reply.fetched_at), UTC),
    )
    size = min(1_000 + len(reply.body), LARGEST_COUNTED)
    return Fetched(endpoint.parse(reply.body), source, reply.is_sample, reply.expires_at, size)
