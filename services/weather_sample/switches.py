"""Ways to make the sample services slow, broken or stormy: `PUT /switches`."""

from pydantic import BaseModel, Field

from weather_sample.climate import Fixable


class Trouble(BaseModel, extra="forbid"):
    url: str = ""
    """It applies to requests whose host and path contain this."""
    delay_seconds: float = Field(0, ge=0, le=600)
    status: int | None = Field(None, ge=200, le=599)
    """Fail with this status. With 200, the body is not JSON."""


class Switches(BaseModel, extra="forbid"):
    troubles: list[Trouble] = []
    weather: dict[Fixable, float] = {}
    """Figures to hold still, everywhere and at all hours."""
    now: float | None = None
    """A Unix time to use in place of the clock."""
