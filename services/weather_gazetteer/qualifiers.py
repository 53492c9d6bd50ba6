"""Telling a town's name from the regions written after it."""

from weather_gazetteer.lookup import Gazetteer, Match

_LONGEST_REGION_WORDS = 5


def towns_in(gazetteer: Gazetteer, name: str, qualifiers: list[str]) -> list[Match]:
    """The towns of that name that lie in a region named by each qualifier."""
    regions = [gazetteer.regions_named(each, or_coded=True) for each in qualifiers]
    return [
        match
        for match in gazetteer.towns_named(name)
        if all(any(region.holds(match.town) for region in meanings) for meanings in regions)
    ]


def split_qualifiers(gazetteer: Gazetteer, text: str) -> tuple[str, list[str]]:
    """ "Paris, Texas, USA" and "paris texas usa" are both Paris, in Texas, in the USA."""
    name, *qualifiers = [part.strip() for part in text.split(",") if part.strip()] or [""]
    if gazetteer.towns_named(name) or gazetteer.regions_named(name):
        return name, qualifiers
    words = name.split()
    for cut in range(max(1, len(words) - _LONGEST_REGION_WORDS), len(words)):
        if gazetteer.regions_named(last := " ".join(words[cut:]), or_coded=True):
            rest = words[: cut - (cut > 1 and words[cut - 1].lower() == "in")]
            name, inner = split_qualifiers(gazetteer, " ".join(rest))
            return name, [*inner, last, *qualifiers]
    return name, qualifiers
