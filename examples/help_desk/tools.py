"""A tools app for a help desk."""

import os

import requests

from durable_agent import Call, ToolResult, run_tools_app, tool

TICKETS = os.environ.get("HELP_DESK_URL", "http://127.0.0.1:8760") + "/tickets"


@tool(reads_only=False)
def open_ticket(call: Call, title: str) -> ToolResult:
    """Opens a ticket at the help desk."""
    response = requests.post(
        TICKETS,
        json={"owner": call.user, "title": title},
        headers={"Idempotency-Key": call.key},
        timeout=30,
    )
    response.raise_for_status()
    ticket = response.json()
    return ToolResult(text=f"Opened ticket {ticket['number']}.", data=ticket)


@tool(reads_only=True)
def list_tickets(call: Call) -> str:
    """The user's tickets at the help desk."""
    response = requests.get(TICKETS, params={"owner": call.user}, timeout=30)
    response.raise_for_status()
    return "\n".join(f"{each['number']}. {each['title']}" for each in response.json()) or "No tickets."


run_tools_app(open_ticket, list_tickets)
