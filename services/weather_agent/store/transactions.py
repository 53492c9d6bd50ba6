"""Read, decide, write; and again if somebody else wrote in between."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from typing import TypeVar

from weather_agent.dapr.state import WriteRefused

Result = TypeVar("Result")

ATTEMPTS = 8


async def until_written(attempt: Callable[[], Awaitable[Result]]) -> Result:
    for failures in range(ATTEMPTS - 1):
        try:
            return await attempt()
        except WriteRefused:
            await asyncio.sleep(random.uniform(0, 0.005 * 2**failures))
    return await attempt()
