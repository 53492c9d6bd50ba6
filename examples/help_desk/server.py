"""A tiny help desk, standing in for your own HTTP API. It knows nothing of Dapr or of the agent."""

import os
from typing import Annotated
from urllib.parse import urlsplit

import uvicorn
from fastapi import FastAPI, Header
from pydantic import BaseModel

URL = os.environ.get("HELP_DESK_URL", "http://127.0.0.1:8760")


class NewTicket(BaseModel):
    owner: str
    title: str


class Ticket(NewTicket):
    number: int


app = FastAPI(openapi_url=None)
tickets_by_key: dict[str, Ticket] = {}


@app.post("/tickets")
async def create_ticket(new: NewTicket, idempotency_key: Annotated[str, Header()]) -> Ticket:
    """A key that was seen before gets its first ticket back."""
    ticket = Ticket(number=len(tickets_by_key) + 1, owner=new.owner, title=new.title)
    return tickets_by_key.setdefault(idempotency_key, ticket)


@app.get("/tickets")
async def list_tickets(owner: str) -> list[Ticket]:
    return [each for each in tickets_by_key.values() if each.owner == owner]


uvicorn.run(app, host="127.0.0.1", port=urlsplit(URL).port, log_level="warning")
