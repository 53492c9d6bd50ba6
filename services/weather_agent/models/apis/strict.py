"""Schemas in the form that OpenAI's strict mode wants."""

from typing import Any

_UNSUPPORTED = ("default", "minLength", "maxLength", "uniqueItems", "patternProperties")


def strictly(schema: dict[str, Any], is_supported: bool) -> tuple[dict[str, Any], bool]:
    """The schema to send, and whether it is strict. One with free-form objects in it cannot be."""
    try:
        return (_strict(schema), True) if is_supported else (schema, False)
    except ValueError:
        return schema, False


def _strict(schema: dict[str, Any]) -> dict[str, Any]:
    strict = {key: value for key, value in schema.items() if key not in _UNSUPPORTED}
    if schema.get("type") == "object":
        if schema.get("additionalProperties", "properties" not in schema):
            raise ValueError("a free-form object")
        # Every property must be required, so an optional one may be null instead.
        properties = {
            name: _strict(each)
            if name in schema.get("required", [])
            else {"anyOf": [_strict(each), {"type": "null"}]}
            for name, each in schema.get("properties", {}).items()
        }
        strict |= {"properties": properties, "required": list(properties), "additionalProperties": False}
    if "items" in schema:
        strict["items"] = _strict(schema["items"])
    if "anyOf" in schema:
        strict["anyOf"] = [_strict(each) for each in schema["anyOf"]]
    if "$defs" in schema:
        strict["$defs"] = {name: _strict(each) for name, each in schema["$defs"].items()}
    return strict
