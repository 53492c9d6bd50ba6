"""Changes a user's profile as a whole or in part, once the places in it are known to exist."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from weather_agent.loop.tool_apps import ToolApps
from weather_agent.store.profiles import Profiles
from weather_common.toolbox import AskUser, ToolError, raise_for
from weather_wire.profiles import Profile
from weather_wire.tools import Call, ToolRequest


async def find_labels(apps: ToolApps, call: Call, names: Sequence[str], around: str | None) -> list[str]:
    """The places' full names. Raises AskUser if one is unknown or ambiguous."""
    if not names:
        return []
    context = call.model_copy(
        update={"surroundings": [], "named_places": [], "profile": Profile(home=around)}
    )
    found = raise_for(await apps.run("find_places", ToolRequest(arguments={"places": names}, call=context)))
    if not found.data:
        raise ToolError(found.text)
    return [place["label"] for place in found.data["places"]]


@dataclass(frozen=True)
class ProfileEditor:
    profiles: Profiles
    apps: ToolApps

    async def replace(self, user: str, profile: Profile) -> Profile:
        return await self._change(user, lambda _: profile)

    async def patch(self, user: str, patch: Mapping[str, Any]) -> Profile:
        """Applies a JSON merge patch (RFC 7396). Raises ValidationError if the result is no profile."""
        return await self._change(user, lambda old: Profile.model_validate(_merged(old.model_dump(), patch)))

    async def _change(self, user: str, change: Callable[[Profile], Profile]) -> Profile:
        old = await self.profiles.get(user)
        await self._check_new_places(user, old, change(old))
        return change(await self.profiles.change(user, change) or old)

    async def _check_new_places(self, user: str, old: Profile, new: Profile) -> None:
        """Only what is new, so that a place search that is down keeps nobody from changing their units."""
        call = Call(user=user, key="check-profile", asked_at=datetime.now(UTC))
        if new.home and new.home != old.home:
            await self._check("home", call, [new.home], around=None)
        await asyncio.gather(
            *(
                self._check(f"places.{name}", call, [each] if isinstance(each, str) else each, new.home)
                for name, each in new.places.items()
                if each != old.places.get(name)
            )
        )

    async def _check(self, field: str, call: Call, names: Sequence[str], around: str | None) -> None:
        try:
            await find_labels(self.apps, call, names, around)
        except AskUser as question:
            raise AskUser(f"{field}: {question}", question.choices) from None
        except ToolError as error:
            raise type(error)(f"{field}: {error}") from None


def _merged(target: Any, patch: Any) -> Any:
    if not isinstance(patch, Mapping):
        return patch
    kept = target if isinstance(target, dict) else {}
    merged = kept | {name: _merged(kept.get(name), value) for name, value in patch.items()}
    return {name: value for name, value in merged.items() if value is not None}
