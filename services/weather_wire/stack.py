"""What a running stack says about itself."""

from pydantic import BaseModel

from durable_agent import wire


class Health(wire.Health):
    sample: bool


class StackStatus(BaseModel):
    url: str
    broker: str | None
    processes: dict[str, int]
    is_for_the_occasion: bool = False
    sample_url: str | None = None
    """Where the sample weather and its switches are, on a sample stack."""
