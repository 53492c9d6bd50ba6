"""Watches with the real tools and the real store code, on the tools' injected clock and without Dapr."""

import asyncio
from contextlib import ExitStack

from durable_agent.store.open_work import OpenWork
from tests.support.state import MemoryState
from weather_agent.channels.service import ChannelService
from weather_agent.watches.checks import Checks
from weather_agent.watches.notice_store import Notices
from weather_agent.watches.records import PlaceInput
from weather_agent.watches.sender import NoticeSender
from weather_agent.watches.service import WatchService
from weather_agent.watches.store import Watches
from weather_agent.watches.warning_poller import WarningPoller
from weather_agent.watches.workflows import Delivery
from weather_settings.channels import Channels
from weather_settings.settings import Settings
from weather_wire.rules import Rule


class Engine:
    """Stands in for Dapr's workflows, and only notes what it is asked to start."""

    def __init__(self):
        self.deliveries, self.inputs, self.restarted = [], {}, []

    async def ensure_started(self, name, instance, argument, user=""):
        self.deliveries += [instance] * isinstance(argument, Delivery)
        self.inputs[instance] = argument

    async def restart(self, name, instance, argument):
        self.restarted.append((name, argument))

    async def wake(self, instance, event):
        pass

    async def erase(self, instance):
        pass


class Watching(ExitStack):
    def __init__(self, tools, **settings):
        super().__init__()
        self.tools, self.state, self.engine = tools, MemoryState(), Engine()
        self.run = self.enter_context(asyncio.Runner()).run
        self._notices, self._seen = Notices(self.state), 0
        self.open_work = OpenWork(self.state)
        self.watches = Watches(self.state, self._notices, self.open_work, most_each=1_000)
        environment = {f"WEATHER_{name.upper()}": str(value) for name, value in settings.items()}
        given = Settings.parse(environment)
        self.channels = ChannelService(self.state, Channels(environment), given)
        sender = NoticeSender(self.watches, self._notices, self.open_work, self.engine, None, self.channels)
        self.checks = Checks(self.watches, tools.toolbox, sender, given, lambda: tools.now)
        self.service = WatchService(self.watches, self.checks, self.open_work, self.engine)
        self.poller = WarningPoller(self.checks)

    def add(self, key="", user="local", **rule):
        return self.run(self.service.add(Rule(**rule), self.tools.call(key=key, user=user)))[0]

    def listed(self):
        return self.run(self.service.newest("local")).watches

    async def check(self):
        """Does what each place's workflow does when it wakes, and gives the seconds until the next must."""
        places = await self.watches.places()
        inputs = [PlaceInput(place=key, run=each.run) for key, each in places.items()]
        waits = await asyncio.gather(*map(self.checks.check_place, inputs))
        return min(waits, default=900)

    def after(self, seconds=900):
        """The notices of a check that comes this much later, with any not yet seen."""
        self.tools.now += seconds
        self.run(self.check())
        return self.news()

    def after_poll(self, seconds=10):
        """The same for a poll of the warnings, with no scheduled check."""

        async def poll():
            await asyncio.gather(*await self.poller.poll())

        self.tools.now += seconds
        self.run(poll())
        return self.news()

    def news(self):
        pages = [self.run(self._notices.newest("local", after=self._seen))]
        while pages[-1].next:
            pages.append(self.run(self._notices.newest("local", int(pages[-1].next), self._seen)))
        notices = [each for page in pages for each in page.notices][::-1]
        self._seen += len(notices)
        return notices
