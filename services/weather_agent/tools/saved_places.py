"""Looks up the places that a user wants to save, so that none is stored that cannot be found later."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from durable_agent import AskUser, ToolError, wire
from durable_agent.extensions import ToolApps, raise_for
from durable_agent.wire import ToolRequest
from weather_wire.profiles import Profile
from weather_wire.tools import Call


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
class SavedPlacesCheck:
    apps: ToolApps

    async def __call__(self, user: str, before: wire.Profile, after: wire.Profile) -> None:
        """Only what is new, so that a place search that is down keeps nobody from changing their units."""
        old, new = Profile.of(before), Profile.of(after)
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
