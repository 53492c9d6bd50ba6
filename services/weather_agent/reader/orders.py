"""Sentences that set or change a watch: "Warn me of frost at home", "Brief me at 7", "Pause watch 2"."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from durable_agent import ToolCall
from weather_agent.reader.briefings import briefing_rules
from weather_agent.reader.sentence import Sentence
from weather_agent.reader.vocabulary import Vocabulary
from weather_agent.reader.watches import calls_to_set, period_of, unread_words, watch_rules
from weather_common.when.words import plain

Read = Callable[[str, str], Sentence]
"""From a text and its likelier language."""

_SAYS_WHERE_WHEN_OR_HOW_MUCH = (
    "place",
    "time",
    "number",
    "limit",
    "holidays",
    "vague_times",
    "daylight",
    "own_places",
)


class Order(NamedTuple):
    language: str
    calls: list[ToolCall]
    refusal: str = ""
    """Why there are no calls, though it surely is an order."""
    is_also_a_question: bool = False


def find_order(
    text: str, vocabularies: Sequence[Vocabulary], read: Read, just_set: list[ToolCall]
) -> Order | None:
    for vocabulary in vocabularies:
        code, clause = vocabulary.language.code, vocabulary.without_courtesies(text)
        clause = _without_aside(clause, vocabulary, read)
        for kind, pattern in vocabulary.orders:
            if not (match := pattern.fullmatch(clause)):
                continue
            said = " ".join(filter(None, match.groupdict().values()))
            match kind:
                case "list":
                    return Order(code, [ToolCall(name="list_watches", arguments={})])
                case "pause" | "resume" | "cancel":
                    return Order(code, [_change(kind, said)])
                case "undo":
                    calls = [_change("cancel", _in_words(each)) for each in just_set]
                    return Order(code, calls) if calls else None
                case "amend" if not just_set:
                    return None
                case "edit" | "amend":
                    return Order(code, [], vocabulary.language.say("reader.no_edit"))
                case "briefing":
                    return _briefing(said, vocabulary, read)
            return _watch(kind, clause, vocabulary.reworded(said), vocabulary, read)
    return None


def _without_aside(clause: str, vocabulary: Vocabulary, read: Read) -> str:
    """ "So I can cover the plants" changes no rule. "Because I am in Oslo next week" might, and so stays."""
    match = vocabulary.patterns["asides"].search(clause)
    if not match or not any(pattern.fullmatch(clause[: match.start()]) for _, pattern in vocabulary.orders):
        return clause
    aside = read(match[0], vocabulary.language.code)
    has_a_condition = (
        aside.has(*_SAYS_WHERE_WHEN_OR_HOW_MUCH)
        or vocabulary.patterns["conditions"].search(match[0])
        or (not match["reason"] and (aside.names_weather or aside.words_among("qualifiers")))
    )
    return clause if has_a_condition else clause[: match.start()]


def _change(action: str, which: str) -> ToolCall:
    return ToolCall(name="change_watches", arguments={"action": action, "which": which})


def _in_words(setting: ToolCall) -> str:
    return " ".join(map(str, setting.usable_arguments.values()))


def _briefing(said: str, vocabulary: Vocabulary, read: Read) -> Order | None:
    rest, rules = briefing_rules(said, vocabulary)
    # A time that is left over, such as "this evening", is nothing that a briefing could keep to.
    if (about := read(rest, vocabulary.language.code)).has("time"):
        return None
    unread = unread_words(about) + about.words("number")
    return _setting(vocabulary, calls_to_set(about, rules), unread)


def _watch(kind: str, clause: str, said: str, vocabulary: Vocabulary, read: Read) -> Order | None:
    sentence = read(said, vocabulary.language.code)
    rules = watch_rules(sentence)
    unread = [
        *unread_words(sentence),
        *sentence.words_among("qualifiers"),
        *(each[0] for each in vocabulary.patterns["unwatchable"].finditer(said)),
    ]
    calls = calls_to_set(sentence, rules)
    order = _setting(vocabulary, calls, unread)
    # "If it is cold and windy" is one condition, which two watches would not keep to.
    if rules[1:] and not sentence.has("alerts") and vocabulary.patterns["both"].search(clause):
        order = Order(order.language, [], vocabulary.language.say("reader.not_both"))
    if kind == "watch":
        return order
    if sentence.has("past", "advice") or "umbrella" in sentence.values("checks"):
        return None
    is_a_question = _reads_as_a_question(kind, sentence)
    if not order.calls:  # whoever waits to be told must hear that they will not be
        is_waiting = calls or (kind == "let_know" and sentence.names_weather and not sentence.has("present"))
        return order if is_waiting and not is_a_question else None
    if kind == "let_know":
        return order._replace(is_also_a_question=is_a_question)
    return None if is_a_question else order


def _reads_as_a_question(kind: str, sentence: Sentence) -> bool:
    """As "if it will rain tomorrow" does, and "if it rains" or "in the next two days" does not."""
    if when := period_of(sentence):
        return (
            kind != "tell_when"
            and sentence.has("future", "present")
            and not re.search(r"next \d", plain(when))
        )
    # Few ask "if it will freeze" about this very day, as they do about rain.
    is_a_worry = sentence.limits or {"freezing", "frost"} & {*sentence.values("checks", "weak_checks")}
    if kind == "tell_if" and sentence.has("future") and is_a_worry:
        return False
    return sentence.has("future", "time") or (kind == "tell_if" and sentence.has("present"))


def _setting(vocabulary: Vocabulary, calls: list[ToolCall], unread: list[str]) -> Order:
    language = vocabulary.language
    if calls and not unread:
        return Order(language.code, calls)
    words = ", ".join(list(dict.fromkeys(unread))[:5])
    why = language.say("reader.no_watch_with", words=words) if unread else language.say("reader.no_watch")
    return Order(language.code, [], f"{why} {language.say('reader.watch_examples')}")
