"""The figures of an answer's steps that can be drawn."""

from contextlib import suppress
from typing import Annotated

from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from weather_units import FAHRENHEIT, INCHES
from weather_wire.questions import Answer

Figure = Annotated[float, Field(ge=-1e4, le=1e4)] | None


class Outlook(BaseModel):
    start: AwareDatetime
    end: AwareDatetime
    condition: str | None = None
    low_c: Figure = None
    high_c: Figure = None
    precipitation_mm: Figure = None


class Hours(BaseModel):
    start: AwareDatetime
    temperature_c: list[Figure]
    precipitation_mm: list[Figure]


class Forecast(BaseModel):
    place: str
    periods: list[Outlook] = []
    hourly: Hours | None = None
    is_imperial: bool = False

    def degrees(self, celsius: float) -> str:
        return f"{round(FAHRENHEIT.from_metric(celsius) if self.is_imperial else celsius)}°"

    def depth(self, millimetres: float) -> str:
        if self.is_imperial:
            return f"{max(INCHES.from_metric(millimetres), 0.01):.2f} in"
        return f"{millimetres:.0f} mm" if millimetres >= 10 else f"{millimetres:.1f} mm"


class _Data(BaseModel):
    units: str
    places: list[Forecast]


def forecasts_of(answer: Answer) -> list[Forecast]:
    """Those that the answer is about, each once. Other tools have other shapes, which are passed over."""
    labels, found = {place.label for place in answer.places}, {}
    for step in answer.steps:
        with suppress(ValidationError):
            data = _Data.model_validate(step.data)
            for each in data.places:
                each.is_imperial = data.units == "imperial"
                if each.periods and each.place in labels:
                    found[each.place, each.periods[0].start, each.periods[-1].end] = each
    return list(found.values())
