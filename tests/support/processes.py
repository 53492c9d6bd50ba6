"""Looking for processes, any of which may end while it is being looked at."""

from contextlib import suppress

import psutil


def processes_where(matches):
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.status() != psutil.STATUS_ZOMBIE and matches(process):
                found.append(process)
    return found
