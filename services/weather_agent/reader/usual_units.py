"""The tools take limits in one system, so one in knots or m/s is put into the system of the reply."""

from collections.abc import Sequence

from weather_agent.reader.sentence import Sentence
from weather_common.unit_choices import nearest_system
from weather_common.units import customary_units
from weather_gazetteer import Gazetteer, split_qualifiers, towns_in
from weather_wire.profiles import Profile
from weather_wire.questions import Place


def in_usual_units(
    sentence: Sentence, profile: Profile, earlier_places: Sequence[Place], gazetteer: Gazetteer
) -> Sentence:
    if sentence.units or not any(each.units for each in sentence.limits):
        return sentence
    name = profile.home or next(iter(sentence.places), "")
    saved = profile.places.get(name, name)
    country = _country_of(saved if isinstance(saved, str) else saved[0], gazetteer)
    country = country or next((each.country_code for each in earlier_places), None)
    return sentence.with_limits_in(nearest_system(profile.units) or customary_units(country))


def _country_of(place: str, gazetteer: Gazetteer) -> str | None:
    name, qualifiers = split_qualifiers(gazetteer, place)
    # A region written after a village tells its country, though the gazetteer lacks the village.
    regions = (
        region.code.partition(".")[0]
        for each in qualifiers[-1:] or [name]
        for region in gazetteer.regions_named(each, or_coded=bool(qualifiers))
    )
    towns = (each.town.country_code for each in towns_in(gazetteer, name, qualifiers))
    return next(towns, None) or next(regions, None)
