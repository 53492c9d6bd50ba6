"""What processes use: CPU, memory and disk."""

import time
from collections import Counter

import psutil

# The stand-in for the weather services is no part of a real stack.
STAND_IN = "sample"
QUIET_SHARE, QUIET_SECONDS, LONGEST_SETTLING = 0.2, 0.25, 10


def cpu_seconds(processes):
    return Counter({name: sum(psutil.Process(pid).cpu_times()[:2]) for name, pid in processes.items()})


def settle(processes):
    """Waits for what follows an answer, such as purging, so that the next run does not pay for it."""
    for _ in range(int(LONGEST_SETTLING / QUIET_SECONDS)):
        before = cpu_seconds(processes).total()
        time.sleep(QUIET_SECONDS)
        if cpu_seconds(processes).total() - before < QUIET_SHARE * QUIET_SECONDS:
            return


def bytes_written(processes):
    """To disk, as Linux counts them."""
    return sum(psutil.Process(pid).io_counters().write_bytes for pid in processes.values())


def megabytes(stack):
    """RSS counts a page in every process that shares it, and PSS once. Only Linux has PSS."""
    supervisor, stand_in = psutil.Process(stack.supervisor.pid), stack.status.processes[STAND_IN]
    everyone = [each for each in (supervisor, *supervisor.children(recursive=True)) if each.pid != stand_in]
    return {
        kind: sum(getattr(each.memory_full_info(), kind) for each in everyone) / 1e6
        for kind in (("rss", "pss") if psutil.LINUX else ("rss",))
    }
