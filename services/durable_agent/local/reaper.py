"""Ends a stack's processes when their supervisor is gone, however it went. Run as a script.

It is in the process group that they all join. The supervisor holds the other end of its standard input, so
the kernel itself tells it when that has died, even by kill -9.
"""

import os
import select
import signal
import sys

# Enough for the scheduler to give up its lease and close its files.
GRACE_SECONDS = 3


def main(children_alive: int) -> None:
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(number, signal.SIG_IGN)
    sys.stdin.read()
    os.killpg(0, signal.SIGTERM)
    # Each child holds this pipe open, so it ends when the last of them does.
    select.select([children_alive], [], [], GRACE_SECONDS)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    main(int(sys.argv[1]))
