"""The weather agent's definition, and the parts that it adds to the engine."""

import os
import time
from functools import partial
from pathlib import Path

from durable_agent import Agent, ToolCall
from durable_agent.extensions import JobKind, Profiles, Runtime, ToolApps
from weather_agent.answers.finisher import WeatherFinisher
from weather_agent.channels.approvals import approval_senders
from weather_agent.channels.service import ChannelService
from weather_agent.guardrail.replies import WeatherGuardrail
from weather_agent.planner import WeatherPlanner, call_fields
from weather_agent.reader import WeatherReader
from weather_agent.routes.channels import channel_routes
from weather_agent.routes.page import page_routes
from weather_agent.routes.places import saved_place_routes
from weather_agent.routes.watches import notice_routes, watch_routes
from weather_agent.routes.weather import weather_routes
from weather_agent.tools import OWN_TOOLS
from weather_agent.tools.saved_places import SavedPlacesCheck, move_watches
from weather_agent.watches import workflows
from weather_agent.watches.acting import LISTENER, WatchActions
from weather_agent.watches.checks import Checks
from weather_agent.watches.notice_store import Notices
from weather_agent.watches.overdue import PlaceDeadlines
from weather_agent.watches.quiet_hours import QuietHours
from weather_agent.watches.records import WATCH_PLACE, PlaceInput
from weather_agent.watches.sender import NoticeSender
from weather_agent.watches.service import WatchService
from weather_agent.watches.store import Watches
from weather_agent.watches.warning_poller import WarningPoller
from weather_agent.watches.watched_places import watched_places
from weather_gazetteer import Gazetteer
from weather_settings.channels import Channels
from weather_settings.settings import Settings
from weather_wire.interface import WEATHER

INSTRUCTIONS = """\
You are a weather assistant. Answer what was asked first, in a few plain sentences.
Say of a place and a time only what this question's tool results say, with figures in digits and with \
units: a forecast with no figure is not shown. Earlier replies are out of date: fetch again. If results \
are missing, say so; never estimate.
Put general knowledge (definitions, rules of thumb, usual climate) in double brackets, as whole \
sentences: [[A gale is 34 to 40 knots.]] Advice needs none.
Give tools the user's own words for places, and English words for times; they know the date, the local \
clock and the user's preferences. Name the place and the day. A result's yes or no is to its own test, \
which may be the opposite of the question."""


def weather_agent(gazetteer: Gazetteer) -> Agent:
    reader = WeatherReader(gazetteer)
    return Agent(
        WEATHER,
        instructions=INSTRUCTIONS,
        tool_apps=["weather-tools"],
        example_call=ToolCall(
            name="query_weather", arguments={"stops": [{"place": "Perth"}], "when": "tomorrow"}
        ),
        planner=WeatherPlanner(reader),
        call_fields=call_fields,
        input_guardrail=reader.check_limits,
        guardrail=WeatherGuardrail(gazetteer).objection,
        finisher=WeatherFinisher(gazetteer),
        settings=Settings,
        setup=_set_up,
    )


def _set_up(runtime: Runtime) -> None:
    settings, apps = runtime.settings, runtime.tool_apps
    assert isinstance(settings, Settings)
    channels = ChannelService(runtime.state, Channels(os.environ), settings)
    runtime.approval_channels.append(partial(approval_senders, channels, settings.sample))
    watches = _add_watches(runtime, settings, channels)
    runtime.toolbox.add(OWN_TOOLS, {Profiles: runtime.profiles, ToolApps: apps, WatchService: watches})
    runtime.field_readers.append(partial(watched_places, watches.watches))
    runtime.profile_service.checks.append(SavedPlacesCheck(apps))
    runtime.profile_service.listeners.append(partial(move_watches, watches))
    runtime.routers += [weather_routes(runtime.direct_tools), channel_routes(channels), page_routes()]
    runtime.routers.append(saved_place_routes(runtime.profiles, apps))
    runtime.api_notes.append(Path(__file__).parent / "routes" / "reference.toml")
    runtime.health.details.update(sample=settings.sample, model=settings.model)


def _add_watches(runtime: Runtime, settings: Settings, channels: ChannelService) -> WatchService:
    open_work = runtime.open_work
    notices = Notices(runtime.state, QuietHours(runtime.profiles, runtime.tool_apps).held_until)
    watches = Watches(runtime.state, notices, open_work, settings.most_watches)
    acting = WatchActions(runtime.actions, runtime.direct_tools, notices)
    sender = NoticeSender(
        watches,
        notices,
        open_work,
        runtime.workflows,
        runtime.sidecar,
        channels,
        acting,
        settings.ephemeral,
    )
    runtime.actions.listeners[LISTENER] = partial(acting.on_outcome, sender.start_delivery)
    checks = Checks(watches, runtime.tool_apps, sender, settings, time.time)
    service = WatchService(watches, checks, open_work, runtime.workflows)

    places, deliveries = (
        JobKind(PlaceInput, PlaceDeadlines(checks).due_times),
        JobKind(workflows.Delivery, sender.due_times),
    )
    runtime.add_workflow(WATCH_PLACE, workflows.watch_place, places)
    runtime.add_activity(workflows.CHECK_PLACE, PlaceInput, checks.check_place)
    runtime.add_workflow(workflows.DELIVER_NOTICE, workflows.deliver_notice, deliveries)
    runtime.add_activity(workflows.SEND_NOTICE, workflows.Sending, sender.send)
    runtime.tasks += [service.wake_all, WarningPoller(checks).run]
    runtime.routers += [watch_routes(service, runtime.direct_tools), notice_routes(notices, sender)]
    return service
