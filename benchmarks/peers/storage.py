"""How a side stores its runs, read from its own files."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import yaml

from durable_agent.local import DATABASE


class Storage(NamedTuple):
    database: Path
    synchronous: str
    retention: str
    counting_runs: str

    def journal(self):
        return self._one("PRAGMA journal_mode").upper()

    def runs_kept(self):
        return self._one(self.counting_runs)

    def _one(self, query):
        with closing(sqlite3.connect(f"{self.database.as_uri()}?mode=ro", uri=True)) as database:
            return database.execute(query).fetchone()[0]


def of_dapr(folder):
    resources = folder / ".dapr" / "resources"
    workflow = yaml.safe_load((resources / "configuration.yaml").read_bytes())["spec"]["workflow"]
    chosen = re.search(r"synchronous\((\w+)\)", (resources / "resources.yaml").read_text())
    return Storage(
        folder / DATABASE,
        chosen[1].upper() if chosen else "FULL",
        workflow["stateRetentionPolicy"]["anyTerminal"],
        "SELECT count(*) FROM state WHERE key GLOB '*.workflow||*||metadata'",
    )


def of_dbos(folder):
    """Its front does not start unless SQLite syncs in full."""
    return Storage(folder / "dbos.db", "FULL", "for ever", "SELECT count(*) FROM workflow_status")
