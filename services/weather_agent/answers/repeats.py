"""Leaves out a model's own wording of a confirmation that is shown beside its reply."""

import re
from collections.abc import Sequence

from weather_agent.guardrail.lexicon import language_of, lexicon, plain
from weather_agent.guardrail.passages import sentences_in


def without_repeats(text: str, confirmations: Sequence[str]) -> str:
    if not confirmations:
        return text
    shown = plain(" ".join(confirmations))
    for each in sentences_in(text):
        if not each.is_general and _repeats(plain(each.text), shown):
            text = text.replace(each.text, "", 1)
    return text.strip()


def _repeats(sentence: str, shown: str) -> bool:
    """It confirms something or is mostly in the confirmation's words, and has no figure of its own."""
    words, known = set(re.findall(r"\d+|\w{4,}", sentence)), set(re.findall(r"\w+", shown))
    if "?" in sentence or any(each.isdigit() for each in words - known):
        return False
    confirms = lexicon(language_of(sentence, language_of(shown, "en"))).has("confirming", sentence)
    return confirms or (len(words) > 1 and len(words & known) > len(words) * 0.7)
