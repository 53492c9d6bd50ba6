"""What every weather tool does around its own work: find the places, and put the result together."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from weather_common.languages import language
from weather_common.toolbox import AskUser, ToolError, Unavailable
from weather_common.when import AmbiguousDate, parse_when
from weather_tools.fetching.errors import SourceError
from weather_tools.fetching.upstream import Fetched
from weather_tools.weather.units import customary_units
from weather_tools.wording.voice import Voice
from weather_tools.world import World
from weather_wire.profiles import Units
from weather_wire.questions import Period, Place
from weather_wire.tools import Call, ToolResult

Value = TypeVar("Value")


@dataclass
class Report:
    """One place's part of a result."""

    place: Place
    text: str
    periods: list[Period]
    data: dict[str, Any] = field(default_factory=dict)
    verdict: bool | None = None


class Inquiry:
    """One tool call. A place that fails is mentioned, and does not keep the others from being answered."""

    def __init__(self, world: World, call: Call, names: Sequence[str], units: Units | None) -> None:
        self.world = world
        self.call = call
        self.language = language()
        self._problems: list[ToolError] = []
        self._used: list[Fetched[Any]] = []
        self.places = list({(each.latitude, each.longitude): each for each in self._find(names)}.values())
        if not self.places:
            raise self._worst_problem()
        self.units = units or customary_units(self.places[0].country_code)

    def voice(self, place: Place) -> Voice:
        return Voice(self.language, self.units, self.call.asked_at.astimezone(ZoneInfo(place.timezone)))

    def periods(self, place: Place, words: str, looking_back: bool = False) -> list[Period]:
        if not (when := parse_when(words)):
            raise AskUser(self.language.say("time.unreadable", words=words))
        try:
            return when(self.voice(place).now, looking_back)
        except AmbiguousDate as error:
            raise AskUser(str(error)) from None
        except (ValueError, OverflowError):
            raise AskUser(self.language.say("time.no_such_date", words=words)) from None

    def use(self, fetched: Fetched[Value]) -> Value:
        """Takes a reply's content, and credits its source in the result."""
        self._used.append(fetched)
        return fetched.value

    def failed(self, place: Place, error: SourceError) -> None:
        reason = self.language.say(f"source.{error.fault}", name=error.service.name)
        self._problems.append(
            Unavailable(self.language.say("source.failed", place=place.label, reason=reason))
        )

    def result(self, reports: Sequence[Report], *, lead: str = "", wants_verdict: bool = False) -> ToolResult:
        if not reports:
            raise self._worst_problem()
        lines = [report.text for report in reports]
        verdicts = {report.verdict for report in reports}
        is_unanimous = len(verdicts) == 1 and not self._problems
        if wants_verdict:
            prefixed = [f"{self._yes_or_no(report.verdict)} {report.text}" for report in reports]
            lines = [prefixed[0], *lines[1:]] if is_unanimous else prefixed
        notes = [str(problem) for problem in self._problems]
        notes += [self.language.say("sample")] if any(each.is_sample for each in self._used) else []
        return ToolResult(
            text="\n".join(filter(None, [lead, *lines, *notes])),
            notes=notes,
            data={
                "units": self.units,
                "places": [{"place": each.place.label, **each.data} for each in reports],
            },
            verdict=verdicts.pop() if is_unanimous else None,
            places=[report.place for report in reports],
            periods=list(dict.fromkeys(period for report in reports for period in report.periods)),
            sources=list({each.source.name: each.source for each in self._used}.values()),
        )

    def _yes_or_no(self, verdict: bool | None) -> str:
        return self.language.say({True: "yes", False: "no", None: "cannot_tell"}[verdict])

    def _find(self, names: Sequence[str]) -> Iterator[Place]:
        def find(name: str) -> Place | ToolError:
            try:
                return self.world.places.find(name, self.call.surroundings, self.language)
            except ToolError as problem:
                return problem

        if len(names) > 1:
            with ThreadPoolExecutor(len(names)) as threads:
                found = list(threads.map(find, names))
        else:
            found = list(map(find, names))
        self._problems += [each for each in found if isinstance(each, ToolError)]
        return (each for each in found if isinstance(each, Place))

    def _worst_problem(self) -> ToolError:
        if len(self._problems) == 1:
            return self._problems[0]
        message = "\n".join(map(str, self._problems)) or self.language.say("place.missing")
        is_outage = any(isinstance(problem, Unavailable) for problem in self._problems)
        return Unavailable(message) if is_outage else AskUser(message)
