"""/v1/watches and /v1/notices"""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import JSONResponse

from durable_agent.extensions import DirectTools, User, documented_body, raise_for, read_body
from durable_agent.wire import Action
from weather_agent.watches.notice_store import Notices
from weather_agent.watches.search import Search
from weather_agent.watches.sender import NoticeSender
from weather_agent.watches.service import WatchService
from weather_wire.rules import Rule, RuleKind
from weather_wire.watches import NoticeList, Trial, Watch, WatchChange, WatchList

Cursor = Annotated[int | None, Query(ge=1)]
Words = Annotated[str, Query(max_length=200)]


def watch_routes(service: WatchService, tools: DirectTools) -> APIRouter:
    routes = APIRouter(prefix="/v1/watches", tags=["Watches"])

    @routes.get("")
    async def list_watches(
        user: User, cursor: Cursor = None, place: Words = "", kind: RuleKind | None = None, search: Words = ""
    ) -> WatchList:
        """Newest first. `search` takes words for a place, a subject or a status, such as "frost York"."""
        return await service.newest(user, cursor, search=Search(place, kind, search))

    already = {"model": Watch, "description": "The user has this watch already"}

    waits = {"model": Action, "description": "The rule has an `action`, and waits for the user's approval"}

    @routes.post(
        "",
        status_code=201,
        response_model=Watch,
        openapi_extra=documented_body(Rule),
        responses={200: already, 202: waits},
    )
    async def set_watch(request: Request, response: Response, user: User) -> Watch | Response:
        """Sets a watch or a briefing, and checks it once."""
        rule = await read_body(request, Rule)
        if rule.action:
            result = await tools.run(user, "set_watch", rule.model_dump(mode="json", exclude_defaults=True))
            return JSONResponse(result.data.get("action") or raise_for(result).data, status_code=202)
        watch, is_new = await service.add(rule, await tools.call_for(user))
        response.status_code = 201 if is_new else 200
        return watch

    @routes.get("/{id}")
    async def get_watch(id: str, user: User) -> Watch:
        return await service.get(user, id)

    @routes.patch("/{id}", openapi_extra=documented_body(WatchChange))
    async def change_watch(id: str, request: Request, user: User) -> Watch:
        """Changes its rule, pauses it or resumes it. What it has told already is not told again."""
        return await service.change(id, await read_body(request, WatchChange), await tools.call_for(user))

    @routes.delete("/{id}", status_code=204)
    async def cancel_watch(id: str, user: User) -> None:
        await service.cancel(user, id)

    return routes


def notice_routes(notices: Notices, sender: NoticeSender) -> APIRouter:
    routes = APIRouter(prefix="/v1/notices", tags=["Watches"])

    @routes.get("")
    async def list_notices(
        user: User, cursor: Cursor = None, after: Annotated[int, Query(ge=0)] = 0
    ) -> NoticeList:
        """Newest first. With `after`, only those whose `number` is higher."""
        return await notices.newest(user, cursor, after)

    @routes.post("/test")
    async def try_channels(user: User) -> Trial:
        """Sends a test notice to each of the user's channels, once, and says which took it."""
        return await sender.channels.try_all(user)

    return routes
