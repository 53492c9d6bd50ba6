"""Chooses among places with the same name, by how well known each is and by the other places mentioned."""

from collections.abc import Sequence

from weather_gazetteer import fold, is_exonym
from weather_tools.places.candidates import SAME_PLACE_KM, Candidate, kilometres
from weather_wire.questions import Place

MOST_CHOICES = 4
GREAT_CITY, METROPOLIS = 500_000, 1_000_000
# The best candidate must be this many times likelier than the next, or the user is asked to choose.
LEAD = 1.75
# A smaller lead is enough for a metropolis, a town near the other places, or a name that the user has saved.
CLEAR_LEAD = 4 / 3
NEARBY_KM, FAR_KM = 300, 3_000
SMALL_TOWN, LARGE_TOWN = 30_000, 100_000
# With this weight, London beside Toronto is the one in Ontario, but Paris beside Dallas is still in France.
NEARBY_WEIGHT = 250
SAME_COUNTRY_WEIGHT = 10
# Enough to make Carmona the one in Spain, but not to make Los Ángeles the one in Chile.
LANGUAGE_WEIGHT = 7
# El Paso was once called Franklin, and must not win against a town that still is.
OTHER_NAME_WEIGHT = 0.015
# Another name this short is mostly an abbreviation or an airport's code.
LONGEST_CODE = 3
# A name of this many words, such as Kingston upon Thames, does not match a town by accident.
FULL_NAME_WORDS = 3

Context = Sequence[Candidate | Place]


def is_sure(choices: Sequence[Candidate]) -> bool:
    return len(choices) == 1 and not choices[0].is_a_guess


def choose_together(names: Sequence[Sequence[Candidate]], surroundings: Context) -> list[list[Candidate]]:
    """For each name, the chosen candidate, or several if none is clearly best.

    The clearest name is settled first, so that "Lincoln and York" cannot end up in two countries. A second
    round lets the later choices influence the earlier ones.
    """
    if len(names) == 1:
        return [_likeliest(names[0], surroundings)]
    chosen: dict[int, list[Candidate]] = {}
    clearest_first = sorted(range(len(names)), key=lambda each: -_lead(names[each], surroundings))
    for position in clearest_first * min(len(names), 2):
        settled = [each[0] for other, each in chosen.items() if other != position and is_sure(each)]
        chosen[position] = _beside(names[position], settled, len(names) - 1, surroundings)
    return [chosen[position] for position in range(len(names))]


def favour_countries(candidates: list[Candidate], codes: Sequence[str]) -> list[Candidate]:
    """Those are the countries where the question's language is spoken."""
    return [
        each._replace(weight=each.weight * LANGUAGE_WEIGHT) if each.country_code in codes else each
        for each in candidates
    ]


def as_saved(choices: list[Candidate], surroundings: Context) -> list[Candidate]:
    is_clear = choices and _lead(choices, surroundings) > CLEAR_LEAD
    return [choices[0]._replace(is_a_guess=False)] if is_clear else choices


def with_doubt(
    asked: str, choices: list[Candidate], namesakes: Sequence[Candidate], context: Context
) -> list[Candidate]:
    """Marks a small, distant place as a guess to confirm, unless its region was given too.

    More often the word was not a name at all, or was a nearby village that the search does not have.
    """
    if not is_sure(choices) or choices[0].is_more_than_a_town or is_qualified(asked, choices[0]):
        return choices
    only = choices[0]
    others = [each for each in context if each is not only]
    if only.is_other_name:
        return _by_other_name(asked, only, namesakes, others)
    is_known = only.weight >= SMALL_TOWN or len(fold(asked).split()) >= FULL_NAME_WORDS
    return (
        choices if is_known or not others or _is_in_reach(only, others) else [only._replace(is_a_guess=True)]
    )


def is_qualified(asked: str, candidate: Candidate) -> bool:
    """Whether more was said than the name, such as a region."""
    return "," in asked or len(asked.split()) > len(candidate.name.split())


def _by_other_name(
    asked: str, only: Candidate, namesakes: Sequence[Candidate], context: Context
) -> list[Candidate]:
    """A town's other names include codes and every language's spelling: Bandung has "Bandon" among them."""
    if is_exonym(asked) or _is_near(only, context):
        return [only]
    # A hamlet with no population figure is no rival to a city.
    owners = [each for each in namesakes if each.population and not each.is_other_name]
    if rivals := [each for each in _likeliest(owners, context) if not _are_alike(each, only)]:
        return [*rivals[: MOST_CHOICES - 1], only]
    is_a_code = asked.isascii() and len(fold(asked)) <= LONGEST_CODE
    is_likely = not is_a_code and (only.population >= LARGE_TOWN or _is_in_reach(only, context))
    return [only._replace(is_a_guess=not is_likely)]


def _is_in_reach(town: Candidate, context: Context) -> bool:
    return any(each.country_code == town.country_code or kilometres(town, each) < FAR_KM for each in context)


def _beside(
    candidates: Sequence[Candidate], settled: list[Candidate], others: int, surroundings: Context
) -> list[Candidate]:
    alone, together = _likeliest(candidates, surroundings), _likeliest(candidates, [*surroundings, *settled])
    if not is_sure(alone) or alone == together or alone[0].population < GREAT_CITY:
        return together
    # People do compare Toronto with London in England, so a large city needs more evidence to be overruled.
    rival = next(each for each in together if each != alone[0])
    neighbours = sum(kilometres(rival, each) < NEARBY_KM for each in settled)
    if neighbours * 2 <= others:
        return alone
    return together if neighbours > 1 else [*alone, rival]


def _likeliest(candidates: Sequence[Candidate], context: Context) -> list[Candidate]:
    if not (weighed := _weighed(candidates, context)):
        return []
    most, likeliest = weighed[0]
    is_favoured = likeliest.population >= METROPOLIS or _is_near(likeliest, context)
    close = [each for weight, each in weighed if weight * (CLEAR_LEAD if is_favoured else LEAD) >= most]
    # A town that only used to have the name is not offered as an alternative to one that has it now.
    return [each for each in close if likeliest.is_other_name or not each.is_other_name]


def _lead(candidates: Sequence[Candidate], context: Context) -> float:
    weights = [weight for weight, _ in _weighed(candidates, context)]
    return weights[0] / weights[1] if weights[1:] and weights[1] else float("inf")


def _weighed(candidates: Sequence[Candidate], context: Context) -> list[tuple[float, Candidate]]:
    """The likeliest few that are really different places, each with its weight."""
    distinct: list[tuple[float, Candidate]] = []
    for weight, candidate in sorted(
        ((_weight(c, context), c) for c in candidates), key=lambda each: -each[0]
    ):
        if len(distinct) < MOST_CHOICES and not any(_are_alike(candidate, other) for _, other in distinct):
            distinct.append((weight, candidate))
    return distinct


def _are_alike(one: Candidate, other: Candidate) -> bool:
    """Whether two candidates would look the same to the user, so that only the likelier is offered."""
    is_named_alike = (one.name, one.region, one.country) == (other.name, other.region, other.country)
    return is_named_alike or kilometres(one, other) < SAME_PLACE_KM


def _is_near(candidate: Candidate, context: Context) -> bool:
    return any(kilometres(candidate, place) < NEARBY_KM for place in context)


def _weight(candidate: Candidate, context: Context) -> float:
    if candidate.is_other_name:
        return candidate.weight * OTHER_NAME_WEIGHT
    if _is_near(candidate, context):
        return candidate.weight * NEARBY_WEIGHT
    if any(candidate.country_code == place.country_code for place in context):
        return candidate.weight * SAME_COUNTRY_WEIGHT
    return candidate.weight
