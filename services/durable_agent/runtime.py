"""Wires an agent's parts together, on real or fake Dapr clients. Nothing here does any I/O."""

from collections.abc import Awaitable, Callable, Coroutine
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from fastapi import APIRouter
from pydantic import BaseModel

from durable_agent.actions.announcer import Announcer, ApprovalChannels
from durable_agent.actions.service import Actions
from durable_agent.actions.steps import ActionSteps
from durable_agent.actions.transitions import Transitions
from durable_agent.actions.workflow import ADVANCE_ACTION, run_action
from durable_agent.api.chat.history import ChatHistory
from durable_agent.api.chat.service import ChatService
from durable_agent.api.health import HealthCheck
from durable_agent.api.keys import ApiKeys
from durable_agent.api.pubsub import PubSub
from durable_agent.dapr.sidecar import Sidecar
from durable_agent.dapr.state import State
from durable_agent.dapr.workflows import Workflows
from durable_agent.errors import Outage, SetupError
from durable_agent.fair_limiter import FairLimiter
from durable_agent.loop import workflow
from durable_agent.loop.activities import QuestionActivities
from durable_agent.loop.answers import Answers
from durable_agent.loop.model_step import ModelStep
from durable_agent.loop.queue import ConversationQueue
from durable_agent.loop.suspension import Suspensions
from durable_agent.loop.tool_step import ToolStep
from durable_agent.loop.turn import Turns
from durable_agent.models.choice import choose_fallback, choose_model
from durable_agent.models.connect import connect
from durable_agent.models.protocol import Model
from durable_agent.process.metrics import Metrics
from durable_agent.process.settings import Settings
from durable_agent.questions.capacity import Capacity
from durable_agent.questions.operations import QuestionOperations
from durable_agent.questions.service import QuestionService
from durable_agent.questions.starter import WorkflowStarter
from durable_agent.reconciler import JobKind
from durable_agent.retention import expiry
from durable_agent.retention.eraser import Eraser
from durable_agent.retention.profile_service import ProfileService
from durable_agent.store.actions import ActionStore
from durable_agent.store.conversation_index import ConversationIndex
from durable_agent.store.conversations import Conversations
from durable_agent.store.jobs import (
    ANSWER_QUESTION,
    EXPIRE_CONVERSATIONS,
    RUN_ACTION,
    ActionRef,
    Owner,
    QuestionRef,
)
from durable_agent.store.open_work import OpenWork
from durable_agent.store.profiles import Profiles
from durable_agent.store.questions import QuestionStore
from durable_agent.store.usage import UsageLedger
from durable_agent.streams.live import LiveQuestions
from durable_agent.streams.relay import Relay
from durable_agent.tools.access import ToolAccess
from durable_agent.tools.apps import ToolApps
from durable_agent.tools.direct import DirectTools
from durable_agent.tools.mcp.call_log import CallLog
from durable_agent.tools.mcp.servers import McpServers
from durable_agent.tools.runner import FieldReader, Tools
from durable_agent.tools.toolbox import Toolbox
from durable_agent.wire import LOCAL_USER, Interface

if TYPE_CHECKING:
    from durable_agent.agent import Agent

Input = TypeVar("Input", bound=BaseModel)
Activity = Callable[[Input], Coroutine[Any, Any, object]]


class Runtime:
    """An agent's parts. `Agent.setup` may use the public ones, and add to the lists."""

    def __init__(
        self, agent: "Agent", settings: Settings, sidecar: Sidecar, state: State, workflows: Workflows
    ) -> None:
        self.settings, self.sidecar, self.state, self.workflows = settings, sidecar, state, workflows
        self.interface = Interface(agent.interface) if isinstance(agent.interface, str) else agent.interface
        self.metrics = Metrics(self.interface.name)

        self.routers: list[APIRouter] = []
        self.api_notes: list[Path] = []
        """Files like api/reference.toml, with examples and the meanings of fields for /docs."""
        self.tasks: list[Callable[[], Awaitable[None]]] = []
        """Each is started once the workflow worker runs."""
        self.approval_channels: list[ApprovalChannels] = []
        self.field_readers: list[FieldReader] = []
        """Like `Agent.call_fields`, for fields that must be read from a store."""
        self.workflow_functions: dict[str, Callable[..., Any]] = {}
        self.job_kinds: dict[str, JobKind[Any]] = {}
        self.activities: dict[str, tuple[type[BaseModel], Activity[Any]]] = {}

        self._wire_stores()
        self._wire_tools(agent)
        self._wire_actions()
        self._wire_loop(agent)
        self._wire_retention()
        self._wire_operations()
        if agent.setup:
            agent.setup(self)

    def add_workflow(self, name: str, function: Callable[..., Any], kind: JobKind[Any]) -> None:
        """`kind` tells the reconciler when one of these workflows is overdue."""
        self.workflow_functions[name], self.job_kinds[name] = function, kind

    def add_activity(self, name: str, takes: type[Input], function: Activity[Input]) -> None:
        self.activities[name] = takes, function

    def _wire_stores(self) -> None:
        self.open_work, self.index = OpenWork(self.state), ConversationIndex(self.state)
        self.conversations, self.profiles = Conversations(self.state), Profiles(self.state, self.open_work)
        self.store = QuestionStore(self.state, self.index, self.open_work)
        self.usage = UsageLedger(self.state, self.settings.daily_tokens)

    def _wire_tools(self, agent: "Agent") -> None:
        app_ids = self.settings.tool_apps or agent.tool_apps
        if not (app_ids or agent.tools or self.settings.mcp_servers):
            raise SetupError("The agent has no tools: give it `tools` or `tool_apps`.")
        self.tool_apps = ToolApps(self.sidecar, app_ids, self.interface.result)
        self.toolbox = Toolbox(agent.tools, provided={}, passes_on=(Outage,))
        action_store = ActionStore(self.state, self.open_work)
        self.actions = Actions(action_store, self.workflows, Transitions(self.settings.approval_seconds))
        self.mcp_servers = McpServers(self.settings.mcp_servers, CallLog(self.state))
        self.tasks.append(self.mcp_servers.keep_connected)
        access = ToolAccess(self.settings.tool_users)
        self.tools = Tools(
            self.tool_apps,
            self.toolbox,
            self.mcp_servers,
            access,
            self.actions,
            agent.call_fields,
            self.field_readers,
        )
        self.direct_tools = DirectTools(self.tools, self.profiles)

    def _wire_actions(self) -> None:
        announcer = Announcer(self.sidecar, self.interface.topic("approvals"), self.approval_channels)
        steps = ActionSteps(self.actions, self.tools.run_stored, announcer)
        self.add_workflow(RUN_ACTION, run_action, JobKind(ActionRef, steps.due_times))
        self.add_activity(ADVANCE_ACTION, ActionRef, steps.advance)

    def _wire_loop(self, agent: "Agent") -> None:
        settings, live = self.settings, LiveQuestions()
        answers = Answers(self.interface.answer, agent.finisher)
        tool_step = ToolStep(
            self.conversations, agent.planner, self.tools, live, _follows_guesses(agent, settings)
        )
        model_step = ModelStep(
            _model(agent, settings),
            FairLimiter(settings.most_model_calls),
            self.usage,
            _fallback(agent, settings),
        )
        queue = ConversationQueue(self.store, self.workflows, live, answers, self.metrics)
        suspensions = Suspensions(queue, self.actions)
        self.actions.listeners[ANSWER_QUESTION] = suspensions.hear
        turns = Turns(
            tool_step,
            model_step,
            agent.guardrail,
            answers,
            queue,
            suspensions,
            settings.max_turns,
            settings.question_seconds,
        )
        self.relay = Relay(self.state, live, turns.answer_for_erased)
        capacity = Capacity(live, settings.most_questions, settings.data_dir)
        self.starter = WorkflowStarter(self.workflows, self.store, self.open_work)
        self.questions = QuestionService(
            queue, tool_step, self.relay, capacity, self.starter, self.actions, agent.input_guardrail
        )
        self.pubsub = PubSub(self.interface, self.questions, self.store, self.sidecar)
        history = ChatHistory(self.state, self.profiles, agent.planner)
        self.chats = ChatService(self.questions, history, self.state)
        self.health = HealthCheck(self.sidecar, self.tool_apps, capacity)

        activities = QuestionActivities(self.store, queue, turns, self.pubsub.publish_answer)
        kind = JobKind(QuestionRef, queue.due_times, queue.queued_behind)
        self.add_workflow(ANSWER_QUESTION, workflow.answer_question, kind)
        self.add_activity(workflow.TAKE_TURN, workflow.TurnInput, activities.take_turn)
        self.add_activity(workflow.PUBLISH_ANSWER, QuestionRef, activities.publish_answer)
        self.tasks += [self.relay.run, self.starter.resume]

    def _wire_retention(self) -> None:
        self.eraser = Eraser(self.state, self.index, self.questions, self.workflows)
        sweeper = expiry.Expiry(self.profiles, self.conversations, self.eraser, self.workflows)
        self.profile_service = ProfileService(self.profiles, sweeper, self.interface.profile)
        self.add_workflow(
            EXPIRE_CONVERSATIONS, expiry.expire_conversations, JobKind(Owner, sweeper.due_times)
        )
        self.add_activity(expiry.SWEEP, Owner, sweeper.sweep)
        self.tasks.append(lambda: sweeper.schedule_saved({LOCAL_USER, *self.settings.api_keys.values()}))

    def _wire_operations(self) -> None:
        self.operations = QuestionOperations(self.questions, self.store, self.open_work, self.direct_tools)
        self.api_keys = ApiKeys(self.settings, self.sidecar)
        self.tasks += [self.api_keys.keep_refreshing, self.usage.keep_flushing]


def _instructions(agent: "Agent", settings: Settings) -> str:
    return "\n\n".join(filter(None, [agent.instructions, settings.instructions]))


def _fallback(agent: "Agent", settings: Settings) -> Model | None:
    if not (choice := choose_fallback(settings)):
        return None
    if not (agent.model or settings.model):
        raise SetupError(f"{choice.variable}: a fallback needs a first model in {settings.variable('model')}")
    return connect(
        choice, _instructions(agent, settings), settings.fallback_model_seconds, agent.example_call
    )


def _follows_guesses(agent: "Agent", settings: Settings) -> bool:
    """Whether to run a plan's guessed calls. They help with no model, or a weak one in `react` mode."""
    if agent.model:
        return False
    choice = choose_model(settings)
    return choice is None or choice.mode == "react"


def _model(agent: "Agent", settings: Settings) -> Model | None:
    if agent.model:
        return agent.model
    if choice := choose_model(settings):
        return connect(choice, _instructions(agent, settings), settings.model_seconds, agent.example_call)
    if not agent.planner:
        raise SetupError(f"{settings.variable('model')}: this agent needs a model. Write provider:name.")
    return None
