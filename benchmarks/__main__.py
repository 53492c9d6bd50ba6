import os
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import http, tools

os.environ["no_proxy"] = "127.0.0.1"
print(f"{os.cpu_count()} cores, shared by the stack, the stand-ins and the clients.\n")
with TemporaryDirectory() as folder:
    http.run(Path(folder))
with TemporaryDirectory() as folder:
    tools.run(Path(folder))
