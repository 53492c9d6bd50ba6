"""The table in a result's `data`, which can be drawn or exported as it is."""

from typing import Literal

from pydantic import BaseModel

Cell = str | float | int | None
"""None is a figure that is not known."""


class Column(BaseModel, frozen=True):
    key: str
    """The same in every language, such as `gusts` or `temperature_low`."""
    label: str
    kind: Literal["text", "time", "number"] = "number"
    """A time is an ISO 8601 month, date, or date and time on the place's own clock."""
    unit: str = ""


class Table(BaseModel):
    columns: list[Column]
    rows: list[list[Cell]]
    """The figures are already in their column's unit, and rounded as in the result's text."""
