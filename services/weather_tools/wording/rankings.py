"""The sentences that say which place or day comes first, and by how much two differ."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from weather_tools.evaluator.hours import Figure
from weather_tools.hourly.measures import MEASURES
from weather_tools.wording.voice import Voice, capitalised
from weather_wire.query import Query

MOST_WINNERS = 4


class Contender(NamedTuple):
    name: str
    figure: Figure


def describe_ranking(
    voice: Voice,
    query: Query,
    measure: str,
    contenders: Sequence[Contender],
    is_past: bool,
    is_mean: bool,
    where: Mapping[str, str] | None = None,
) -> tuple[str, Figure]:
    """Also gives the winning figure. One with missing hours cannot win, and is said to be left out."""
    quantity, label = MEASURES[measure].quantity, voice.say(f"measures.{measure}")
    ranked = [
        (name, each.value, each) for name, each in contenders if each.value is not None and each.is_complete
    ]
    if not ranked or (len(ranked) < 2 <= len(contenders)):
        return voice.say("cannot_tell"), Figure(None, "most", None, False)
    is_lowest = query.ask == "lowest" or (query.ask == "compare" and query.direction == "less")
    _, value, figure = (min if is_lowest else max)(ranked, key=lambda each: each[1])
    # As shown, so that no winner is named between figures that look the same.
    best = voice.figure(value, quantity)
    winners = [name for name, each, _ in ranked if voice.figure(each, quantity) == best]
    names = winners if len(winners) <= MOST_WINNERS else [*winners[:MOST_WINNERS], voice.say("picks.others")]
    is_an_amount = quantity in ("rain", "snow", "duration") or measure in ("wind", "cloud")
    extreme = ("least" if is_lowest else "most") if is_an_amount else "lowest" if is_lowest else "highest"
    text = voice.say(
        "picks.level" if len(winners) == len(ranked) > 1 else "picks.winner",
        names=voice.language.listed(names),
        have=voice.verb("query.has", len(names) > 1, is_past),
        what=voice.say(f"picks.{extreme}", measure=label),
        measure=label,
        where=voice.say("picks.where", **where) if where else "",
        value=voice.say("picks.on_average", value=best) if is_mean else best,
    )
    is_complete = len(ranked) == len(contenders)
    return capitalised(text) + f" {voice.say('picks.lacking')}" * (not is_complete), figure._replace(
        is_complete=is_complete
    )


def describe_difference(
    voice: Voice, measure: str, names: tuple[str, str], values: tuple[float, float], basis: str, is_past: bool
) -> str:
    """ "Kyoto is 5 °C colder than Madrid: 12 °C against 17 °C." """
    quantity, label = MEASURES[measure].quantity, voice.say(f"measures.{measure}")
    first, second = (voice.rounded(each, quantity) for each in values)
    side = "same" if first == second else "more" if first > second else "less"
    is_warmth = measure == "temperature"
    figures = voice.say(
        "compare.against", first=voice.figure(values[0], quantity), second=voice.figure(values[1], quantity)
    )
    basis = f"high{basis.removeprefix('most')}" if is_warmth and basis.startswith("most") else basis
    text = voice.say(
        f"compare.{'warmth' if is_warmth else 'amount'}.{side}",
        one=names[0],
        other=names[1],
        verb=voice.verb("compare.is" if is_warmth else "query.has", False, is_past),
        by=voice.with_symbol(voice.language.number(round(abs(first - second), 2)), voice.unit(quantity)),
        measure=label,
        figures=voice.say(f"compare.basis.{basis}", figures=figures),
    )
    return capitalised(text)
