"""What MeteoAlarm's area codes mean where the gazetteer has no outline for them."""

from typing import NamedTuple


class County(NamedTuple):
    iso_code: str
    geonames_code: str


# Croatia's feed names counties by their NUTS 2021 codes, and calls those EMMA ids.
CROATIAN_COUNTIES = {
    "HR021": County("HR-07", "HR.01"),  # Bjelovar-Bilogora
    "HR022": County("HR-10", "HR.17"),  # Virovitica-Podravina
    "HR023": County("HR-11", "HR.11"),  # Požega-Slavonia
    "HR024": County("HR-12", "HR.02"),  # Brod-Posavina
    "HR025": County("HR-14", "HR.10"),  # Osijek-Baranja
    "HR026": County("HR-16", "HR.18"),  # Vukovar-Srijem
    "HR027": County("HR-04", "HR.05"),  # Karlovac
    "HR028": County("HR-03", "HR.14"),  # Sisak-Moslavina
    "HR031": County("HR-08", "HR.12"),  # Primorje-Gorski Kotar
    "HR032": County("HR-09", "HR.08"),  # Lika-Senj
    "HR033": County("HR-13", "HR.19"),  # Zadar
    "HR034": County("HR-15", "HR.13"),  # Šibenik-Knin
    "HR035": County("HR-17", "HR.15"),  # Split-Dalmatia
    "HR036": County("HR-18", "HR.04"),  # Istria
    "HR037": County("HR-19", "HR.03"),  # Dubrovnik-Neretva
    "HR050": County("HR-21", "HR.21"),  # City of Zagreb
    "HR061": County("HR-20", "HR.09"),  # Međimurje
    "HR062": County("HR-05", "HR.16"),  # Varaždin
    "HR063": County("HR-06", "HR.06"),  # Koprivnica-Križevci
    "HR064": County("HR-02", "HR.07"),  # Krapina-Zagorje
    "HR065": County("HR-01", "HR.20"),  # Zagreb County
}

# The first five characters of a Czech district's EMMA id, and the EMMA id of the region that it lies in.
_CZECH_REGIONS = {
    "CZ011": "CZ014",
    "CZ021": "CZ009",
    "CZ031": "CZ004",
    "CZ032": "CZ003",
    "CZ041": "CZ002",
    "CZ042": "CZ005",
    "CZ051": "CZ006",
    "CZ052": "CZ007",
    "CZ053": "CZ008",
    "CZ061": "CZ010",
    "CZ062": "CZ011",
    "CZ071": "CZ012",
    "CZ072": "CZ013",
    "CZ081": "CZ001",
}


def region_of(emma_id: str) -> str | None:
    """The larger area that a district lies in."""
    return _CZECH_REGIONS.get(emma_id[:5]) if len(emma_id) == 7 else None
