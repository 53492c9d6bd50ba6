"""The arguments that the weather tools share, described once for the model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, StringConstraints

from weather_common.units import UNITS
from weather_tools.weather.checks import CHECKS, Check, CheckName, limit
from weather_tools.weather.measures import MEASURES
from weather_tools.weather.picks import PICKS, PickName
from weather_tools.weather.readings import Outlook
from weather_wire.limits import PLACES
from weather_wire.profiles import Units
from weather_wire.watches import MeasureName

Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)]
Places = Annotated[
    Sequence[Name],
    Field(
        max_length=PLACES, description='Such as "Paris, Texas", "lat,lon" or "work". None: the usual place'
    ),
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
]
WhenWords = Annotated[
    str, Field(description='English words or ISO dates: "tomorrow morning", "this weekend", "next 5 days"')
]
Asks = Annotated[CheckName | None, Field(description="For a yes-or-no verdict")]
Shows = Annotated[MeasureName | None, Field(description="A figure to include")]
Limit = Annotated[
    float | None, Field(allow_inf_nan=False, description="A yes-or-no limit on `measure`, in `units`")
]
Picks = Annotated[PickName | None, Field(description="Compares the places, or one place's days")]
InUnits = Annotated[Units | None, Field(description="Only if the user names them")]


@dataclass(frozen=True)
class Topic:
    """What is asked about the weather, beyond where and when."""

    check: Check | None
    measure: MeasureName | None
    pick: PickName | None

    @classmethod
    def of(
        cls,
        units: Units,
        check: CheckName | None,
        measure: MeasureName | None,
        above: float | None,
        below: float | None,
        pick: PickName | None = None,
    ) -> Self:
        test = CHECKS[check] if check else None
        if above is not None or below is not None:
            measure = measure or "temperature"
            test = limit(measure, in_metric(above, measure, units), in_metric(below, measure, units))
        return cls(test, measure or (test.measure if test else PICKS[pick].measure if pick else None), pick)

    @property
    def fields(self) -> tuple[str, ...]:
        """Those of a reading that must be known, besides the usual ones."""
        return MEASURES[self.measure].reading_fields if self.measure else ()

    def verdict(self, outlooks: Sequence[Outlook], days_unknown: int = 0) -> bool | None:
        return self.check.verdict(outlooks, days_unknown) if self.check else None


def in_metric(value: float | None, measure: MeasureName, units: Units) -> float | None:
    return None if value is None else round(UNITS[units][MEASURES[measure].quantity].to_metric(value), 2)
