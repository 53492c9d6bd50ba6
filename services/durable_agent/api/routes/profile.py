"""/v1/profile"""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, RootModel, ValidationError

from durable_agent.api.access import User
from durable_agent.api.bodies import documented_body, read_body
from durable_agent.retention.profile_service import ProfileService
from durable_agent.wire.tools import Profile


class ProfilePatch(RootModel[dict[str, Any]]):
    """The fields of the profile that are to change, with null for those to remove."""


class Identity(BaseModel):
    """The user whom a request acts for."""

    user: str


class ExpiryPreview(BaseModel):
    """How many conversations would be erased now."""

    conversations: int


def profile_routes(profiles: ProfileService) -> APIRouter:
    routes = APIRouter(prefix="/v1/profile", tags=["Preferences"])
    replies: dict[str, Any] = {
        "response_model": profiles.profile_type,
        "response_model_exclude_defaults": True,
    }

    @routes.get("", **replies)
    async def get_profile(user: User) -> Profile:
        return await profiles.get(user)

    @routes.put("", openapi_extra=documented_body(profiles.profile_type), **replies)
    async def put_profile(request: Request, user: User) -> Profile:
        """Replaces the whole profile."""
        return await profiles.replace(user, await read_body(request, profiles.profile_type))

    @routes.patch("", openapi_extra=documented_body(ProfilePatch), **replies)
    async def patch_profile(request: Request, user: User) -> Profile:
        """Changes only what is given, as a JSON merge patch. An object's entries are changed one by one."""
        try:
            return await profiles.patch(user, (await read_body(request, ProfilePatch)).root)
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from None

    @routes.get("/user")
    async def get_user(user: User) -> Identity:
        """Whose key this is."""
        return Identity(user=user)

    @routes.get("/expiry")
    async def preview_expiry(
        user: User, keep_days: Annotated[float, Query(gt=0, allow_inf_nan=False)]
    ) -> ExpiryPreview:
        """What saving this `keep_days` would erase. It changes nothing."""
        return ExpiryPreview(conversations=sum([1 async for _ in profiles.expiry.expired(user, keep_days)]))

    return routes
