"""Air quality, pollen and the state of the sea."""

from collections.abc import Sequence
from functools import partial

from weather_tools.fetching.endpoint import Fetched, Fetcher
from weather_tools.hourly.measures import MEASURES
from weather_tools.sources.open_meteo.access import SERVICE, SEVERAL_PLACES, Access
from weather_tools.sources.open_meteo.reply import Reply, converted
from weather_tools.weather.series import AIR_DAYS, POLLENS, SEA_DAYS, Series
from weather_wire.questions import Place

AIR = {
    **{name: name for name in ("european_aqi", "us_aqi", "pm2_5", "pm10", "ozone", "uv_index")},
    **{f"{plant}_pollen": plant for plant in POLLENS},
}
SEA = {
    "wave_height": "wave_height_m",
    "wave_period": "wave_period_s",
    "swell_wave_height": "swell_height_m",
    "sea_surface_temperature": "sea_temperature_c",
}


def parse_series(names: dict[str, str], body: bytes) -> Series:
    reply = Reply.model_validate_json(body)
    section = reply.hourly or {name: [value] for name, value in reply.current.items()}
    units, rows = reply.hourly_units or reply.current_units, {row.variable: row for row in MEASURES.values()}
    columns = {
        field: converted(section[key], rows[key], units.get(key))
        for key, field in names.items()
        if key in section
    }
    return Series([reply.timestamp(label) for label in section["time"]], columns)


class AirAndSea:
    def __init__(self, access: Access) -> None:
        self._access = access
        self._air = access.endpoint(
            partial(parse_series, AIR), service=SERVICE._replace(name="Open-Meteo and CAMS")
        )
        self._sea = access.endpoint(partial(parse_series, SEA))

    def air(self, fetcher: Fetcher, places: Sequence[Place]) -> list[Fetched[Series]]:
        urls = self._access.urls(
            "air-quality-api", "air-quality", places, hourly=",".join(AIR), forecast_days=AIR_DAYS
        )
        return fetcher.get_each(self._air, urls, SEVERAL_PLACES)

    def sea(self, fetcher: Fetcher, places: Sequence[Place]) -> list[Fetched[Series]]:
        urls = self._access.urls("marine-api", "marine", places, hourly=",".join(SEA), forecast_days=SEA_DAYS)
        return fetcher.get_each(self._sea, urls, SEVERAL_PLACES)
