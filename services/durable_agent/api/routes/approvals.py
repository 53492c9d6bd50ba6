"""/v1/approvals and /v1/actions"""

from typing import Annotated

from fastapi import APIRouter, Query, Request

from durable_agent.actions.service import Actions
from durable_agent.api.access import User
from durable_agent.api.bodies import documented_body, read_body
from durable_agent.errors import NotFound
from durable_agent.store.actions import CURSOR
from durable_agent.wire.actions import Action, ApprovalList, ApprovalReply


def approval_routes(actions: Actions) -> APIRouter:
    routes = APIRouter(prefix="/v1", tags=["Approvals"])

    @routes.get("/approvals")
    async def list_approvals(
        user: User, cursor: Annotated[str | None, Query(pattern=CURSOR)] = None
    ) -> ApprovalList:
        """The calls that wait for the user's approval, oldest first."""
        return await actions.store.waiting(user, cursor)

    @routes.post("/approvals/{id}", openapi_extra=documented_body(ApprovalReply))
    async def reply_to_approval(id: str, request: Request, user: User) -> Action:
        """Approves or refuses one call. It gives 409 if the request has expired, or had the other reply."""
        return (await actions.reply(user, id, (await read_body(request, ApprovalReply)).approved)).as_action()

    @routes.get("/actions/{id}")
    async def get_action(id: str, user: User) -> Action:
        """How a call that had to wait now stands, with its result once there is one."""
        if not (record := await actions.find(user, id)):
            raise NotFound(f"There is no action with the id {id}.")
        return record.as_action()

    return routes
