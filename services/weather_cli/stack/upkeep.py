"""Keeps the logs and the stack's own broker from growing for ever."""

import os
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path

from redis import Redis, RedisError, exceptions

from weather_cli.stack.home import Home
from weather_cli.terminal import remark
from weather_wire import topics

LOG_BYTES = 10 * 2**20
MESSAGES_KEPT = timedelta(days=7)
ROUND_SECONDS = 60
REWRITE_SECONDS = 86_400
BROKER_SECONDS = 2


def make_rounds(home: Home, own_broker_url: str | None, stopping: threading.Event) -> None:
    rewritten_at = 0.0
    while not stopping.is_set():
        for log in home.logs.glob("*.log"):
            with _tried(f"rotate {log}"):
                rotate(log)
        if own_broker_url:
            with _tried("trim the broker"), _connect(own_broker_url) as redis:
                trim_topics(redis, time.time())
                # Redis does this only when its file has doubled. Until then trimmed text is still in it.
                if time.time() > rewritten_at + REWRITE_SECONDS:
                    redis.bgrewriteaof()
                    rewritten_at = time.time()
        stopping.wait(ROUND_SECONDS)


def rotate(log: Path) -> None:
    """Copied and emptied, not renamed, since its process holds it open. Append mode then starts again."""
    if log.stat().st_size < LOG_BYTES:
        return
    older = log.with_suffix(".log.1")
    older.touch(mode=0o600)
    shutil.copyfile(log, older)
    os.truncate(log, 0)


def trim_topics(redis: Redis, now: float) -> None:
    """Dapr's own settings for this would drop unread questions too."""
    if redis.exists(topics.QUESTIONS) and (needed := list(_oldest_needed(redis, topics.QUESTIONS))):
        redis.xtrim(topics.QUESTIONS, minid="{}-{}".format(*min(needed)), approximate=False)
    oldest = int((now - MESSAGES_KEPT.total_seconds()) * 1000)
    for topic in (topics.ANSWERS, topics.NOTICES, topics.REJECTED):
        redis.xtrim(topic, minid=oldest, approximate=False)


def _oldest_needed(redis: Redis, topic: str) -> Iterator[tuple[int, int]]:
    # In this order, a message that is handed out meanwhile counts as unread or as pending, never as neither.
    for group in redis.xinfo_groups(topic):
        milliseconds, sequence = _position(group["last-delivered-id"])
        yield milliseconds, sequence + 1
        if pending := redis.xpending(topic, group["name"])["min"]:
            yield _position(pending)


def _position(message_id: bytes) -> tuple[int, int]:
    milliseconds, sequence = message_id.split(b"-")
    return int(milliseconds), int(sequence)


def _connect(url: str) -> Redis:
    return Redis.from_url(url, socket_timeout=BROKER_SECONDS, socket_connect_timeout=BROKER_SECONDS)


@contextmanager
def _tried(chore: str) -> Iterator[None]:
    """The next round tries again. A broker that is away is the supervisor's to report."""
    try:
        with suppress(exceptions.ConnectionError, exceptions.TimeoutError):
            yield
    except (OSError, RedisError) as error:
        remark(f"Could not {chore}: {error}")
