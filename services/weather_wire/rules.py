"""What a watch looks for and when it tells its owner: a query with a schedule.

docs/watches.md is its reference. A model is sent every `description` here, so those are kept short.
"""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, model_validator

from durable_agent.wire import Metadata
from weather_wire.limits import PLACES
from weather_wire.profiles import HourRange, Name, UnitChoice, Units
from weather_wire.query import CheckName, Condition, MeasureName, Query, Stop, UnitName, Weekday

RuleKind = Literal["weather", "window", "alerts", "briefing"]
Severity = Literal["minor", "moderate", "severe", "extreme"]
Figure = Annotated[float | None, Field(allow_inf_nan=False, ge=-1e6, le=1e6)]
_NOT_FOR_MODELS = Field(json_schema_extra={"x-not-for-models": True})

_LIMIT = ("measure", "above", "below", "unit")
# "Change the frost watch to 4 degrees" turns a named check into a limit on this measure and side.
_LIMIT_OF_CHECK = {
    **dict.fromkeys(("frost", "freezing", "cold"), ("temperature", "below")),
    **dict.fromkeys(("hot", "warm"), ("temperature", "above")),
    **{"windy": ("wind", "above"), "rain": ("rain", "above"), "snow": ("snow", "above")},
}
_SHORTHAND = ("check", *_LIMIT)
_OF_ANY_KIND = ("kind", "place", "places", "units", "metadata")
_OF_A_QUERY = (
    *_SHORTHAND, "conditions", "any_condition", "hours", "weekdays", "times", "daylight",
    "elevation_m", "wind_height_m", "at", "days", "when",
)  # fmt: skip
_FIELDS_OF_KIND = {
    "weather": (*_OF_A_QUERY, "ahead_hours", "action"),
    "window": (*_OF_A_QUERY, "ahead_hours", "action"),
    "alerts": ("severity", "hazard", "when", "action"),
    "briefing": (*_OF_A_QUERY, "measures"),
}


class WatchAction(BaseModel, extra="forbid"):
    tool: str = Field(max_length=128)
    arguments: Metadata = {}


class Rule(BaseModel, extra="forbid"):
    kind: RuleKind = Field("weather", description="window: must also be dry")
    place: Name | None = Field(None, description='Or a saved group, such as "my sites"')
    places: list[Name] | None = Field(None, max_length=PLACES)
    conditions: list[Condition] | None = Field(None, max_length=10, description="All must hold")
    any_condition: bool | None = None
    hours: int | None = Field(None, ge=1, le=384, description="For this many in a row")
    weekdays: list[Weekday] | None = Field(None, max_length=7, description="Only the weather on these")
    times: list[HourRange] | None = Field(None, max_length=12, description='Only in these: "08:00-09:00"')
    daylight: bool | None = None
    elevation_m: Annotated[float | None, Field(ge=-500, le=9_000)] = None
    wind_height_m: Annotated[float | None, Field(gt=0, le=300)] = None
    when: Name | None = Field(None, description="The period that it ends with")
    ahead_hours: int | None = Field(None, ge=1, le=384, description="How far to look, if no `when`")
    at: str | None = Field(None, pattern=r"^([01]?\d|2[0-3]):[0-5]\d$", description="The time to tell")
    days: list[Weekday] | None = Field(None, min_length=1, max_length=7, description="The days to tell")
    severity: Severity | None = None
    hazard: Annotated[Name, Field(max_length=40)] | None = None
    units: UnitChoice | Units | None = None
    metadata: Metadata | None = None
    action: WatchAction | None = Field(None, description="A tool to run for each event")

    # These are left out of a model's schema, to keep it small. The last five make one condition.
    measures: Annotated[list[MeasureName] | None, _NOT_FOR_MODELS] = Field(None, max_length=30)
    check: Annotated[CheckName | None, _NOT_FOR_MODELS] = None
    measure: Annotated[MeasureName | None, _NOT_FOR_MODELS] = None
    above: Annotated[Figure, _NOT_FOR_MODELS] = None
    below: Annotated[Figure, _NOT_FOR_MODELS] = None
    unit: Annotated[UnitName | None, _NOT_FOR_MODELS] = None

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        given = {name for name, value in self if value is not None and value is not False and value != []}
        if stray := given - {*_OF_ANY_KIND, *_FIELDS_OF_KIND[self.kind]}:
            raise ValueError(f"a rule of the kind {self.kind} takes no {', '.join(sorted(stray))}")
        if self.check and self.has_limit:
            raise ValueError("give either `check`, or `above` or `below`")
        if (self.measure or self.unit) and not self.has_limit:
            raise ValueError("`measure` needs `above` or `below`")
        if self.above is not None and self.below is not None and self.above >= self.below:
            raise ValueError("with both limits, `above` must be the lower")
        if self.kind == "weather" and not (self.conditions or self.check or self.has_limit):
            raise ValueError("give `conditions`, or `check`, or `above` or `below`")
        if self.kind == "briefing" and not self.at:
            raise ValueError("a briefing needs `at`")
        if self.days and self.weekdays and not self.at:
            raise ValueError("`days` needs `at`")
        return self

    @property
    def has_limit(self) -> bool:
        return self.above is not None or self.below is not None

    @property
    def place_names(self) -> list[str]:
        """Empty for the usual place."""
        return [*filter(None, [self.place]), *(self.places or ())]

    @property
    def days_to_tell(self) -> list[Weekday]:
        """The weekdays on which the user is told. Empty means every day."""
        return self.days or (self.weekdays if self.kind == "briefing" else None) or []

    @property
    def all_conditions(self) -> tuple[Condition, ...]:
        """The conditions, including those that the shorthand fields imply. A window implies dry weather."""
        return (*[Condition(check="dry")] * (self.kind == "window"), *self._stated_conditions())

    def query(self) -> Query:
        """What is asked at each check, about one place and with no period yet."""
        weekdays = None if self.kind == "briefing" else self.weekdays or (None if self.at else self.days)
        return Query(
            stops=(Stop(elevation_m=self.elevation_m),),
            conditions=self.all_conditions,
            any_condition=bool(self.any_condition),
            hours=self.hours or (1 if self.kind == "window" else None),
            weekdays=tuple(weekdays or ()),
            times=tuple(self.times or ()),
            daylight=bool(self.daylight),
            measures=tuple(self.measures or ()),
            wind_height_m=self.wind_height_m,
        )

    def changed(self, changes: Mapping[str, Any]) -> "Rule":
        """A copy with these fields replaced, and null ones removed. Raises ValueError if it is invalid.

        `above`, `below` or `limit`, with `measure` and `unit` if necessary, change one limit among several.
        """
        fields = self.model_dump(exclude_defaults=True)
        limit = {name: changes[name] for name in (*_LIMIT, "limit") if name in changes}
        others = {name: value for name, value in changes.items() if name not in limit}
        if "weekdays" in others and self.at and (self.kind == "briefing" or not self.weekdays):
            # For such a rule, "weekdays" means the days on which to tell the user.
            others["days"], others["weekdays"] = others["weekdays"], None
        replaced: list[str] = ["place", "places"] if others.keys() & {"place", "places"} else []
        if others.keys() & {"conditions", "check"}:
            replaced, others = [*replaced, "conditions", "any_condition", *_SHORTHAND], others | limit
        elif limit:
            replaced += _SHORTHAND
            others["conditions"] = _with_limit(self._stated_conditions(), limit)
        kept = {name: value for name, value in fields.items() if name not in replaced}
        return Rule.model_validate({k: v for k, v in (kept | others).items() if v is not None})

    def _stated_conditions(self) -> tuple[Condition, ...]:
        listed = tuple(self.conditions or ())
        if self.has_limit:
            # In the shorthand, a limit on rain counts all precipitation, as stored watches expect.
            measure = "precipitation" if self.measure == "rain" else self.measure or "temperature"
            limit = Condition(measure=measure, above=self.above, below=self.below, unit=self.unit)
            return (limit, *listed)
        return (Condition(check=self.check), *listed) if self.check else listed


def _with_limit(conditions: tuple[Condition, ...], change: dict[str, Any]) -> list[Any]:
    """Changes one condition's limit. `limit` is a new value for whichever side it already has."""
    limits = [each for each in conditions if each.measure]
    meant = [each for each in limits if each.measure == change.get("measure")]
    if not meant and (len(conditions) == 1 or "measure" not in change):
        meant = limits or list(conditions)
    if len(meant) != 1:
        raise ValueError("say which limit to change, with `measure`")
    (old,) = meant
    if old.check in _LIMIT_OF_CHECK and not old.negated:
        measure, side = _LIMIT_OF_CHECK[old.check]
        fields: dict[str, Any] = {"measure": measure, side: 0}
    else:
        fields = {} if old.check or old.directions else old.model_dump(exclude_defaults=True)
    if change.get("measure", old.measure) != old.measure:
        fields.pop("unit", None)
    sides = [side for side in ("above", "below") if side in fields]
    if "limit" in change:
        if len(sides) != 1:
            raise ValueError("say whether the limit is `above` or `below`")
        change[sides[0]] = change.pop("limit")
    elif stated := change.keys() & {"above", "below"}:
        if len(sides) == 1:
            del fields[sides[0]]
        # "Above 9" is not "at or above 9". A range shares the flag, so it keeps it while one end remains.
        if len(sides) == 1 or len(stated) == 2:
            fields.pop("inclusive", None)
    return [fields | change if each is old else each for each in conditions]
