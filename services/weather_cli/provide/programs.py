"""Everything that a stack needs besides Python."""

from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from platformdirs import user_cache_path

from weather_cli.provide.dapr import provide_dapr
from weather_cli.provide.redis import provide_redis
from weather_cli.terminal import remark, working_on
from weather_gazetteer import ensure_index, has_index, index_path
from weather_settings.settings import PROGRAM


class Programs(NamedTuple):
    daprd: Path
    placement: Path
    scheduler: Path
    redis: Path | None


def provide_programs(wants_redis: bool) -> Programs:
    cache = user_cache_path(PROGRAM, ensure_exists=True)
    lock = FileLock(cache / "providing.lock")
    try:
        lock.acquire(timeout=2)
    except TimeoutError:
        remark("Waiting for another `weather` command to finish setting up.")
        lock.acquire()
    try:
        daprd, placement, scheduler = provide_dapr(cache)
        if not has_index():
            why = "again, because the index is damaged" if index_path().exists() else "once"
            with working_on(f"Indexing place names, {why}."):
                ensure_index()
        return Programs(daprd, placement, scheduler, provide_redis(cache) if wants_redis else None)
    finally:
        lock.release()
