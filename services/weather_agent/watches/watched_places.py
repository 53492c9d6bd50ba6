"""Tells the tools which places a user watches, so that "Whitby" means the Whitby of their watch."""

from typing import Any

from durable_agent import Transcript
from weather_agent.answers.results import WeatherExchange
from weather_agent.watches.store import Watches

# A user may have a thousand watches, which are too many to read for one question.
NEWEST_WATCHES = 20


async def watched_places(watches: Watches, transcript: Transcript) -> dict[str, Any]:
    """The store is read only until the conversation has places of its own, which say more."""
    if any(WeatherExchange.of(each).places for each in transcript.history):
        return {}
    user = transcript.asked.user
    ids = (await watches.ids_of(user))[-NEWEST_WATCHES:]
    records = await watches.records_of(user, ids) if ids else []
    return {"watched_places": list(dict.fromkeys(each.spec.place for watch in records for each in watch))}
