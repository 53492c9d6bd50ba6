"""How a source can fail."""

from typing import Literal, NamedTuple


class Service(NamedTuple):
    """An outside service, as it is credited in answers."""

    name: str
    url: str
    at_once: int = 20
    """How many requests it takes from one caller at a time."""


Fault = Literal["down", "refused", "limited", "garbled", "empty"]


class SourceError(Exception):
    def __init__(self, service: Service, fault: Fault, status: int | None = None) -> None:
        super().__init__(f"{service.name}: {fault} {status or ''}".strip())
        self.service = service
        self.fault = fault
        self.status = status
