"""A Redis server: one already installed, else one from a package manager that is present."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from weather_cli.terminal import remark, working_on

FOLDER = "redis"
INSTALL_SECONDS = 600
HOW_TO_GET_IT = (
    "Pub/sub is off, because there is no Redis: run `sudo apt-get install redis-server` or "
    "`brew install redis`, or set WEATHER_BROKER_URL."
)


def provide_redis(cache: Path) -> Path | None:
    if found := find_redis(cache):
        return found
    for manager, commands in _installers(cache / FOLDER):
        with working_on(f"Installing Redis with {manager}, once."):
            is_installed = all(map(_succeeds, commands))
        if is_installed and (found := find_redis(cache)):
            return found
        remark(f"{manager} could not install Redis.")
    remark(HOW_TO_GET_IT)
    return None


def find_redis(cache: Path) -> Path | None:
    found = shutil.which("redis-server") or shutil.which("valkey-server")
    found = found or shutil.which("redis-server", path=cache / FOLDER / "bin")
    return Path(found) if found else None


def _installers(prefix: Path) -> Iterator[tuple[str, list[list[str]]]]:
    """Those that touch only the cache folder come first. None asks for a password."""
    for conda in filter(shutil.which, ("micromamba", "mamba", "conda")):
        options = ["--yes", "--prefix", str(prefix), "--override-channels", "--channel", "conda-forge"]
        yield conda, [[conda, "create", *options, "redis-server"]]
    if shutil.which("brew"):
        yield "brew", [["brew", "install", "redis"]]
    if shutil.which("apt-get") and os.geteuid() == 0:
        yield "apt-get", [["apt-get", "update"], ["apt-get", "install", "--yes", "redis-server"]]


def _succeeds(command: list[str]) -> bool:
    try:
        subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=INSTALL_SECONDS, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return False
    return True
