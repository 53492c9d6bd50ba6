"""Where a user's notices are sent, as users read it."""

from typing import Literal

from pydantic import AwareDatetime, BaseModel, Field


class ChannelFailure(BaseModel):
    reason: str
    since: AwareDatetime


class ChannelStatus(BaseModel):
    channel: str = Field(description="The name of its service, or Phone. Never its address")
    failure: ChannelFailure | None = Field(None, description="Set while its last send has failed")


class ChannelList(BaseModel):
    channels: list[ChannelStatus]
    setting: str = Field(description="The setting that gives this user channels other than a phone")
    ntfy_server: str | None = Field(
        description="What a phone's notices pass through. Null if none can be sent"
    )


class PhoneLink(BaseModel):
    opens: Literal["android", "web"] = Field(description="The Android app, or ntfy's web app on any device")
    url: str
    qr_code: list[str] = Field(description="The rows of the URL's QR code, margin included. 1 is dark")


class Phone(BaseModel):
    server: str
    topic: str = Field(description="A secret: whoever has it can read the user's notices")
    links: list[PhoneLink]
    failure: ChannelFailure | None = None
