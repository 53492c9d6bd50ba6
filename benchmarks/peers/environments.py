"""Each peer's own virtual environment, made once in the user's cache folder."""

import hashlib
import subprocess
import sys
import venv
from pathlib import Path

from platformdirs import user_cache_path

from weather_settings.settings import PROGRAM

FRONTS = Path(__file__).with_name("fronts")


def python_for(front):
    """To move a pin, run `make lock`'s command on the front's `.in` file."""
    pins = FRONTS / f"{front}.txt"
    version = hashlib.sha256(pins.read_bytes() + sys.version.encode()).hexdigest()[:12]
    folder = user_cache_path(PROGRAM) / "peers" / f"{front}-{version}"
    python, installed = folder / "bin" / "python", folder / "installed"
    if not installed.exists():
        print(f"Installing {pins.name} into {folder}, once.", file=sys.stderr)
        venv.create(folder, clear=True, symlinks=True, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "--no-deps", "-r", pins], check=True)
        installed.touch()
    return python
