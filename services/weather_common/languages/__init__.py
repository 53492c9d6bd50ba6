"""The words that the reader knows and the sentences that replies are made of: one file a language."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, reduce
from importlib.resources import files
from operator import getitem
from typing import Any


@dataclass(frozen=True)
class Language:
    code: str
    words: dict[str, Any]
    sentences: dict[str, Any]

    def say(self, key: str, /, **values: object) -> str:
        """`key` is a dotted path under `[sentences]`."""
        template: str = self.entry(key)
        return template.format(**values)

    def entry(self, key: str) -> Any:
        return reduce(getitem, key.split("."), self.sentences)

    def listed(self, items: Sequence[str], conjunction: str = "and") -> str:
        if len(items) < 2:
            return "".join(items)
        separator = "; " if any(", " in item for item in items) else ", "
        return self.say(conjunction, others=separator.join(items[:-1]), last=items[-1])


@cache
def language(code: str = "en") -> Language:
    content = tomllib.loads(files(__package__).joinpath(f"{code}.toml").read_text("utf-8"))
    return Language(code, content["words"], content["sentences"])
