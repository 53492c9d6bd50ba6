"""Wires the agent together and runs it."""

import asyncio

from weather_agent.checking import WeatherChecker
from weather_agent.dapr.sidecar import Sidecar
from weather_agent.dapr.state import DaprState
from weather_agent.dapr.worker import Worker
from weather_agent.dapr.workflows import Workflows
from weather_agent.entrypoints.access import Access
from weather_agent.entrypoints.http import create_api
from weather_agent.entrypoints.pubsub import Mailbox, create_subscriber
from weather_agent.errors import Outage
from weather_agent.front_desk import FrontDesk
from weather_agent.health import HealthCheck
from weather_agent.loop import workflow
from weather_agent.loop.briefing import Briefing
from weather_agent.loop.listeners import Listeners
from weather_agent.loop.queueing import Queueing
from weather_agent.loop.tool_apps import ToolApps
from weather_agent.loop.tools import Tools
from weather_agent.loop.turn import Turns
from weather_agent.models.connect import connect
from weather_agent.models.no_model import NoModel
from weather_agent.models.protocol import Model
from weather_agent.own_tools.preferences import set_preferences
from weather_agent.reader import WeatherReader
from weather_agent.store.conversation_index import ConversationIndex
from weather_agent.store.conversations import Conversations
from weather_agent.store.ledger import Ledger
from weather_agent.store.profiles import Profiles
from weather_agent.store.records import Asked
from weather_common.model_choice import choose_model
from weather_common.serving import app_address, listen, serve
from weather_common.settings import Settings
from weather_common.toolbox import Toolbox
from weather_gazetteer import Gazetteer, ensure_index


async def main(settings: Settings) -> None:
    # Whatever can stop start-up comes before the worker, whose threads would keep the process alive.
    model = _model(settings)
    public_socket, sidecar_socket = listen((settings.host, settings.port)), listen(app_address())

    sidecar, workflows, listeners = Sidecar(), Workflows(), Listeners()
    state = DaprState(sidecar)
    index, conversations = ConversationIndex(state), Conversations(state)
    ledger = Ledger(state, index)
    reader = WeatherReader(Gazetteer(ensure_index()))
    apps, profiles = ToolApps(sidecar, settings.tool_apps), Profiles(state)
    tools = Tools(apps, Toolbox([set_preferences], {Profiles: profiles, ToolApps: apps}, passes_on=(Outage,)))
    queueing = Queueing(ledger, workflows, listeners)
    briefing = Briefing(conversations, reader, tools)
    turns = Turns(ledger, queueing, briefing, model, WeatherChecker(reader), settings.max_turns)
    desk = FrontDesk(ledger, workflows, queueing, briefing, listeners, reader)
    mailbox = Mailbox(desk, ledger, sidecar)

    worker = Worker()
    worker.add_workflow(workflow.ANSWER_QUESTION, workflow.answer_question)
    worker.add_activity(workflow.TAKE_TURN, workflow.TurnOrder, turns.take)
    worker.add_activity(workflow.PUBLISH_ANSWER, Asked, mailbox.publish_answer)

    health = HealthCheck(sidecar, apps, settings.sample)
    api = create_api(desk, conversations, index, profiles, health, Access(settings.api_keys))
    # Two ports, so that no caller of the API can pose as the broker, whose `user` is trusted.
    serving = serve({public_socket: api, sidecar_socket: create_subscriber(mailbox)})
    await asyncio.gather(serving, worker.start(sidecar))


def _model(settings: Settings) -> Model:
    choice = choose_model(settings)
    return connect(choice, settings.instructions, settings.model_seconds) if choice else NoModel()
