"""Where each user's notices are sent. Only the settings say, never a question or a model."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import blake2b

from weather_common.errors import SetupError
from weather_common.settings import parse_settings
from weather_wire.questions import LOCAL_USER

SETTING = "WEATHER_NOTIFY"


@dataclass(frozen=True)
class Channel:
    service: str
    url: str = field(repr=False)

    @property
    def key(self) -> str:
        """Stands for it in what is stored, since the URL holds its secrets."""
        return blake2b(self.url.encode(), digest_size=4).hexdigest()

    def send(self, title: str, text: str) -> bool:
        """Blocks. Apprise logs the reason for a failure."""
        from apprise import Apprise, NotifyFormat, OverflowMode

        apprise = Apprise(self.url)
        for service in apprise:
            # By default a text over the service's limit is sent as it is, to be refused on every try.
            if service.overflow_mode is OverflowMode.UPSTREAM and "overflow=" not in self.url:
                service.overflow_mode = OverflowMode.SPLIT
        return bool(apprise.notify(text, title, body_format=NotifyFormat.TEXT))


def setting_for(user: str) -> str:
    return SETTING if user == LOCAL_USER else f"{SETTING}_{re.sub('[^A-Z0-9]', '_', user.upper())}"


class Channels:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._by_setting = {
            name.upper(): _parse(name, value)
            for name, value in environment.items()
            if re.fullmatch(f"{SETTING}(_.+)?", name) and value.strip()
        }
        users = sorted(set(parse_settings(environment).api_keys.values()))
        for name in self._by_setting:
            if len(owners := [user for user in users if setting_for(user) == name]) > 1:
                raise SetupError(f"{name}: it would get the notices of {' and '.join(owners)}. Rename one")

    def of(self, user: str) -> list[Channel]:
        return self._by_setting.get(setting_for(user), [])


def _parse(name: str, value: str) -> list[Channel]:
    # It takes half a second to import, which only those who use it should pay.
    from apprise import Apprise
    from apprise.utils.parse import parse_urls

    channels = []
    urls = parse_urls(value.strip())  # type: ignore[no-untyped-call]
    for number, url in enumerate(dict.fromkeys(urls), start=1):
        if not (service := Apprise.instantiate(url)):
            raise SetupError(
                f"{name}: its address number {number} is no Apprise URL, such as ntfys://my-topic"
            )
        channels.append(Channel(str(service.service_name), url))
    return channels
