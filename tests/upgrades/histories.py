"""Dapr's workflow histories, read straight from its SQLite store."""

import sqlite3
from base64 import b64decode
from collections import defaultdict
from contextlib import closing

from dapr.ext.workflow._durabletask.internal.history_events_pb2 import HistoryEvent
from dapr.ext.workflow._durabletask.internal.orchestration_pb2 import ORCHESTRATION_STATUS_COMPLETED

from durable_agent.local import DATABASE

COMPLETED = "completed"


def _connect(data_dir):
    return closing(sqlite3.connect(data_dir.path / DATABASE, timeout=30))


def histories(data_dir, table="state"):
    """Each workflow instance's events, in order."""
    order = "key" if table == "state" else "rowid"
    with _connect(data_dir) as db:
        rows = db.execute(f"SELECT key, value FROM {table} WHERE key LIKE '%||history-%' ORDER BY {order}")
        found = defaultdict(list)
        for key, value in rows:
            found[key.split("||")[-2]].append(HistoryEvent.FromString(b64decode(value)))
    return found


def keep_every_event(data_dir):
    """Starting an instance again wipes its history, and with it the sign that it had failed."""
    with _connect(data_dir) as db:
        db.execute("CREATE TABLE written (key, value)")
        for change in ("INSERT", "UPDATE"):
            db.execute(
                f"CREATE TRIGGER on_{change} AFTER {change} ON state "
                "BEGIN INSERT INTO written VALUES (new.key, new.value); END"
            )


def written_since(data_dir):
    return histories(data_dir, "written")


def of_kind(events, kind):
    return [getattr(event, kind) for event in events if event.HasField(kind)]


def endings(events):
    return [
        COMPLETED if end.workflowStatus == ORCHESTRATION_STATUS_COMPLETED else str(end)
        for end in of_kind(events, "executionCompleted")
    ]
