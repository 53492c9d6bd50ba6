"""/v1/profile"""

from typing import Any

from fastapi import APIRouter, Request
from fastapi.exceptions import RequestValidationError
from pydantic import RootModel, ValidationError

from weather_agent.entrypoints.access import User
from weather_agent.entrypoints.bodies import documented_body, read_body
from weather_agent.erasing.expiry import Expiry
from weather_agent.profile_editor import ProfileEditor
from weather_wire.profiles import Profile


class ProfilePatch(RootModel[dict[str, Any]]):
    """The fields of the profile that are to change, with null for those to remove."""


def profile_routes(editor: ProfileEditor, expiry: Expiry) -> APIRouter:
    routes = APIRouter(prefix="/v1/profile", tags=["Preferences"])

    @routes.get("", response_model_exclude_defaults=True)
    async def get_profile(user: User) -> Profile:
        return await editor.profiles.get(user)

    @routes.put("", response_model_exclude_defaults=True, openapi_extra=documented_body(Profile))
    async def put_profile(request: Request, user: User) -> Profile:
        """Replaces the whole profile."""
        return await with_expiry(user, await editor.replace(user, await read_body(request, Profile)))

    @routes.patch("", response_model_exclude_defaults=True, openapi_extra=documented_body(ProfilePatch))
    async def patch_profile(request: Request, user: User) -> Profile:
        """Changes only what is given, as a JSON merge patch. Named places are changed one by one."""
        try:
            profile = await editor.patch(user, (await read_body(request, ProfilePatch)).root)
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from None
        return await with_expiry(user, profile)

    async def with_expiry(user: str, profile: Profile) -> Profile:
        if profile.keep_days:
            await expiry.start(user)
        return profile

    return routes
