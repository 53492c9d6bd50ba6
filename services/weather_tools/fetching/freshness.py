"""How long a reply says that it stays true, or that its service wants to be left alone.

Both are in seconds, and by the server's own clock, so that a wrong one here does not matter.
"""

import re
from collections.abc import Mapping
from email.utils import parsedate_to_datetime


def stated_lifetime(headers: Mapping[str, str]) -> float | None:
    directives = headers.get("Cache-Control", "")
    if re.search("no-store|no-cache", directives):
        return 0
    if max_age := re.search(r"\bmax-age=(\d+)", directives):
        age = headers.get("Age", "")
        return int(max_age[1]) - (int(age) if age.isdecimal() else 0)
    return _until("Expires", headers)


def stated_wait(headers: Mapping[str, str]) -> float | None:
    wait = headers.get("Retry-After", "")
    return int(wait) if wait.isdecimal() else _until("Retry-After", headers)


def _until(name: str, headers: Mapping[str, str]) -> float | None:
    try:
        return (parsedate_to_datetime(headers[name]) - parsedate_to_datetime(headers["Date"])).total_seconds()
    except (KeyError, ValueError, TypeError):
        return None
