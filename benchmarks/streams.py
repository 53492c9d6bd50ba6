"""The event stream: how soon the first step comes, and what open streams cost other questions."""

import asyncio
import statistics
import time

import aiohttp

from benchmarks.http import WORKLOADS, measure
from benchmarks.instant_model import HOLD

QUESTIONS = WORKLOADS["common, 1 model call"]
STREAMS = 200


async def open_until(session, text, wanted):
    """As the page does it: post the question, then follow it."""
    async with session.post("/v1/questions?wait=false", json={"text": text}) as response:
        question = (await response.json())["id"]
    stream = await session.get(f"/v1/questions/{question}/events")
    async for line in stream.content:
        if wanted in line:
            return question, stream
    raise SystemExit(f"The stream ended without {wanted}.")


async def first_step(session, text):
    started = time.perf_counter()
    _, stream = await open_until(session, text, b"event: step")
    waited = (time.perf_counter() - started) * 1000
    await stream.read()
    return waited


async def figures(url):
    async with aiohttp.ClientSession(url, connector=aiohttp.TCPConnector(limit=0)) as session:
        first = statistics.median([await first_step(session, text) for text in QUESTIONS])
        alone, beside = [], []
        for _ in range(3):
            alone.append((await measure(url, QUESTIONS, 1, 4))[0])
            held = [await open_until(session, HOLD, b'"model"') for _ in range(STREAMS)]
            beside.append((await measure(url, QUESTIONS, 1, 4))[0])
            for question, stream in held:
                (await session.post(f"/v1/questions/{question}/cancel")).release()
                await stream.read()
    return first, statistics.median(alone), statistics.median(beside)


def run(stack):
    for text in QUESTIONS:
        stack.ask(text)
    first, alone, beside = asyncio.run(figures(stack.url))
    print("\nThe event stream.\n\n| Work | Median, ms |\n|---|---|")
    print(f"| From posting a question to its first step | {first:.1f} |")
    print(f"| A question, without and with {STREAMS} open streams | {alone:.1f} and {beside:.1f} |")
