"""A help desk agent that survives crashes, and opens each ticket once."""

import os
import re

import requests

from durable_agent import Agent, Call, Transcript, tool

TICKETS = os.environ.get("HELP_DESK_URL", "http://127.0.0.1:8760") + "/tickets"


@tool(reads_only=False)
def open_ticket(call: Call, title: str) -> str:
    """Opens a ticket at the help desk."""
    # After a crash this call is made again with the same key, which the help desk then recognises.
    once = {"Idempotency-Key": call.key}
    response = requests.post(TICKETS, json={"owner": call.user, "title": title}, headers=once, timeout=30)
    response.raise_for_status()
    return f"Opened ticket {response.json()['number']}."


@tool(reads_only=True)
def list_tickets(call: Call) -> str:
    """The user's tickets at the help desk."""
    response = requests.get(TICKETS, params={"owner": call.user}, timeout=30)
    response.raise_for_status()
    return "\n".join(f"Ticket {each['number']}: {each['title']}" for each in response.json()) or "No tickets."


def no_invented_tickets(reply: str, transcript: Transcript) -> str | None:
    numbers = re.compile(r"ticket #?(\d+)", re.IGNORECASE).findall
    known = {number for run in transcript.runs for number in numbers(run.result.text)}
    invented = set(numbers(reply)) - known
    return f"No tool returned ticket {min(invented)}. Look it up, or leave it out." if invented else None


agent = Agent(
    "help-desk",
    instructions="You are an office's help desk. Open a ticket for each new problem, and give its number.",
    tools=[open_ticket, list_tickets],
    guardrail=no_invented_tickets,
)

if __name__ == "__main__":
    agent.run()
