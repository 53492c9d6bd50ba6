"""The arguments that the weather tools share, described once for the model."""

from typing import Annotated

from pydantic import BeforeValidator, Field, StringConstraints

from weather_tools.weather.checks import CHECKS, Check, CheckName, limit
from weather_tools.weather.measures import MEASURES, MeasureName
from weather_tools.weather.picks import PickName
from weather_tools.weather.units import UNITS
from weather_wire.limits import PLACES
from weather_wire.profiles import Units

Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)]
Places = Annotated[
    list[Name],
    Field(max_length=PLACES, description='Names, such as "Paris, Texas", or "lat,lon"'),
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


def choose_check(
    name: CheckName | None,
    measure: MeasureName | None,
    above: float | None,
    below: float | None,
    units: Units,
) -> Check | None:
    if above is None and below is None:
        return CHECKS[name] if name else None
    measure = measure or "temperature"
    unit = UNITS[units][MEASURES[measure].quantity]
    return limit(
        measure, *(None if value is None else round(unit.to_metric(value), 2) for value in (above, below))
    )
