"""The stack's own Redis."""

import re
import secrets
from pathlib import Path

from weather_cli.stack.damage import repair_broker
from weather_cli.stack.home import Home
from weather_cli.stack.ports import LOOPBACK, Ports
from weather_cli.stack.supervisor import Part


def own_broker(program: Path, home: Home, ports: Ports) -> tuple[Part, str]:
    """The part to run, and its URL. That stays the same from one start to the next, for publishers' sake."""
    folder = home.folder / "broker"
    folder.mkdir(exist_ok=True, mode=0o700)
    file = folder / "redis.conf"
    before = dict(re.findall(r"^(\w+) (\w+)$", file.read_text(), re.MULTILINE)) if file.exists() else {}
    port = ports.take(preferred=int(before.get("port", 0)))
    password = before.get("requirepass") or secrets.token_hex(16)
    settings = {
        "bind": LOOPBACK,
        "port": port,
        "requirepass": password,
        "dir": folder.name,
        # A publisher is told that its message is in only once it is on disk.
        "appendonly": "yes",
        "appendfsync": "always",
        "save": '""',
        # The file is written anew, without what was trimmed, whenever it has doubled and is past this size.
        "auto-aof-rewrite-min-size": "16mb",
        # Plain commands, since a backup may be restored beside an older Redis, which refuses a newer dump.
        "aof-use-rdb-preamble": "no",
    }
    file.write_text("".join(f"{name} {value}\n" for name, value in settings.items()))
    part = Part("broker", [program, file], {}, stop_order=2, repair=repair_broker)
    # The user is named because `redis-cli -u` takes a missing one for a wrong one.
    return part, f"redis://default:{password}@{LOOPBACK}:{port}"
