"""A caller's own data, which is returned to them unread."""

import json
from typing import Annotated, Any

from pydantic import AfterValidator

METADATA_BYTES = 4 * 1024
# JSON parsers limit nesting, and an answer adds levels of its own around the metadata.
METADATA_DEPTH = 32


def metadata_as_json(metadata: dict[str, Any]) -> str:
    return json.dumps(metadata, ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def _depth(value: object) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    return 1 + max(map(_depth, value), default=0) if isinstance(value, list) else 0


def _within_limits(metadata: dict[str, Any]) -> dict[str, Any]:
    if _depth(metadata) > METADATA_DEPTH:
        raise ValueError(f"it may be nested at most {METADATA_DEPTH} deep")
    try:
        size = len(metadata_as_json(metadata).encode())
    except (TypeError, ValueError):
        raise ValueError("it must be plain JSON, with finite numbers") from None
    if size > METADATA_BYTES:
        raise ValueError(f"it may have at most {METADATA_BYTES // 1024} KB as JSON")
    return metadata


Metadata = Annotated[dict[str, Any], AfterValidator(_within_limits)]
