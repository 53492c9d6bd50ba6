"""The forecast, the past, and what is normal."""

from collections.abc import Sequence
from datetime import date, timedelta

from weather_tools.fetching.endpoint import DAY, Fetched, Fetcher
from weather_tools.fetching.errors import SourceError
from weather_tools.hourly.measures import MEASURES
from weather_tools.hourly.series import COMMON
from weather_tools.sources.open_meteo.access import SERVICE, SEVERAL_PLACES, Access
from weather_tools.sources.open_meteo.reply import DAILY, parse_forecast
from weather_tools.sources.protocol import Outcome
from weather_tools.weather.normals import Normals
from weather_tools.weather.readings import Forecast
from weather_wire.questions import Place, Source

FORECAST_DAYS = 16
FREE_CALLS_A_DAY = 10_000
FIRST_DAY = date(1940, 1, 1)
NORMAL_YEARS = (1991, 2020)
# The archive lags, and the forecast API still has the last days.
_RECENT = timedelta(days=7)
HOURLY = list(dict.fromkeys(MEASURES[name].variable for name in COMMON))
_CURRENT = [name for name in HOURLY if name != "precipitation_probability"]
_NOT_ARCHIVED = ("precipitation_probability", "uv_index", "visibility")


class OpenMeteo:
    has_everything = True

    def __init__(self, access: Access) -> None:
        self._access = access
        self._forecast = access.endpoint(parse_forecast)
        self._archive = access.endpoint(parse_forecast, 7 * DAY)
        self._normals = access.endpoint(lambda body: Normals(parse_forecast(body).days), 30 * DAY)

    def covers(self, place: Place) -> bool:
        return True

    def allowance_used(self, source: Source) -> float:
        """The share of a day's free calls that one forecast from this source took."""
        is_free = source.url == SERVICE.url and not (self._access.key or self._access.own_server)
        variables = len(_CURRENT) + len(HOURLY) + len(DAILY)
        # The service counts a request as one call for each 10 variables and each 14 days.
        return is_free * variables / 10 * FORECAST_DAYS / 14 / FREE_CALLS_A_DAY

    def fetch(self, fetcher: Fetcher, places: Sequence[Place], wants_current: bool) -> Sequence[Outcome]:
        """Always the same request, so that one reply serves every question about a place."""
        wanted = {"current": ",".join(_CURRENT), "hourly": ",".join(HOURLY), "daily": ",".join(DAILY)}
        urls = self._access.urls("api", "forecast", places, forecast_days=FORECAST_DAYS, **wanted)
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
            for names in (HOURLY, DAILY)
        )
        # A day more on each side, because a reply's days are by one UTC offset, which may not be theirs.
        first, last = max(first - timedelta(days=1), FIRST_DAY), last + timedelta(days=1)
        last_allowed = today if is_archived else today + timedelta(days=FORECAST_DAYS - 1)
        wanted = {"start_date": first, "end_date": min(last, last_allowed), "daily": daily}
        wanted |= {"hourly": hourly} if (last - first).days <= 32 else {}
        host, api = ("archive-api", "archive") if is_archived else ("api", "forecast")
        (url,) = self._access.urls(host, api, [place], **wanted)
        return fetcher.get(self._archive if last < today - _RECENT else self._forecast, url)

    def normals(self, fetcher: Fetcher, place: Place) -> Fetched[Normals]:
        span = {"start_date": f"{NORMAL_YEARS[0]}-01-01", "end_date": f"{NORMAL_YEARS[1]}-12-31"}
        daily = "temperature_2m_max,temperature_2m_min,precipitation_sum"
        (url,) = self._access.urls("archive-api", "archive", [place], **span, daily=daily)
        return fetcher.get(self._normals, url)
