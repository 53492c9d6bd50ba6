"""Time and throughput through `POST /v1/questions`, with a model that takes no time."""

import asyncio
import itertools
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager

import aiohttp

from tests.support.stack import weather_up
from tests.support.waiting import eventually
from weather_cli.stack.ports import Ports, is_open

PLACES = [
    "Paris",
    "Lyon",
    "Oslo",
    "Tokyo",
    "Chicago",
    "Nairobi",
    "Lima",
    "Sydney",
    "Leeds",
    "Duluth, Minnesota",
]
FORMS = [
    "What's the weather like in {}?",
    "Will it rain in {} tomorrow?",
    "Give me the forecast for {} for 5 days",
    "Do I need a coat in {} tonight?",
    "How windy is it in {} this weekend?",
]
WORKLOADS = {
    "common, 1 model call": [form.format(place) for place in PLACES for form in FORMS],
    "other, 2 model calls": ["Tell me something to cheer me up"],
}
SECONDS = 5
REPEATS = 3


async def measure(url, texts, clients, seconds):
    """Each client asks its next question as soon as it has the last one's answer."""
    waits, questions = [], itertools.cycle(texts)
    started = time.perf_counter()

    async def client(session):
        while (asked := time.perf_counter()) < started + seconds:
            async with session.post("/v1/questions", json={"text": next(questions)}) as response:
                answer = await response.json()
            if (answer.get("status"), answer.get("kind")) != ("answered", "weather"):
                raise SystemExit(f"Not a weather answer: {answer}")
            waits.append((time.perf_counter() - asked) * 1000)

    async with aiohttp.ClientSession(url) as session:
        await asyncio.gather(*(client(session) for _ in range(clients)))
    throughput = len(waits) / (time.perf_counter() - started)
    return statistics.median(waits), statistics.quantiles(waits, n=100)[-1], throughput


@contextmanager
def instant_model():
    port = Ports().take()
    with subprocess.Popen([sys.executable, "-m", "benchmarks.instant_model", str(port)]) as process:
        try:
            eventually(lambda: is_open(port))
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def spread(values):
    return f"{statistics.median(values):.1f} ({min(values):.1f} to {max(values):.1f})"


def run(folder):
    print(f"HTTP, instant model, warm sample weather. Median (range) of {REPEATS} runs of {SECONDS} s.\n")
    print(
        "| Questions | Clients | Median wait, ms | Slowest 1%, ms | Answers a second |\n|---|---|---|---|---|"
    )
    with instant_model() as model_url, weather_up(folder, model="instant", model_url=model_url) as stack:
        for name, texts in WORKLOADS.items():
            for text in texts:
                stack.ask(text)
            for clients in (1, 32):
                runs = [asyncio.run(measure(stack.url, texts, clients, SECONDS)) for _ in range(REPEATS)]
                print(
                    f"| {name} | {clients} | {' | '.join(map(spread, zip(*runs, strict=True)))} |", flush=True
                )
