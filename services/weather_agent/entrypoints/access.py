"""Who may use the API, and as which user."""

import math
import secrets
import time
from dataclasses import dataclass, field
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException, Query, Request
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from weather_agent.entrypoints.problems import problem
from weather_common.settings import is_loopback
from weather_wire.questions import LOCAL_USER, Id


@dataclass(frozen=True)
class Access:
    users_by_key: dict[str, str]
    requests_a_minute: int
    _rested_at: dict[str, float] = field(default_factory=dict)
    """When each user will have their whole allowance again."""

    def user(self, request: Request, claimed: str | None) -> str:
        """With keys, the key's user. Without, everyone on this machine is trusted to say."""
        if not self.users_by_key:
            return claimed or LOCAL_USER
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        for key, user in self.users_by_key.items():
            if scheme.lower() == "bearer" and secrets.compare_digest(given.strip().encode(), key.encode()):
                if claimed not in (None, user):
                    raise HTTPException(403, f"This key belongs to {user}, not to {claimed}.")
                self._count(request, user)
                return user
        raise HTTPException(401, "Send one of WEATHER_API_KEYS as `Authorization: Bearer KEY`.")

    def _count(self, request: Request, user: str) -> None:
        """Reading what is stored is free, so that a user at the limit can still follow their questions."""
        is_free = request.method == "GET" and request.scope["path"] != "/v1/weather"
        if is_free or request.scope.get("is_counted"):
            return
        now, request.scope["is_counted"] = time.monotonic(), True
        rested_at = max(now, self._rested_at.get(user, now)) + 60 / self.requests_a_minute
        if (wait := rested_at - now - 60) > 1e-6:
            limit = f"A user may make {self.requests_a_minute} requests a minute."
            raise HTTPException(429, limit, {"Retry-After": str(math.ceil(wait))})
        self._rested_at[user] = rested_at


async def _user(request: Request, user: Annotated[Id | None, Query()] = None) -> str:
    access: Access = request.app.state.access
    return access.user(request, user)


User = Annotated[str, Depends(_user)]


@dataclass(frozen=True)
class NoOtherSites:
    """Keeps a web page from driving the API through the browser of someone on this machine."""

    app: ASGIApp
    has_keys: bool

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        refusal = self._refusal(headers.get("host", ""), headers.get("origin"))
        await (problem(403, refusal) if refusal else self.app)(scope, receive, send)

    def _refusal(self, host: str, origin: str | None) -> str | None:
        if origin is not None and origin.partition("://")[2] != host:
            return "Requests from other sites are not accepted."
        # A site can point its own name at loopback, and is then its own origin.
        if not self.has_keys and not _names_loopback(host):
            return "Without WEATHER_API_KEYS, the Host header must name this machine's loopback."
        return None


def _names_loopback(host: str) -> bool:
    try:
        return is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        return False
