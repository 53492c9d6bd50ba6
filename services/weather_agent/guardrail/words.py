"""Patterns with the words of every language that the checker knows any of."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from weather_common.languages import languages


@cache
def worded(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """`<snow>` in the pattern stands for the words of that name in the language files and `words.toml`."""
    return re.compile(re.sub(r"(?<!\?P)<(\w+)>", lambda name: _words()[name[1]], pattern), flags)


@cache
def weekdays() -> dict[str, int]:
    """Monday is 0."""
    weeks = (each.entry("time.weekdays") for each in languages())
    return {name.lower(): number for week in weeks for number, name in enumerate(week)}


@cache
def _words() -> dict[str, str]:
    own = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))
    now = {"now": ", ".join(each.say("time.now") for each in languages())}
    tables = [
        *(each.reply_words for each in languages()),
        *own.values(),
        now,
        {"weekdays": ", ".join(weekdays())},
    ]
    return {
        kind: f"(?:{'|'.join(each[kind].replace(', ', '|') for each in tables if kind in each)})"
        for kind in {kind for table in tables for kind in table}
    }
