"""Nominatim, OpenStreetMap's place search. It is off unless a server is set, as its policy requires.

https://operations.osmfoundation.org/policies/nominatim/
"""

from urllib.parse import urlencode

from pydantic import BaseModel, TypeAdapter

from weather_tools.fetching.endpoint import DAY, Endpoint, Fetched, Fetcher
from weather_tools.fetching.errors import Service
from weather_tools.sources.open_meteo.geocoding import Hit

SERVICE = Service(
    "© OpenStreetMap contributors", "https://www.openstreetmap.org/copyright", at_once=1, per_second=1
)


class _Result(BaseModel):
    lat: float
    lon: float
    name: str | None = None
    display_name: str
    address: dict[str, str] = {}


_RESULTS = TypeAdapter(list[_Result])


def parse_hits(body: bytes) -> list[Hit]:
    return [
        Hit(
            name=each.name or each.display_name.partition(",")[0],
            latitude=each.lat,
            longitude=each.lon,
            country_code=each.address.get("country_code", "").upper() or None,
            country=each.address.get("country"),
            admin1=each.address.get("state"),
        )
        for each in _RESULTS.validate_json(body)
    ]


_SEARCH = Endpoint(SERVICE, parse_hits, 30 * DAY)


def search(fetcher: Fetcher, server: str, text: str) -> Fetched[list[Hit]]:
    query = urlencode(
        {"q": text, "format": "jsonv2", "addressdetails": 1, "limit": 1, "accept-language": "en"}
    )
    return fetcher.get(_SEARCH, f"{server.rstrip('/')}/search?{query}")
