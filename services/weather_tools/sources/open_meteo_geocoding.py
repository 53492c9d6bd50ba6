"""Open-Meteo's place search: https://open-meteo.com/en/docs/geocoding-api"""

from urllib.parse import urlencode

from pydantic import BaseModel

from weather_tools.fetching.errors import Service
from weather_tools.fetching.upstream import Endpoint, Upstream

SERVICE = Service("Open-Meteo's place search", "https://open-meteo.com/")
_A_WEEK = 7 * 86_400


class Hit(BaseModel):
    id: int | None = None
    name: str
    latitude: float
    longitude: float
    timezone: str | None = None
    feature_code: str = ""
    population: int | None = None
    country_code: str | None = None
    country: str | None = None
    admin1: str | None = None
    admin2: str | None = None
    admin3: str | None = None
    postcodes: list[str] = []


class _Reply(BaseModel):
    results: list[Hit] = []  # absent when nothing matches
    error: bool = False


def search(upstream: Upstream, name: str) -> list[Hit]:
    """Takes the bare name and asks for many: the service finds nothing for "London, UK"."""
    query = urlencode({"name": name, "count": 100, "language": "en"})
    return upstream.get(_SEARCH, f"https://geocoding-api.open-meteo.com/v1/search?{query}").value


def parse_hits(body: bytes) -> list[Hit]:
    reply = _Reply.model_validate_json(body)
    if reply.error:
        raise ValueError("an error in place of results")
    return reply.results


_SEARCH = Endpoint(SERVICE, parse_hits, _A_WEEK)
