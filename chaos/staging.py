"""Sets a run up in a folder, plays it, and takes it all down again."""

import asyncio
import os
import sys
import time
from collections.abc import Coroutine, Sequence
from contextlib import AsyncExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any

from aiohttp import ClientSession, ClientTimeout, TCPConnector
from redis.asyncio import Redis

from chaos.approver import Approver
from chaos.clients import GIVE_UP_SECONDS, Clients, until
from chaos.cluster import Cluster, claim
from chaos.frosts import WATCH_SECONDS
from chaos.history import History
from chaos.outside import MILD, Outside
from chaos.postgres import running_postgres
from chaos.rabbitmq import RabbitMq
from chaos.run import Run, Stuck
from chaos.script import Question, Round
from chaos.topics import RabbitMqTopics, RedisTopics, Topics
from durable_agent.errors import SetupError
from durable_agent.local import LOOPBACK, Ports, ProcessSpec, Supervisor
from weather_cli.stack.finding import DataDir

# Several times what a slow machine needs.
SECONDS_A_QUESTION, SECONDS_A_FAULT, SECONDS_A_SLOW_FAULT = 0.25, 15, 180


async def stage(
    folder: Path,
    questions: Sequence[Question],
    rounds: Sequence[Round],
    store: str,
    broker: str,
    watches: int,
) -> History:
    history, data_dir, ports = History(), DataDir(folder), Ports()
    outside_port, sample_port = ports.take(), ports.take()
    environment = _environment(folder, outside_port, sample_port)
    async with AsyncExitStack() as cleanup:
        postgres = None
        if store == "postgres":
            postgres = cleanup.enter_context(running_postgres(ports.take(), folder / "postgres.log"))
        rabbitmq = RabbitMq(folder / "rabbitmq", ports) if broker == "rabbitmq" else None
        cluster = Cluster(folder, environment, ports, postgres.url if postgres else None, rabbitmq)
        cleanup.callback(cluster.close)
        cluster.start()
        _start_sample(DataDir(folder / "sample"), environment | {"APP_PORT": str(sample_port)}, cleanup)

        session = ClientSession(connector=TCPConnector(limit=0), timeout=ClientTimeout(GIVE_UP_SECONDS))
        await cleanup.enter_async_context(session)
        if rabbitmq:
            topics: Topics = RabbitMqTopics(rabbitmq)
        else:
            redis = Redis.from_url(cluster.broker_url, decode_responses=True)
            topics = RedisTopics(await cleanup.enter_async_context(redis))
        tools = {each.id: each.tool for each in questions if each.tool}
        outside = Outside(history, session, environment["WEATHER_UPSTREAM_URL"], tools)
        await cleanup.enter_async_context(outside.serving(outside_port))
        clients = Clients(history, session, topics, cluster)

        async def play() -> None:
            await _wait_until_ready(cluster, session, outside, data_dir)
            limit = len(questions) * SECONDS_A_QUESTION + sum(
                SECONDS_A_SLOW_FAULT if fault.is_slow else SECONDS_A_FAULT
                for each in rounds
                for fault in each.faults
            )
            playing = Run(history, cluster, clients, outside, postgres).play(questions, rounds, watches)
            await _timed(playing, 2 * GIVE_UP_SECONDS + limit, history)

        await _until_one_ends(play(), cluster.poll(), clients.subscribe(), Approver(history, clients).run())
    return history


def _environment(folder: Path, outside_port: int, sample_port: int) -> dict[str, str]:
    """None of the user's own settings gets in, so a run can reach no real model, source or channel."""
    settings = {
        "DATA_DIR": folder,
        "MODEL": "stand-in",
        "MODEL_URL": f"http://{LOOPBACK}:{outside_port}",
        "NOTIFY": f"json://{LOOPBACK}:{outside_port}/notices",
        "UPSTREAM_URL": f"http://{LOOPBACK}:{sample_port}",
        "TOOL_APPS": "weather-tools,greenhouse",
        "CACHE_SECONDS": 0,
        "WATCH_SECONDS": WATCH_SECONDS,
    }
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("WEATHER_", "OTEL_"))
    }
    inherited["OUTSIDE_URL"] = f"http://{LOOPBACK}:{outside_port}"
    return inherited | {f"WEATHER_{name}": str(value) for name, value in settings.items()}


def _start_sample(data_dir: DataDir, environment: dict[str, str], cleanup: AsyncExitStack) -> None:
    """Apart from the cluster, since the weather outlives the stack."""
    descriptor = claim(data_dir)
    cleanup.callback(os.close, descriptor)
    sample = ProcessSpec("sample", [sys.executable, "-m", "weather_sample"], environment)
    supervisor = Supervisor([sample], data_dir, descriptor)
    cleanup.callback(supervisor.stop)
    supervisor.poll()


async def _wait_until_ready(
    cluster: Cluster, session: ClientSession, outside: Outside, data_dir: DataDir
) -> None:
    async def is_ready(url: str) -> bool:
        await outside.hold_temperature(MILD)
        async with session.get(f"{url}/healthz") as response:
            return response.ok

    if not all(await asyncio.gather(*(until(partial(is_ready, url)) for url in cluster.urls))):
        raise SetupError(f"The stack did not start. See {data_dir.logs}.")


async def _timed(playing: Coroutine[Any, Any, None], seconds: float, history: History) -> None:
    started = time.monotonic()
    try:
        await asyncio.wait_for(playing, seconds)
    except* Stuck as stuck:
        history.gave_up += map(str, stuck.exceptions)
    except* TimeoutError:
        history.gave_up.append(f"the run to end, after {seconds:.0f} s")
    history.seconds = time.monotonic() - started


async def _until_one_ends(*jobs: Coroutine[Any, Any, None]) -> None:
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        for task in tasks:
            with suppress(asyncio.CancelledError):
                await task
