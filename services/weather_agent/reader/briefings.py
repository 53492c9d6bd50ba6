"""The days and the clock times of a briefing: "every weekday at 6:30"."""

import re
from typing import get_args

from weather_agent.reader.topics import Arguments
from weather_agent.reader.vocabulary import Vocabulary
from weather_wire.query import Weekday

_WEEK = get_args(Weekday)
_USUAL_HOUR = {"morning": 7, "evening": 18}


def briefing_rules(said: str, vocabulary: Vocabulary) -> tuple[str, list[Arguments]]:
    """The words that are left, and a rule for each time of day."""
    found: dict[str, list[re.Match[str]]] = {}
    for name, pattern in vocabulary.briefing_words.items():
        if matches := list(pattern.finditer(said)):
            found[name], said = matches, pattern.sub(" ", said)
    parts = [each for each in _USUAL_HOUR if each in found]
    times = [_clock(each, parts == ["evening"]) for each in found.get("clock", [])]
    times = times or [f"{_USUAL_HOUR[each]:02}:00" for each in parts or ["morning"]]
    days = [day for name in found for day in name.split("_") if day in _WEEK]
    return said, [] if "unreadable" in found else [
        {"kind": "briefing", "at": each, "days": days or None} for each in times
    ]


def _clock(said: re.Match[str], is_evening: bool) -> str:
    hour, half = int(said["hour"]), (said["half"] or "").lower()
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half == "p")
    elif is_evening and hour <= 12:
        hour = (hour + 12) % 24
    return f"{hour:02}:{said['minute'] or '00'}"
