"""Wires the agent together and runs it."""

import asyncio
import os
import time
from typing import Any

from weather_agent.capacity import Capacity
from weather_agent.checking import WeatherChecker
from weather_agent.dapr.batching import BatchedState
from weather_agent.dapr.sidecar import Sidecar
from weather_agent.dapr.state import DaprState
from weather_agent.dapr.store_check import require_safe_store
from weather_agent.dapr.worker import Worker
from weather_agent.dapr.workflows import Workflows
from weather_agent.direct_tools import DirectTools
from weather_agent.entrypoints.access import Access
from weather_agent.entrypoints.http import create_api
from weather_agent.entrypoints.pubsub import Mailbox, create_subscriber
from weather_agent.entrypoints.routes.conversations import conversation_routes
from weather_agent.entrypoints.routes.mcp import mcp_routes
from weather_agent.entrypoints.routes.page import page_routes
from weather_agent.entrypoints.routes.profile import profile_routes
from weather_agent.entrypoints.routes.questions import question_routes
from weather_agent.entrypoints.routes.tools import tool_routes
from weather_agent.entrypoints.routes.watches import notice_routes, watch_routes
from weather_agent.erasing.eraser import Eraser
from weather_agent.erasing.expiry import SWEEP, Expiry, expire_conversations
from weather_agent.errors import Outage
from weather_agent.fair_limiter import FairLimiter
from weather_agent.front_desk import FrontDesk
from weather_agent.health import HealthCheck
from weather_agent.live.listeners import Listeners
from weather_agent.live.relay import Relay
from weather_agent.loop import workflow
from weather_agent.loop.deciding import Decider
from weather_agent.loop.groundwork import Groundwork
from weather_agent.loop.queueing import Queueing
from weather_agent.loop.tool_apps import ToolApps
from weather_agent.loop.tools import Tools
from weather_agent.loop.turn import Turns
from weather_agent.models.connect import connect
from weather_agent.models.no_model import NoModel
from weather_agent.models.protocol import Model
from weather_agent.own_tools import OWN_TOOLS
from weather_agent.profile_editor import ProfileEditor
from weather_agent.reader import WeatherReader
from weather_agent.reconciler import JobKind, Reconciler
from weather_agent.store.conversation_index import ConversationIndex
from weather_agent.store.conversations import Conversations
from weather_agent.store.jobs import ANSWER_QUESTION, EXPIRE_CONVERSATIONS, Owner, QuestionRef
from weather_agent.store.ledger import Ledger
from weather_agent.store.notices import Notices
from weather_agent.store.open_work import OpenWork
from weather_agent.store.profiles import Profiles
from weather_agent.store.watch_records import WATCH_PLACE, Post
from weather_agent.store.watches import Watches
from weather_agent.watches import workflows as watching
from weather_agent.watches.checks import Checks
from weather_agent.watches.courier import Courier
from weather_agent.watches.desk import WatchDesk
from weather_agent.watches.overdue import PlaceDeadlines
from weather_agent.watches.warning_poller import WarningPoller
from weather_common.channels import Channels
from weather_common.model_choice import choose_model
from weather_common.serving import app_address, listen, serve
from weather_common.settings import Settings
from weather_common.toolbox import Toolbox
from weather_gazetteer import Gazetteer, ensure_index


async def main(settings: Settings) -> None:
    # Whatever can stop start-up comes before the worker, whose threads would keep the process alive.
    model, channels = _model(settings), Channels(os.environ)
    public_socket, sidecar_socket = listen((settings.host, settings.port)), listen(app_address())

    sidecar, workflows, listeners = Sidecar(), Workflows(), Listeners()
    state, apps = BatchedState(DaprState(sidecar)), ToolApps(sidecar, settings.tool_apps)
    open_work = OpenWork(state)
    index, conversations, profiles = (
        ConversationIndex(state),
        Conversations(state),
        Profiles(state, open_work),
    )
    ledger, notices = Ledger(state, index, open_work), Notices(state)

    watches = Watches(state, notices, open_work, settings.most_watches)
    courier = Courier(watches, notices, open_work, workflows, sidecar, channels, settings.is_for_the_occasion)
    checks = Checks(watches, apps, courier, settings, time.time)
    watch_desk = WatchDesk(watches, checks, open_work, workflows)

    provided = {Profiles: profiles, ToolApps: apps, WatchDesk: watch_desk}
    tools = Tools(apps, Toolbox(OWN_TOOLS, provided, passes_on=(Outage,)))
    reader = WeatherReader(Gazetteer(ensure_index()))
    queueing = Queueing(ledger, workflows, listeners)
    groundwork = Groundwork(conversations, reader, tools, listeners)
    relay = Relay(state, listeners, groundwork)
    capacity = Capacity(listeners, settings.most_questions, settings.data_dir)
    desk = FrontDesk(ledger, workflows, queueing, groundwork, listeners, relay, reader, capacity)
    mailbox = Mailbox(desk, ledger, sidecar)
    decider = Decider(
        model, WeatherChecker(reader), settings.max_turns, FairLimiter(settings.most_model_calls)
    )
    turns = Turns(ledger, queueing, groundwork, decider, mailbox.publish_answer, settings.question_seconds)
    eraser = Eraser(state, index, desk, workflows)
    expiry = Expiry(profiles, conversations, eraser, workflows)

    worker = _worker(turns, checks, courier, expiry)
    kinds: dict[str, JobKind[Any]] = {
        ANSWER_QUESTION: JobKind(QuestionRef, queueing.due_times),
        WATCH_PLACE: JobKind(Post, PlaceDeadlines(checks).due_times),
        watching.DELIVER_NOTICE: JobKind(watching.Delivery, courier.due_times),
        EXPIRE_CONVERSATIONS: JobKind(Owner, expiry.due_times),
    }
    reconciler = Reconciler(open_work, workflows, worker.activities, kinds)

    access, direct = Access(settings.api_keys, settings.requests_a_minute), DirectTools(tools, profiles)
    routers = [
        question_routes(desk, access),
        conversation_routes(conversations, index, eraser),
        profile_routes(ProfileEditor(profiles, apps), expiry),
        watch_routes(watch_desk, direct),
        notice_routes(notices, courier),
        tool_routes(direct),
        mcp_routes(direct, desk),
        page_routes(),
    ]
    health = HealthCheck(sidecar, apps, capacity, settings.sample)
    api = create_api(routers, health, access)

    async def work() -> None:
        await sidecar.wait_until_up()
        await require_safe_store(DaprState(sidecar))
        await worker.start(sidecar)
        await asyncio.gather(
            relay.run(),
            watch_desk.wake_all(),
            WarningPoller(checks).run(),
            reconciler.run(health.can_run_workflows),
        )

    # Two ports, so that no caller of the API can pose as the broker, whose `user` is trusted.
    await asyncio.gather(serve({public_socket: api, sidecar_socket: create_subscriber(mailbox)}), work())


def _worker(turns: Turns, checks: Checks, courier: Courier, expiry: Expiry) -> Worker:
    worker = Worker()
    worker.add_workflow(ANSWER_QUESTION, workflow.answer_question)
    worker.add_activity(workflow.TAKE_TURN, workflow.TurnOrder, turns.take)
    worker.add_activity(workflow.PUBLISH_ANSWER, QuestionRef, turns.publish_answer)
    worker.add_workflow(WATCH_PLACE, watching.watch_place)
    worker.add_activity(watching.CHECK_PLACE, Post, checks.check_place)
    worker.add_workflow(watching.DELIVER_NOTICE, watching.deliver_notice)
    worker.add_activity(watching.SEND_NOTICE, watching.Sending, courier.send)
    worker.add_workflow(EXPIRE_CONVERSATIONS, expire_conversations)
    worker.add_activity(SWEEP, Owner, expiry.sweep)
    return worker


def _model(settings: Settings) -> Model:
    choice = choose_model(settings)
    return connect(choice, settings.instructions, settings.model_seconds) if choice else NoModel()
