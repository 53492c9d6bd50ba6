"""What a running stack says about itself."""

from pydantic import BaseModel


class Health(BaseModel):
    ready: bool
    waiting_for: str | None
    sample: bool


class StackStatus(BaseModel):
    url: str
    broker: str | None
    processes: dict[str, int]
    is_for_the_occasion: bool = False
    sample_url: str | None = None
    """Where the sample weather and its switches are, on a sample stack."""
