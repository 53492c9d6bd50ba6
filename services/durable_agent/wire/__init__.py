"""The types that cross a process boundary. They need nothing but pydantic."""

from durable_agent.wire.conversations import Conversation, ConversationList, ConversationSummary, Exchange
from durable_agent.wire.events import DoingEvent, StepEvent, Task, TextEvent
from durable_agent.wire.interface import PUBSUB, Health, Interface
from durable_agent.wire.limits import BODY_BYTES, PAGE_ITEMS, QUESTION_CHARACTERS
from durable_agent.wire.questions import (
    LOCAL_USER,
    Answer,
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
    UNAVAILABLE,
    Call,
    Catalogue,
    Profile,
    ToolRequest,
    ToolResult,
    ToolSpec,
)

__all__ = [
    "BAD_ARGUMENTS", "BODY_BYTES", "LOCAL_USER", "PAGE_ITEMS", "PUBSUB", "QUESTION_CHARACTERS", "UNAVAILABLE",
    "Answer", "Call", "Catalogue", "Cell", "Column", "Conversation", "ConversationList",
    "ConversationSummary", "DoingEvent", "Exchange", "Failure", "Health", "Interface", "Profile", "Question",
    "Rejection", "Source", "Step", "StepEvent", "Table", "Task", "TextEvent", "ToolRequest", "ToolResult",
    "ToolSpec", "Usage", "as_csv", "table_in", "table_of",
]  # fmt: skip
