"""Where Open-Meteo is reached, free, paid or self-hosted, and asking it about several places at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar
from urllib.parse import parse_qsl, urlencode

from pydantic_core import from_json, to_json

from weather_tools.fetching.endpoint import KEY_HEADER, Batch, Endpoint
from weather_tools.fetching.errors import Service
from weather_wire.questions import Place

Value = TypeVar("Value")

# It runs one request at a time for each caller, queues four, and refuses the next.
SERVICE = Service("Open-Meteo", "https://open-meteo.com/", at_once=4, per_second=10)


@dataclass(frozen=True)
class Access:
    own_server: str | None = None
    key: str | None = None

    def url(self, host: str, api: str) -> str:
        # A self-hosted server has every API but the place search.
        if self.own_server and api != "search":
            return f"{self.own_server.rstrip('/')}/v1/{api}"
        return f"https://{'customer-' if self.key else ''}{host}.open-meteo.com/v1/{api}"

    def urls(self, host: str, api: str, places: Sequence[Place], **query: object) -> list[str]:
        rest = "&".join(f"{name}={value}" for name, value in query.items())
        positions = (f"latitude={place.latitude:.4f}&longitude={place.longitude:.4f}" for place in places)
        return [f"{self.url(host, api)}?{position}&timezone=auto&{rest}" for position in positions]

    def endpoint(
        self, parse: Callable[[bytes], Value], seconds: float | None = None, service: Service = SERVICE
    ) -> Endpoint[Value]:
        # In a header, so that the key is in no URL, and so in no cache or log.
        return Endpoint(service, parse, seconds, headers={KEY_HEADER: self.key} if self.key else {})


def _join(urls: Sequence[str]) -> str:
    queries = [dict(parse_qsl(url.partition("?")[2])) for url in urls]
    axes = (axis for axis in ("latitude", "longitude", "elevation") if axis in queries[0])
    positions = {axis: ",".join(query[axis] for query in queries) for axis in axes}
    return f"{urls[0].partition('?')[0]}?{urlencode(queries[0] | positions, safe=',')}"


def _split(body: bytes) -> list[bytes]:
    """One place comes as an object, and several as a list."""
    return [to_json(each) for each in from_json(body)] if body.lstrip().startswith(b"[") else [body]


SEVERAL_PLACES = Batch(_join, _split)
