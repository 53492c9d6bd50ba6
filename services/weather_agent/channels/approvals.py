"""Approval requests go to the same channels as notices."""

from functools import partial

from durable_agent.extensions import ApprovalSender
from durable_agent.wire import ApprovalRequest, describe_call
from weather_agent.channels.service import ChannelService
from weather_language import language
from weather_settings.channels import Channel


async def approval_senders(channels: ChannelService, is_sample: bool, user: str) -> dict[str, ApprovalSender]:
    async def send(channel: Channel, request: ApprovalRequest) -> bool:
        words = language(request.language)
        call = describe_call(request.tool, request.arguments)
        how = words.say("channel.approval", id=request.id, option=" --sample" * is_sample)
        text = "\n".join(filter(None, [request.description, call, how]))
        return not await channels.send(user, channel, words.say("channel.approval_title"), text)

    return {each.key: partial(send, each) for each in await channels.of(user)}
