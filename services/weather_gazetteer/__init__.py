"""Towns, regions, airports and warning areas, offline, in one index that is built on first use."""

from weather_gazetteer.folding import fold
from weather_gazetteer.index import ensure_index, has_index, index_path
from weather_gazetteer.lookup import WELL_KNOWN, Gazetteer, Match, Region, Town
from weather_gazetteer.qualifiers import split_qualifiers, towns_in

__all__ = [
    "WELL_KNOWN",
    "Gazetteer",
    "Match",
    "Region",
    "Town",
    "ensure_index",
    "fold",
    "has_index",
    "index_path",
    "split_qualifiers",
    "towns_in",
]
