"""/v1/profile/places"""

from fastapi import APIRouter

from durable_agent.extensions import MeteredUser, Profiles, ToolApps
from weather_agent.tools.saved_places import saved_labels
from weather_wire.profiles import Profile, SavedPlaces


def saved_place_routes(profiles: Profiles, apps: ToolApps) -> APIRouter:
    routes = APIRouter(prefix="/v1/profile", tags=["Preferences"])

    @routes.get("/places")
    async def get_saved_places(user: MeteredUser) -> SavedPlaces:
        """Which place each saved one is taken for. One that cannot be looked up now has no label."""
        return await saved_labels(apps, user, Profile.of(await profiles.get(user)))

    return routes
