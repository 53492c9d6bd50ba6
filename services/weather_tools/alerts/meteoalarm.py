"""MeteoAlarm, which relays the warnings of Europe's national services, one feed for each country."""

from functools import lru_cache

from weather_gazetteer import Gazetteer
from weather_tools.alerts.alert import REUSE_SECONDS, Alert, Found
from weather_tools.alerts.geometry import Footprints
from weather_tools.alerts.meteoalarm_areas import AreaMatcher
from weather_tools.alerts.meteoalarm_feed import AreaWarning, parse_feed
from weather_tools.fetching.endpoint import Endpoint, Fetched, Fetcher
from weather_tools.fetching.errors import Service
from weather_wire.questions import Place

SERVICE = Service("EUMETNET – MeteoAlarm", "https://meteoalarm.org/")
_COUNTRIES = """AT:austria BA:bosnia-herzegovina BE:belgium BG:bulgaria CH:switzerland CY:cyprus CZ:czechia
    DE:germany DK:denmark EE:estonia ES:spain FI:finland FR:france GB:united-kingdom GR:greece HR:croatia
    HU:hungary IE:ireland IL:israel IS:iceland IT:italy LT:lithuania LU:luxembourg LV:latvia MD:moldova
    ME:montenegro MK:republic-of-north-macedonia MT:malta NL:netherlands NO:norway PL:poland PT:portugal
    RO:romania RS:serbia SE:sweden SI:slovenia SK:slovakia UA:ukraine"""
SLUGS = dict(each.split(":") for each in _COUNTRIES.split())
# One each, so that one country's slow feed does not rest the others.
_FEEDS = {code: Endpoint(SERVICE, parse_feed, at_most_seconds=REUSE_SECONDS) for code in SLUGS}


class MeteoAlarm:
    def __init__(self, gazetteer: Gazetteer, footprints: Footprints) -> None:
        self._matcher = lru_cache(256)(lambda place: AreaMatcher(gazetteer, place, footprints.of(place)))

    def covers(self, place: Place) -> bool:
        return place.country_code in SLUGS

    def alerts(self, fetcher: Fetcher, place: Place, now: float) -> Fetched[Found]:
        country = place.country_code or ""
        feed = fetcher.get(
            _FEEDS[country], f"https://feeds.meteoalarm.org/api/v1/warnings/feeds-{SLUGS[country]}"
        )
        # Most of a feed is days old, and its areas need no matching.
        current = [each for each in feed.value if not each.alert.is_over(now)]
        matched = [self._match(fetcher, place, warning) for warning in current]
        return feed.holding(
            Found([alert for alert, _ in matched if alert], all(is_sure for _, is_sure in matched))
        )

    def _match(self, fetcher: Fetcher, place: Place, warning: AreaWarning) -> tuple[Alert | None, bool]:
        """The alert, with only its areas that hold the place, and whether that is sure."""
        if place.area and place.area.is_country:
            return warning.alert._replace(areas=tuple(area.areaDesc for area in warning.areas)), True
        matcher = self._matcher(place)
        answers = [matcher.holds(fetcher, area, warning.is_coastal) for area in warning.areas]
        if True not in answers:
            return None, bool(answers) and None not in answers
        names = tuple(area.areaDesc for area, holds in zip(warning.areas, answers, strict=True) if holds)
        return warning.alert._replace(areas=names), True
