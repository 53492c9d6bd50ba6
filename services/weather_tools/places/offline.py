"""Candidates from the gazetteer, which needs no network."""

from rapidfuzz.distance import OSA

from weather_gazetteer import Gazetteer, Match, Region, Town, fold, towns_in
from weather_tools.places.candidates import Candidate
from weather_wire.questions import Area

AIRPORT_WEIGHT = 5_000
MAJOR_AIRPORT_WEIGHT = 50_000
# Whoever takes the trouble to write "San José" seldom means San Jose.
ACCENTS_WEIGHT = 10
# A shorter name is too often one letter away from some other.
SHORTEST_RESPELT = 5
LONG_NAME = 9


def offline_candidates(gazetteer: Gazetteer, name: str, qualifiers: list[str]) -> list[Candidate]:
    # GeoNames has "Oklahoma" for Oklahoma City, but whoever asks for its warnings means the state.
    is_a_state = any(each.code.startswith("US.") for each in gazetteer.regions_named(name))
    matches = [each for each in towns_in(gazetteer, name, qualifiers) if each.is_own_name or not is_a_state]
    towns = [_matched(gazetteer, match, name) for match in matches]
    regions = [
        region
        for region in gazetteer.regions_named(name) or ([] if matches else _by_code(gazetteer, name))
        if not any(_is_its_namesake_city(match, region) for match in matches)
        and all(_lies_in(gazetteer, region, each) for each in qualifiers)
    ]
    return [*towns, *(_chief_town(gazetteer, region) for region in regions)]


def as_candidate(gazetteer: Gazetteer, town: Town, weight: float) -> Candidate:
    region, country = gazetteer.region(town.region_code), gazetteer.region(town.country_code)
    position = (town.latitude, town.longitude, town.timezone)
    names = (town.name, region.name if region else None, country.name if country else None)
    return Candidate(*names, town.country_code, *position, town.population, weight)


def airport_candidates(gazetteer: Gazetteer, name: str, qualifiers: list[str]) -> list[Candidate]:
    countries = [{each.code[:2] for each in gazetteer.regions_named(q, or_coded=True)} for q in qualifiers]
    return [
        Candidate(
            *(airport.name, airport.region or None, country.name if country else None, airport.country_code),
            *(airport.latitude, airport.longitude, airport.timezone, 0),
            MAJOR_AIRPORT_WEIGHT if airport.is_major else AIRPORT_WEIGHT,
        )
        for airport in gazetteer.airports_named(name)
        if all(airport.country_code in each for each in countries)
        for country in [gazetteer.region(airport.country_code)]
    ]


def respelt_candidates(gazetteer: Gazetteer, name: str, qualifiers: list[str]) -> list[Candidate]:
    """Well-known places whose name is one slip away, or two in a long one."""
    folded = fold(name)
    if len(folded) < SHORTEST_RESPELT or any(map(str.isdigit, folded)):
        return []
    distances = {each: OSA.distance(folded, each) for each in gazetteer.names_like(name)}
    least = min([*distances.values(), 1 + (len(folded) >= LONG_NAME)])
    closest = (each for each, distance in distances.items() if distance == least)
    return [candidate for each in closest for candidate in offline_candidates(gazetteer, each, qualifiers)]


def _matched(gazetteer: Gazetteer, match: Match, name: str) -> Candidate:
    is_short_form = fold(match.town.name).startswith(f"{fold(name)} ")  # Newcastle upon Tyne
    has_its_accents = not name.isascii() and name.casefold() == match.town.name.casefold()
    candidate = as_candidate(
        gazetteer, match.town, match.town.fame * (ACCENTS_WEIGHT if has_its_accents else 1)
    )
    return candidate._replace(is_other_name=not (match.is_own_name or is_short_form))


def _is_its_namesake_city(match: Match, region: Region) -> bool:
    """ "Madrid" is the city, not the region around it. But "Puerto Rico" is only an old name of San Juan."""
    is_named_alike = match.is_own_name or not region.is_country
    return is_named_alike and region.holds(match.town) and match.town.fame > region.population / 5


def _by_code(gazetteer: Gazetteer, name: str) -> list[Region]:
    """ "TX" and "NSW". Alone, a country's code is more often a slip than a name."""
    return [region for region in gazetteer.regions_named(name, or_coded=True) if not region.is_country]


def _lies_in(gazetteer: Gazetteer, region: Region, qualifier: str) -> bool:
    return any(region.code[:2] == each.code for each in gazetteer.regions_named(qualifier, or_coded=True))


def _chief_town(gazetteer: Gazetteer, region: Region) -> Candidate:
    weight = region.population * (2 if region.is_country else 1)
    return as_candidate(gazetteer, gazetteer.seat_of(region), weight)._replace(
        area=Area(code=region.code, name=region.name)
    )
