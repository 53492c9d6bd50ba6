"""/v1/watches and /v1/notices"""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from weather_agent.direct_tools import DirectTools
from weather_agent.entrypoints.access import User
from weather_agent.entrypoints.bodies import documented_body, read_body
from weather_agent.store.notices import Notices
from weather_agent.watches.courier import Courier
from weather_agent.watches.desk import WatchDesk
from weather_wire.watches import NoticeList, Rule, Trial, Watch, WatchChange, WatchList

Cursor = Annotated[int | None, Query(ge=1)]


def watch_routes(desk: WatchDesk, tools: DirectTools) -> APIRouter:
    routes = APIRouter(prefix="/v1/watches", tags=["Watches"])

    @routes.get("")
    async def list_watches(user: User, cursor: Cursor = None) -> WatchList:
        """Newest first."""
        return await desk.newest(user, cursor)

    already = {"model": Watch, "description": "The user has this watch already"}

    @routes.post("", status_code=201, openapi_extra=documented_body(Rule), responses={200: already})
    async def set_watch(request: Request, response: Response, user: User) -> Watch:
        """Sets a watch or a briefing, and checks it once."""
        watch, is_new = await desk.add(await read_body(request, Rule), await tools.call_for(user))
        response.status_code = 201 if is_new else 200
        return watch

    @routes.get("/{id}")
    async def get_watch(id: str, user: User) -> Watch:
        return await desk.get(user, id)

    @routes.patch("/{id}", openapi_extra=documented_body(WatchChange))
    async def change_watch(id: str, request: Request, user: User) -> Watch:
        """Pauses or resumes it."""
        return await desk.set_paused(user, id, (await read_body(request, WatchChange)).paused)

    @routes.delete("/{id}", status_code=204)
    async def cancel_watch(id: str, user: User) -> None:
        await desk.cancel(user, id)

    return routes


def notice_routes(notices: Notices, courier: Courier) -> APIRouter:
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
        return await courier.try_channels(user)

    return routes
