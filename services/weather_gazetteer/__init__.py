"""Towns, regions, landmarks, postcodes, airports and warning areas, in one offline index."""

from weather_gazetteer.folding import fold
from weather_gazetteer.index import ensure_index, has_index, index_path
from weather_gazetteer.lookup import WELL_KNOWN, Gazetteer
from weather_gazetteer.qualifiers import lies_in, split_qualifiers, towns_in
from weather_gazetteer.records import County, Match, Region, SkiArea, Town
from weather_gazetteer.tables import is_exonym, is_too_large, ski_areas, summit_height

__all__ = [
    "WELL_KNOWN",
    "County",
    "Gazetteer",
    "Match",
    "Region",
    "SkiArea",
    "Town",
    "ensure_index",
    "fold",
    "has_index",
    "index_path",
    "is_exonym",
    "is_too_large",
    "lies_in",
    "ski_areas",
    "split_qualifiers",
    "summit_height",
    "towns_in",
]
