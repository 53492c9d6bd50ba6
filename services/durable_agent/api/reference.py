"""Adds examples and the meaning of each field to the API's description.

They are kept in TOML files and not on the types, because many of the types are also the schemas of tools,
and every word in those is sent to a model with each request.
"""

import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

ENGINE_NOTES = Path(__file__).with_name("reference.toml")

Document = dict[str, Any]


def add_notes(document: Document, files: Iterable[Path]) -> None:
    """A later file overrides an earlier one. A description that the code gives is left as it is."""
    notes: Document = {"examples": {}, "parameters": {}, "fields": {}}
    for file in files:
        for section, entries in tomllib.loads(file.read_text("utf-8")).items():
            notes[section] |= entries
    for schema in document["components"]["schemas"].values():
        _explain_fields(schema, notes["fields"])
    for route, operation in _operations(document):
        _explain_operation(operation, notes["examples"].get(route, {}), notes)


def _operations(document: Document) -> Iterator[tuple[str, Document]]:
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            yield f"{method.upper()} {path}", operation


def _explain_operation(operation: Document, examples: Document, notes: Document) -> None:
    for parameter in operation.get("parameters", ()):
        _describe(parameter, notes["parameters"].get(parameter["name"]))
        if parameter["name"] in examples:
            parameter["example"] = examples[parameter["name"]]
    for content in operation.get("requestBody", {}).get("content", {}).values():
        _explain_fields(content["schema"], notes["fields"])
        if "body" in examples:
            content["example"] = examples["body"]


def _explain_fields(schema: Document, meanings: dict[str, str]) -> None:
    """A field's meaning is under `Type.field`, or else under `field` alone."""
    for name, field in schema.get("properties", {}).items():
        _describe(field, meanings.get(f"{schema.get('title')}.{name}") or meanings.get(name))


def _describe(part: Document, meaning: str | None) -> None:
    if meaning:
        part.setdefault("description", meaning)
