"""Setting up, showing and removing a user's phone."""

from dataclasses import dataclass

from durable_agent.extensions import Conflict, NotFound
from weather_agent.channels.ntfy import SAMPLE_REFUSAL, links_to
from weather_agent.channels.service import ChannelService, failure_of
from weather_agent.channels.store import ChannelsRecord
from weather_wire.channels import Phone


@dataclass(frozen=True)
class PhoneService:
    channels: ChannelService

    async def get(self, user: str) -> Phone:
        record = await self.channels.store.get(user)
        if not (phone := record.phone):
            raise NotFound("No phone is set up.")
        failure = failure_of(self.channels.ntfy.channel(phone), record)
        return Phone(server=phone.server, topic=phone.topic, links=links_to(phone), failure=failure)

    async def set_up(self, user: str, replace: bool = False) -> Phone:
        """Keeps the topic that the user has on this server, unless told to replace it, and sends a test."""
        ntfy = self.channels.ntfy
        if not ntfy.may_be_used:
            raise Conflict(SAMPLE_REFUSAL)

        def add(record: ChannelsRecord) -> None:
            if replace or not record.phone or record.phone.server != ntfy.address:
                record.phone = ntfy.new_phone()

        if phone := (await self.channels.store.change(user, add)).phone:
            await self.channels.try_one(user, ntfy.channel(phone))
        return await self.get(user)

    async def remove(self, user: str) -> None:
        def forget(record: ChannelsRecord) -> None:
            if record.phone:
                record.failures.pop(self.channels.ntfy.channel(record.phone).key, None)
            record.phone = None

        await self.channels.store.change(user, forget)
