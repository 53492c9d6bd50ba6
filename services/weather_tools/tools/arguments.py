"""The arguments that the weather tools share, described once for the model."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StringConstraints

from weather_wire.limits import PLACES
from weather_wire.profiles import Units
from weather_wire.query import CheckName, MeasureName

PickName = Literal["warmest", "coldest", "driest", "wettest", "windiest", "calmest", "sunniest"]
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
Bound = Annotated[float | None, Field(allow_inf_nan=False, description="In `units`")]
