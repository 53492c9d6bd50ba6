"""Everything outside that the weather tools use. A tool gets it by declaring a parameter of this type."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from weather_common.settings import Settings
from weather_gazetteer import Gazetteer, ensure_index
from weather_tools.fetching.cache import Cache
from weather_tools.fetching.http import Http
from weather_tools.fetching.upstream import Upstream
from weather_tools.places.finder import PlaceFinder


@dataclass(frozen=True)
class World:
    places: PlaceFinder
    upstream: Upstream
    clock: Callable[[], float]

    @classmethod
    def connect(cls, settings: Settings, clock: Callable[[], float] = time.time) -> Self:
        cache = Cache(settings.data_dir / "cache.db")
        upstream = Upstream(Http(settings), cache, settings.cache_seconds, clock)
        return cls(PlaceFinder(Gazetteer(ensure_index()), upstream), upstream, clock)
