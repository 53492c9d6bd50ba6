"""`make bench`, or `python -m benchmarks NAME…` for some of them."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import http, stored, streams, terminal, tools, watches
from tests.support.stack import weather_up


def faces(folder):
    with http.instant_model() as url, weather_up(folder, model="instant", model_url=url) as stack:
        streams.run(stack)
        terminal.run(stack)


BENCHMARKS = {
    "http": http.run,
    "faces": faces,
    "watches": watches.run,
    "tools": tools.run,
    "stored": stored.run,
}

os.environ["no_proxy"] = "127.0.0.1"
print(f"{os.cpu_count()} cores, shared by the stack, the stand-ins and the clients.\n")
for name in sys.argv[1:] or BENCHMARKS:
    with TemporaryDirectory() as folder:
        BENCHMARKS[name](Path(folder))
