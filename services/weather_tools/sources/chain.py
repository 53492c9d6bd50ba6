"""Asks the sources in order, for each place, until one has what is needed."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from weather_tools.fetching.endpoint import Fetched, Fetcher
from weather_tools.fetching.errors import SourceError
from weather_tools.fetching.upstream import Upstream
from weather_tools.side_by_side import side_by_side
from weather_tools.sources.protocol import Outcome, WeatherSource
from weather_tools.weather.needs import Need
from weather_tools.weather.readings import Forecast
from weather_wire.questions import Place

PASSED_OVER_SECONDS = 60


@dataclass
class Gathered:
    """What the sources had for one place."""

    forecast: Forecast = field(default_factory=Forecast)
    used: list[Fetched[Forecast]] = field(default_factory=list)
    errors: list[SourceError] = field(default_factory=list)
    is_from_earlier: bool = False
    is_settled: bool = False

    def add(self, outcome: Outcome, need: Need, source: WeatherSource) -> None:
        if isinstance(outcome, SourceError):
            self.errors.append(outcome)
            return
        if not need.is_served_by(outcome.value):
            return
        combined, keeps_earlier = need.combine(self.forecast, outcome.value)
        if combined is not self.forecast:
            self.forecast, self.used = combined, [*(self.used if keeps_earlier else []), outcome]
        self.is_settled = need.is_met_by(self.forecast) or (
            source.has_everything and need.is_timely(self.forecast)
        )


class Chain:
    def __init__(
        self, sources: Sequence[WeatherSource], upstream: Upstream, clock: Callable[[], float]
    ) -> None:
        self._sources = sources
        self._upstream = upstream
        self._clock = clock
        self._failed_at: dict[WeatherSource, float] = {}

    def gather(self, needs: Mapping[Place, Need]) -> dict[Place, Gathered]:
        # One that has just failed goes last: it costs no wait, but is still tried before giving up.
        since = self._clock() - PASSED_OVER_SECONDS
        order = sorted(self._sources, key=lambda source: self._failed_at.get(source, since) > since)
        groups = defaultdict[tuple[WeatherSource, ...], dict[Place, Need]](dict)
        for place, need in needs.items():
            groups[tuple(source for source in order if source.covers(place))][place] = need
        found = side_by_side(lambda group: self._ask(self._upstream, *group), list(groups.items()))
        gathered = {place: each for group in found for place, each in group.items()}
        for place in (place for place, each in gathered.items() if not each.used):
            earlier = self._ask(
                self._upstream.recent, [s for s in order if s.covers(place)], {place: needs[place]}
            )
            gathered[place] = Gathered(
                earlier[place].forecast, earlier[place].used, gathered[place].errors, True
            )
        return {place: gathered[place] for place in needs}

    def _ask(
        self, fetcher: Fetcher, sources: Sequence[WeatherSource], needs: Mapping[Place, Need]
    ) -> dict[Place, Gathered]:
        gathered = {place: Gathered() for place in needs}
        for source in sources:
            if not (places := [place for place, each in gathered.items() if not each.is_settled]):
                break
            outcomes = source.fetch(fetcher, places, needs[places[0]].wants_current)
            if all(isinstance(each, SourceError) and each.is_outage for each in outcomes):
                self._failed_at[source] = self._clock()
            elif fetcher is self._upstream:
                self._failed_at.pop(source, None)
            for place, outcome in zip(places, outcomes, strict=True):
                gathered[place].add(outcome, needs[place], source)
        return gathered
