"""The sentences that say which place or day comes first, and by how much two differ."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from weather_tools.evaluator.hours import Figure
from weather_tools.hourly.measures import MEASURES
from weather_tools.wording.formatter import Formatter, capitalised
from weather_wire.query import Query

MOST_WINNERS = 4


class Contender(NamedTuple):
    name: str
    figure: Figure
    is_partial: bool = False
    """Whether it is only part of a day, where the others are whole days."""


def describe_ranking(
    formatter: Formatter,
    query: Query,
    measure: str,
    contenders: Sequence[Contender],
    is_past: bool,
    is_mean: bool,
    where: Mapping[str, str] | None = None,
) -> tuple[str, Figure]:
    """Returns the sentence and the winning figure.

    A contender that is partial or has missing hours is left out, with a note.
    """
    quantity, label = MEASURES[measure].quantity, formatter.say(f"measures.{measure}")
    whole = [each for each in contenders if not each.is_partial]
    ranked = [
        (name, each.value, each) for name, each, _ in whole if each.value is not None and each.is_complete
    ]
    partial = [each.name for each in contenders if each.is_partial]
    note = f" {formatter.say('picks.partial', names=formatter.language.listed(partial))}" if partial else ""
    if not ranked or (len(ranked) < 2 <= len(contenders)):
        return formatter.say("cannot_tell") + note, Figure(None, "most", None, False)
    is_lowest = query.ask == "lowest" or (query.ask == "compare" and query.direction == "less")
    _, value, figure = (min if is_lowest else max)(ranked, key=lambda each: each[1])
    # Compare the rounded figures, so that no winner is named between figures that look the same.
    best = formatter.figure(value, quantity)
    winners = [name for name, each, _ in ranked if formatter.figure(each, quantity) == best]
    names = (
        winners if len(winners) <= MOST_WINNERS else [*winners[:MOST_WINNERS], formatter.say("picks.others")]
    )
    is_an_amount = quantity in ("rain", "snow", "duration") or measure in ("wind", "cloud")
    extreme = ("least" if is_lowest else "most") if is_an_amount else "lowest" if is_lowest else "highest"
    text = formatter.say(
        "picks.level" if len(winners) == len(ranked) > 1 else "picks.winner",
        names=formatter.language.listed(names),
        have=formatter.verb("query.has", len(names) > 1, is_past),
        what=formatter.say(f"picks.{extreme}", measure=label),
        measure=label,
        where=formatter.say("picks.where", **where) if where else "",
        value=formatter.say("picks.on_average", value=best) if is_mean else best,
    )
    note += f" {formatter.say('picks.lacking')}" * (len(ranked) < len(whole))
    return capitalised(text) + note, figure._replace(is_complete=len(ranked) == len(contenders))


def describe_difference(
    formatter: Formatter,
    measure: str,
    names: tuple[str, str],
    values: tuple[float, float],
    basis: str,
    is_past: bool,
) -> str:
    """For example: "Kyoto is 5 °C colder than Madrid: 12 °C against 17 °C"."""
    quantity, label = MEASURES[measure].quantity, formatter.say(f"measures.{measure}")
    first, second = (formatter.rounded(each, quantity) for each in values)
    side = "same" if first == second else "more" if first > second else "less"
    is_warmth = measure == "temperature"
    figures = formatter.say(
        "compare.against",
        first=formatter.figure(values[0], quantity),
        second=formatter.figure(values[1], quantity),
    )
    basis = f"high{basis.removeprefix('most')}" if is_warmth and basis.startswith("most") else basis
    text = formatter.say(
        f"compare.{'warmth' if is_warmth else 'amount'}.{side}",
        one=names[0],
        other=names[1],
        verb=formatter.verb("compare.is" if is_warmth else "query.has", False, is_past),
        by=formatter.with_symbol(
            formatter.language.number(round(abs(first - second), 2)), formatter.unit(quantity)
        ),
        measure=label,
        figures=formatter.say(f"compare.basis.{basis}", figures=figures),
    )
    return capitalised(text)
