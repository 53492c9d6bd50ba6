"""All that is known of a question in the middle of a turn."""

from dataclasses import dataclass, field
from typing import Any, Protocol

from weather_agent.store.records import Asked, ExchangeRecord, ToolCall, ToolRun, Turn
from weather_wire.profiles import Profile
from weather_wire.tools import ToolSpec


@dataclass(frozen=True)
class Plan:
    """What rules alone make of a question."""

    calls: list[ToolCall] = field(default_factory=list)
    reply: str = ""
    """What to say, when there are no calls and no model."""
    asks_user: bool = False
    reading: dict[str, Any] | None = None
    language: str = "en"
    wishes: tuple[str, ...] = ()
    """Tools that the words surely ask for, though their arguments could not be read."""
    is_an_order: bool = False
    """Carried out as it was read, with no model, which might promise to do it and then not."""


class Reader(Protocol):
    def read(self, asked: Asked, history: list[ExchangeRecord], profile: Profile) -> Plan: ...

    def check_limits(self, text: str) -> None:
        """Raises OverLimit for a question that asks too much at once."""


class Checker(Protocol):
    def objection(self, text: str, transcript: "Transcript") -> str | None:
        """Why a model's text may not be shown, if it may not."""


@dataclass
class Transcript:
    asked: Asked
    history: list[ExchangeRecord] = field(default_factory=list)
    profile: Profile = field(default_factory=Profile)
    plan: Plan = field(default_factory=Plan)
    tools: list[ToolSpec] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)
    """The turns so far. The one being taken has its runs, and an empty decision until the model makes it."""

    @property
    def runs(self) -> list[ToolRun]:
        return [run for turn in self.turns for run in turn.runs]

    @property
    def verdict(self) -> bool | None:
        """What all the tests agree on. A model that fetches for itself has set the reader's aside."""
        chosen = [run for turn in self.turns[1:] for run in turn.runs if run.result.places]
        verdicts = {run.result.verdict for run in chosen or self.runs} - {None}
        return verdicts.pop() if len(verdicts) == 1 else None

    @property
    def tools_for_models(self) -> list[ToolSpec]:
        return [tool for tool in self.tools if tool.is_for_models]

    @property
    def calls_due(self) -> list[ToolCall]:
        """What the last turn decided on. Before the first, whatever the reader can safely fetch ahead."""
        if self.turns:
            return self.turns[-1].decision.calls
        safe = {tool.name for tool in self.tools if tool.reads_only}
        return [call for call in self.plan.calls if call.name in safe]
