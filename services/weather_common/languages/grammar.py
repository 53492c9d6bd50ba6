"""Fills in sentences so that articles, agreement and contractions come out right. See docs/languages.md."""

import re
from collections.abc import Callable, Mapping
from typing import Any, Self

_PLACEHOLDER = re.compile(r"\{(\w+)(?::(\w+))?\}")
_LEADING_PLACEHOLDER = re.compile(r"^\{(\w+)\}")
# Stands before each value while contractions are made, so that they never change the inside of a value.
_VALUE_START = "\0"


class Phrase(str):
    """Text that also has other forms, such as one with an article."""

    in_form: Callable[[str], str]

    def __new__(cls, text: str, in_form: Callable[[str], str]) -> Self:
        phrase = super().__new__(cls, text)
        phrase.in_form = in_form
        return phrase

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        """A copy is plain text."""
        return str, (str(self),)


def inflect(value: object, form: str | None) -> str:
    return value.in_form(form) if form and isinstance(value, Phrase) else str(value)


class Grammar:
    def __init__(self, content: Mapping[str, Any]) -> None:
        self._typography: dict[str, str] = content.get("typography", {})
        self._shared_forms: dict[str, dict[str, str]] = content.get("forms", {})
        self._contractions = [
            (re.compile(pattern.replace("§", _VALUE_START)), replacement)
            for pattern, replacement in content.get("contractions", {}).items()
        ]

    def load(self, entry: Any) -> Any:
        """Applies the typography to every string, and turns each table that has a `text` into a Phrase."""
        if isinstance(entry, str):
            for pattern, replacement in self._typography.items():
                entry = re.sub(pattern, replacement, entry)
        elif isinstance(entry, list):
            return [self.load(each) for each in entry]
        elif isinstance(entry, dict):
            table = {key: self.load(each) for key, each in entry.items()}
            return self._with_forms(**table) if "text" in table else table
        return entry

    def fill(self, template: str, values: Mapping[str, object]) -> Phrase:
        return Phrase(
            self._render(template, values), lambda form: self._render(_template_in(template, form), values)
        )

    def _with_forms(self, text: str, like: str | None = None, **own: str) -> Phrase:
        shared = self._shared_forms[like] if like else {}
        forms = {form: self._render(each, {"text": text}) for form, each in shared.items()} | own
        return Phrase(text, lambda form: forms.get(form, text))

    def _render(self, template: str, values: Mapping[str, object]) -> str:
        text = _PLACEHOLDER.sub(lambda found: _VALUE_START + inflect(values[found[1]], found[2]), template)
        for pattern, replacement in self._contractions:
            text = pattern.sub(replacement, text)
        return text.replace(_VALUE_START, "")


def _template_in(template: str, form: str) -> str:
    """A template without that form passes the request on to the value that it starts with."""
    own = inflect(template, form)
    return own if own != template else _LEADING_PLACEHOLDER.sub(rf"{{\1:{form}}}", template)
