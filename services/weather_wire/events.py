"""The events that the Python client yields while a question is answered."""

from durable_agent.wire import DoingEvent, StepEvent, TextEvent

__all__ = ["DoingEvent", "StepEvent", "TextEvent"]
