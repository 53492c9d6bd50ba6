"""A user's preferences."""

from typing import Literal

Units = Literal["metric", "imperial"]
