"""What a question asks for, before it is turned into tool calls."""

from pydantic import BaseModel


class Reading(BaseModel):
    """Stored with each exchange, so that a follow-up can take over what it leaves unsaid."""

    places: list[str] = []
    when: str | None = None
    check: str | None = None
    measure: str | None = None
    above: float | None = None
    below: float | None = None
    pick: str | None = None
    units: str | None = None

    @property
    def has_topic(self) -> bool:
        return any(each is not None for each in (self.check, self.measure, self.above, self.below, self.pick))
