"""How long a reply says that it stays true."""

import re
from collections.abc import Mapping
from email.utils import parsedate_to_datetime


def stated_lifetime(headers: Mapping[str, str]) -> float | None:
    """In seconds. By the server's own clock, so that a wrong one here does not matter."""
    directives = headers.get("Cache-Control", "")
    if re.search("no-store|no-cache", directives):
        return 0
    if max_age := re.search(r"\bmax-age=(\d+)", directives):
        age = headers.get("Age", "")
        return int(max_age[1]) - (int(age) if age.isdecimal() else 0)
    try:
        return (
            parsedate_to_datetime(headers["Expires"]) - parsedate_to_datetime(headers["Date"])
        ).total_seconds()
    except (KeyError, ValueError, TypeError):
        return None
