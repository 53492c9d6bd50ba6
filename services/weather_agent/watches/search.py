"""Finds a user's watches by place, by kind, or by the words that the user has for them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from weather_gazetteer import fold
from weather_language import Language
from weather_wire.rules import RuleKind
from weather_wire.watches import Watch

_FROST_AND_HEAT_C, _FROST_AND_HEAT_F = (5, 20), (41, 68)


class Search(NamedTuple):
    place: str = ""
    kind: RuleKind | None = None
    text: str = ""

    def among(self, watches: Sequence[Watch], words: Language) -> list[Watch]:
        place = fold(words.bare(self.place)).split()
        found = [
            each for each in watches if self.kind in (None, each.rule.kind) and _has(_places(each), place)
        ]
        return matching(found, selecting_words(self.text, words), words)


def selecting_words(text: str, words: Language) -> list[str]:
    """The words that select watches: "frost" and "york" in "all my frost watches for York"."""
    return [
        each for each in meaningful_words(text, words) if each != "all" and not words.means(each, "every_one")
    ]


def meaningful_words(text: str, words: Language) -> list[str]:
    return [each for each in fold(text).split() if not words.means(each, "watch_fillers")]


def matching(watches: Sequence[Watch], wanted: list[str], words: Language) -> list[Watch]:
    """The watches that match. "The frost alert" prefers a watch for official warnings to one for frost."""
    if "".join(wanted).isdigit():  # A number is an id, and must not match a watch that has it as a limit.
        return [each for each in watches if each.id in wanted]
    loosely = [each for each in wanted if not words.means(each, "alerts")]
    warning = [each for each in watches if each.rule.kind != "briefing"]
    return (
        [each for each in watches if _has(_about(each, words), wanted)]
        or [each for each in warning if _has(_about(each, words), loosely)]
        or [each for each in warning if _has([*_about(each, words), *_nicknames(each, words)], loosely)]
    )


def _places(watch: Watch) -> list[str]:
    names = (
        name
        for each in watch.places
        for name in (each.label, each.asked, each.area.name if each.area else "")
    )
    return [*watch.rule.place_names, *filter(None, names)]


def _about(watch: Watch, words: Language) -> Iterator[str]:
    rule = watch.rule
    yield from (watch.text, watch.status, rule.kind, rule.hazard or "", rule.when or "", *_places(watch))
    yield from (f"{each.check or each.measure}" for each in rule.all_conditions)
    yield from filter(None, [rule.measure, rule.at, *rule.days_to_tell])
    if any(each.measure == "gusts" for each in rule.all_conditions):
        yield from ("wind", words.say("measures.wind"))
    if any(each.check in ("frost", "freezing") for each in rule.all_conditions):
        yield from (words.say("watch.checks.frost"), words.say("watch.checks.freezing"))
    if rule.at:
        yield words.say("watch.morning" if rule.at.zfill(5) < "12:00" else "watch.evening")


def _nicknames(watch: Watch, words: Language) -> Iterator[str]:
    """What people call a watch on the temperature: one for below 2 °C is their frost warning."""
    for each in (each for each in watch.rule.all_conditions if not each.negated):
        is_a_limit = each.measure in ("temperature", "feels_like") and None in (each.above, each.below)
        # A limit with no unit is in the owner's unit, which only the watch's text shows.
        is_fahrenheit = "F" in each.unit.upper() if each.unit else "°F" in watch.text
        frost, heat = _FROST_AND_HEAT_F if is_fahrenheit else _FROST_AND_HEAT_C
        below, above = (each.below, each.above) if is_a_limit else (None, None)
        is_frost = each.check in ("frost", "freezing") or (below is not None and below <= frost)
        if is_frost:
            yield from words.phrases("frost_watch")
        if is_frost or each.check == "cold" or (below is not None and below < heat):
            yield from words.phrases("cold_watch")
        if each.check == "hot" or (above is not None and above >= heat):
            yield from words.phrases("heat_watch")


def _has(texts: Iterable[str], wanted: list[str]) -> bool:
    about = fold(" ".join(texts))
    return all(re.search(rf"\b{re.escape(word.removesuffix('s'))}", about) for word in wanted)
