"""The forecast that most questions need."""

from collections.abc import Sequence
from datetime import date, timedelta
from urllib.parse import urlencode

from durable_agent.wire import Source
from weather_tools.fetching.endpoint import DAY, Fetched, Fetcher
from weather_tools.fetching.errors import SourceError
from weather_tools.hourly.measures import MEASURES
from weather_tools.hourly.series import COMMON
from weather_tools.sources.open_meteo.access import (
    FREE_CALLS_A_DAY,
    SERVICE,
    SEVERAL_PLACES,
    Access,
    calls_for,
)
from weather_tools.sources.open_meteo.reply import DAILY, parse_forecast
from weather_tools.sources.protocol import Outcome
from weather_tools.weather.readings import Forecast
from weather_wire.questions import Place

FORECAST_DAYS = 16
FIRST_DAY = date(1940, 1, 1)
# The archive lags, and the forecast API still has the last days.
_RECENT = timedelta(days=7)
HOURLY = list(dict.fromkeys(MEASURES[name].variable for name in COMMON))
_CURRENT = [name for name in HOURLY if name != "precipitation_probability"]
_DAILY = [key for key, row in DAILY.items() if row.over_time != "mean"]
_FORECAST = {
    "forecast_days": FORECAST_DAYS,
    "current": ",".join(_CURRENT),
    "hourly": ",".join(HOURLY),
    "daily": ",".join(_DAILY),
}
_NOT_ARCHIVED = ("precipitation_probability", "uv_index", "visibility")


class OpenMeteo:
    has_everything = True

    def __init__(self, access: Access) -> None:
        self._access = access
        self._forecast = access.endpoint(parse_forecast)
        self._archive = access.endpoint(parse_forecast, 7 * DAY)

    def covers(self, place: Place) -> bool:
        return True

    def allowance_used(self, source: Source) -> float:
        """The share of a day's free calls that one forecast from this source took."""
        is_free = source.url == SERVICE.url and self._access.is_free
        return is_free * calls_for(f"?{urlencode(_FORECAST)}") / FREE_CALLS_A_DAY

    def fetch(self, fetcher: Fetcher, places: Sequence[Place], wants_current: bool) -> Sequence[Outcome]:
        """Always the same request, so that one reply serves every question about a place."""
        urls = self._access.urls("api", "forecast", places, **_FORECAST)
        try:
            return fetcher.get_each(self._forecast, urls, SEVERAL_PLACES)
        except SourceError as error:
            return [error] * len(places)

    def dated(
        self, fetcher: Fetcher, place: Place, first: date, last: date, today: date
    ) -> Fetched[Forecast]:
        """By the hour for up to a month, and otherwise by the day."""
        is_archived = first < today - _RECENT
        hourly, daily = (
            ",".join(name for name in names if not (is_archived and name.startswith(_NOT_ARCHIVED)))
            for names in (HOURLY, _DAILY)
        )
        # A day more on each side, because a reply's days are by one UTC offset, which may not be theirs.
        first, last = max(first - timedelta(days=1), FIRST_DAY), last + timedelta(days=1)
        last_allowed = today if is_archived else today + timedelta(days=FORECAST_DAYS - 1)
        wanted = {"start_date": first, "end_date": min(last, last_allowed), "daily": daily}
        wanted |= {"hourly": hourly} if (last - first).days <= 32 else {}
        host, api = ("archive-api", "archive") if is_archived else ("api", "forecast")
        (url,) = self._access.urls(host, api, [place], **wanted)
        return fetcher.get(self._archive if last < today - _RECENT else self._forecast, url)
