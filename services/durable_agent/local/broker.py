"""The stack's own Redis."""

import re
import secrets
from pathlib import Path
from urllib.parse import urlsplit

from durable_agent.local.damage import repair_broker
from durable_agent.local.data_dir import BROKER, DataDir
from durable_agent.local.ports import LOOPBACK, Ports, is_open
from durable_agent.local.supervisor import ProcessSpec

REDIS_PORT = 6379


def own_broker(program: Path, data_dir: DataDir, ports: Ports) -> tuple[ProcessSpec, str]:
    """The process to run, and its URL, which publishers can rely on from one start to the next."""
    folder = data_dir.path / BROKER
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
    spec = ProcessSpec("broker", [program, file], {}, stop_order=2, repair=repair_broker)
    # The user is named because `redis-cli -u` takes a missing one for a wrong one.
    return spec, f"redis://default:{password}@{LOOPBACK}:{port}"


def missing_server(name: str, url: str | None) -> str | None:
    """For `ProcessSpec.waits_for`: describes the server at `url`, if there is one and it does not answer."""
    address = urlsplit(url or "")
    host, port = address.hostname or LOOPBACK, address.port or REDIS_PORT
    return f"{name} on {host} port {port}" if url and not is_open(port, host) else None
