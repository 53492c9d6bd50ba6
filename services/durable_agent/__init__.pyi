# ruff: noqa: I001

# To define an agent.
from .agent import Agent as Agent
from .process.settings import Settings as Settings

# To write tools, and other Dapr apps.
from .tools.errors import (
    AskUser as AskUser,
    NeedsApproval as NeedsApproval,
    StillRunning as StillRunning,
    ToolError as ToolError,
    Unavailable as Unavailable,
)
from .tools.toolbox import tool as tool
from .wire.tools import Call as Call, ToolResult as ToolResult
from .tools.serving import run_tools_app as run_tools_app
from .process.serving import sidecar_facing_app as sidecar_facing_app

# To write a planner, a guardrail or a finisher.
from .transcript import Plan as Plan, Transcript as Transcript
from .store.records import Asked as Asked, ExchangeRecord as ExchangeRecord
from .store.records import ToolCall as ToolCall, ToolRun as ToolRun
from .loop.finisher import Finisher as Finisher, tools_own_words as tools_own_words

# The types that clients see, and what an agent needs for routes, records and workflows of its own.
from . import extensions as extensions, local as local, wire as wire
