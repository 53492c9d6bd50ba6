"""Candidates from the gazetteer, which needs no network."""

from weather_gazetteer import Gazetteer, Match, Region, Town, fold, towns_in
from weather_tools.places.candidates import Candidate

# El Paso was once called Franklin, and must not win against a town that still is.
OTHER_NAME_WEIGHT = 0.015


def offline_candidates(gazetteer: Gazetteer, name: str, qualifiers: list[str]) -> list[Candidate]:
    matches = towns_in(gazetteer, name, qualifiers)
    towns = [as_candidate(gazetteer, match.town, _weight(match, name)) for match in matches]
    regions = [
        region
        for region in gazetteer.regions_named(name) or ([] if matches else _by_code(gazetteer, name))
        # "Madrid" is the city, though the region around it has the same name.
        if not any(region.holds(match.town) and match.town.fame > region.population / 5 for match in matches)
        and all(_lies_in(gazetteer, region, each) for each in qualifiers)
    ]
    return [*towns, *(_chief_town(gazetteer, region) for region in regions)]


def as_candidate(gazetteer: Gazetteer, town: Town, weight: float) -> Candidate:
    region, country = gazetteer.region(town.region_code), gazetteer.region(town.country_code)
    position = (town.latitude, town.longitude, town.timezone)
    names = (town.name, region.name if region else None, country.name if country else None)
    return Candidate(*names, town.country_code, *position, town.population, weight)


def _weight(match: Match, name: str) -> float:
    is_short_form = fold(match.town.name).startswith(f"{fold(name)} ")  # Newcastle upon Tyne
    return match.town.fame * (1 if match.is_own_name or is_short_form else OTHER_NAME_WEIGHT)


def _by_code(gazetteer: Gazetteer, name: str) -> list[Region]:
    """ "TX" and "NSW". Alone, a country's code is more often a slip than a name."""
    return [region for region in gazetteer.regions_named(name, or_coded=True) if not region.is_country]


def _lies_in(gazetteer: Gazetteer, region: Region, qualifier: str) -> bool:
    return any(
        region.code.startswith(f"{each.code}.") for each in gazetteer.regions_named(qualifier, or_coded=True)
    )


def _chief_town(gazetteer: Gazetteer, region: Region) -> Candidate:
    weight = region.population * (2 if region.is_country else 1)
    return as_candidate(gazetteer, gazetteer.seat_of(region), weight)._replace(stands_for=region.name)
