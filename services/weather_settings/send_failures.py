"""Why a channel did not take a message, worked out from what Apprise logged about it.

Apprise's own words can quote a topic, a token or whatever a server replied. A reason is shown to users and
to models, so it is always one of the sentences here.
"""

import re
from http import HTTPStatus
from urllib.parse import unquote

# ntfy adds two digits of its own to the HTTP status.
_STATUS = re.compile(r"error=([3-5]\d\d)")
_PHRASES = {status.value: f" {status.phrase}" for status in HTTPStatus}
_CAUSES = {
    r"CERTIFICATE_VERIFY_FAILED": "Its server's certificate is not trusted.",
    r"NameResolutionError|Name or service not known|name resolution|nodename": (
        "Its server's name could not be looked up."
    ),
    r"Connection refused": "Its server refused the connection.",
    r"timed out": "Its server did not answer in time.",
    r"\(53[045],": "Its mail server refused the login.",
    r"Connection error": "Its server could not be reached.",
}


def reason_in(log: str) -> str:
    if match := _STATUS.search(log):
        return f"Its server answered {match[1]}{_PHRASES.get(int(match[1]), '')}."
    causes = (cause for pattern, cause in _CAUSES.items() if re.search(pattern, log, re.IGNORECASE))
    return next(causes, "It did not take the message. The agent's log says more.")


def redacted(log: str, url: str) -> str:
    """Leaves out every word of the URL, since each service keeps its secrets in a different part."""
    address = url.partition("://")[2]
    words = set(re.findall(r"[^\W_]+", f"{address} {unquote(address)}"))
    return re.sub(r"[^\W_]+", lambda word: "*" if word[0] in words else word[0], log)
