"""The index file: where it is, and making sure that it exists."""

import subprocess
import sys
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from weather_common.settings import PROGRAM

# Raise it whenever folding or building changes, so that an older index is not used.
VERSION = 3


def index_path() -> Path:
    return user_cache_path(PROGRAM) / f"places-{VERSION}.db"


def ensure_index() -> Path:
    path = index_path()
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                # Building takes several hundred MB, which a process of its own gives back.
                subprocess.run([sys.executable, "-m", "weather_gazetteer.build", path], check=True)
    return path
