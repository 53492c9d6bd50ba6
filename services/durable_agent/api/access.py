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

from durable_agent.api.problems import problem
from durable_agent.process.settings import Settings, is_loopback
from durable_agent.wire.questions import LOCAL_USER, Id


@dataclass(frozen=True)
class Access:
    settings: Settings
    _refilled_at: dict[str, float] = field(default_factory=dict)
    """When each user will have their whole allowance again."""

    def user(self, request: Request, claimed: str | None) -> str:
        """With keys, the key's user. Without, everyone on this machine is trusted to say."""
        if not self.settings.api_keys:
            return claimed or LOCAL_USER
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        for key, user in self.settings.api_keys.items():
            if scheme.lower() == "bearer" and secrets.compare_digest(given.strip().encode(), key.encode()):
                if claimed not in (None, user):
                    raise HTTPException(403, f"This key belongs to {user}, not to {claimed}.")
                self._count(request, user)
                return user
        raise HTTPException(
            401, f"Send one of {self.settings.variable('api_keys')} as `Authorization: Bearer KEY`."
        )

    def _count(self, request: Request, user: str) -> None:
        """Reading what is stored is free, so that a user at the limit can still follow their questions."""
        is_free = request.method == "GET" and not request.scope.get("is_metered")
        if is_free or request.scope.get("is_counted"):
            return
        now, request.scope["is_counted"] = time.monotonic(), True
        refilled_at = max(now, self._refilled_at.get(user, now)) + 60 / self.settings.requests_a_minute
        if (wait := refilled_at - now - 60) > 1e-6:
            limit = f"A user may make {self.settings.requests_a_minute} requests a minute."
            raise HTTPException(429, limit, {"Retry-After": str(math.ceil(wait))})
        self._refilled_at[user] = refilled_at


async def _user(request: Request, user: Annotated[Id | None, Query()] = None) -> str:
    access: Access = request.app.state.access
    return access.user(request, user)


async def _metered_user(request: Request, user: Annotated[Id | None, Query()] = None) -> str:
    request.scope["is_metered"] = True
    return await _user(request, user)


User = Annotated[str, Depends(_user)]
MeteredUser = Annotated[str, Depends(_metered_user)]
"""For a GET that does work, and so counts against the user's rate limit."""


@dataclass(frozen=True)
class NoOtherSites:
    """Keeps a web page from driving the API through the browser of someone on this machine."""

    app: ASGIApp
    settings: Settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        refusal = self._refusal(headers.get("host", ""), headers.get("origin"))
        await (problem(scope["path"], 403, refusal) if refusal else self.app)(scope, receive, send)

    def _refusal(self, host: str, origin: str | None) -> str | None:
        if origin is not None and origin.partition("://")[2] != host:
            return "Requests from other sites are not accepted."
        # A site can point its own name at loopback, and is then its own origin.
        if not self.settings.api_keys and not _names_loopback(host):
            keys = self.settings.variable("api_keys")
            return f"Without {keys}, the Host header must name this machine's loopback."
        return None


def _names_loopback(host: str) -> bool:
    try:
        return is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        return False
