"""/v1/profile"""

from fastapi import APIRouter, Request

from weather_agent.entrypoints.access import User
from weather_agent.entrypoints.bodies import documented_body, read_body
from weather_agent.erasing.expiry import Expiry
from weather_agent.store.profiles import Profiles
from weather_wire.profiles import Profile


def profile_routes(profiles: Profiles, expiry: Expiry) -> APIRouter:
    routes = APIRouter(prefix="/v1/profile", tags=["Preferences"])

    @routes.get("", response_model_exclude_defaults=True)
    async def get_profile(user: User) -> Profile:
        return await profiles.get(user)

    @routes.put("", response_model_exclude_defaults=True, openapi_extra=documented_body(Profile))
    async def put_profile(request: Request, user: User) -> Profile:
        """Replaces the whole profile."""
        profile = await read_body(request, Profile)
        await profiles.change(user, lambda _: profile)
        if profile.keep_days:
            await expiry.start(user)
        return profile

    return routes
