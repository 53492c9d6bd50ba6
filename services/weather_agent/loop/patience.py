"""Saving what a model call has paid for, even if the store is away for a while."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from weather_agent.errors import Outage

log = logging.getLogger(__name__)

Result = TypeVar("Result")

PATIENCE_SECONDS = 3_600


async def despite_outages(save: Callable[[], Awaitable[Result]]) -> Result:
    """Retried by the workflow, the turn would call the model again each time, while a disk stays full."""
    started = time.monotonic()
    while True:
        try:
            return await save()
        except Outage as outage:
            if (waited := time.monotonic() - started) > PATIENCE_SECONDS:
                raise
            log.warning("A turn is waiting to be saved: %s", outage)
            await asyncio.sleep(min(0.2 + waited / 4, 30))
