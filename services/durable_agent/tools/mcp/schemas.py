"""What it takes to use schemas that were written in other languages, for other clients."""

from typing import Any

from durable_agent.tools.json_arguments import Schema, options_of


def plain_schema(schema: object) -> dict[str, Any]:
    """Every part becomes an object, as the code that describes tools to a model expects.

    JSON Schema also allows `true` for a part, and a list for `items`. Those become "anything", which is safe
    because the server checks its own arguments.
    """
    if not isinstance(schema, dict):
        return {}
    plain = {key: value for key, value in schema.items() if value is not None or key == "const"}
    for key in plain.keys() & {"properties", "$defs"}:
        parts = plain[key] if isinstance(plain[key], dict) else {}
        plain[key] = {name: plain_schema(each) for name, each in parts.items()}
    for key in plain.keys() & {"anyOf", "oneOf"}:
        plain[key] = [plain_schema(each) for each in plain[key]]
    return plain | ({"items": plain_schema(plain["items"])} if "items" in plain else {})


def without_nulls(value: Any, schema: Schema | None, root: Schema) -> Any:
    """Models write null for "not given", and servers refuse that unless their schema allows it."""
    for option in options_of(schema, root):
        if isinstance(value, list) and "items" in option:
            return [without_nulls(each, option["items"], root) for each in value]
        if isinstance(value, dict) and (properties := option.get("properties")):
            return {
                name: without_nulls(each, properties.get(name), root)
                for name, each in value.items()
                if each is not None or _allows_null(properties.get(name), root)
            }
    return value


def _allows_null(schema: Schema | None, root: Schema) -> bool:
    return any("null" in option.get("type", ()) for option in options_of(schema, root))
