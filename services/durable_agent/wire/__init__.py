"""The types that cross a process boundary. They need nothing but pydantic."""

from durable_agent.wire.actions import Action, ApprovalList, ApprovalRequest, describe_call
from durable_agent.wire.conversations import Conversation, ConversationList, ConversationSummary, Exchange
from durable_agent.wire.events import DoingEvent, StepEvent, Task, TextEvent, WaitingEvent
from durable_agent.wire.interface import PUBSUB, Health, Interface
from durable_agent.wire.limits import BODY_BYTES, PAGE_ITEMS, QUESTION_CHARACTERS
from durable_agent.wire.metadata import Metadata
from durable_agent.wire.operations import QuestionList, UsageReport
from durable_agent.wire.questions import (
    LOCAL_USER,
    Answer,
    Approval,
    Failure,
    Question,
    Rejection,
    Source,
    Step,
    Usage,
)
from durable_agent.wire.tables import Cell, Column, Table, as_csv, table_in, table_of
from durable_agent.wire.tools import (
    BAD_ARGUMENTS,
    NEEDS_APPROVAL,
    UNAVAILABLE,
    Call,
    Catalogue,
    Profile,
    ToolRequest,
    ToolResult,
    ToolSpec,
)

__all__ = [
    "BAD_ARGUMENTS",
    "BODY_BYTES",
    "LOCAL_USER",
    "NEEDS_APPROVAL",
    "PAGE_ITEMS",
    "PUBSUB",
    "QUESTION_CHARACTERS",
    "UNAVAILABLE",
    "Action",
    "Answer",
    "Approval",
    "ApprovalList",
    "ApprovalRequest",
    "Call",
    "Catalogue",
    "Cell",
    "Column",
    "Conversation",
    "ConversationList",
    "ConversationSummary",
    "DoingEvent",
    "Exchange",
    "Failure",
    "Health",
    "Interface",
    "Metadata",
    "Profile",
    "Question",
    "QuestionList",
    "Rejection",
    "Source",
    "Step",
    "StepEvent",
    "Table",
    "Task",
    "TextEvent",
    "ToolRequest",
    "ToolResult",
    "ToolSpec",
    "Usage",
    "UsageReport",
    "WaitingEvent",
    "as_csv",
    "describe_call",
    "table_in",
    "table_of",
]  # fmt: skip
