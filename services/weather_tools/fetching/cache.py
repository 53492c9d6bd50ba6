"""Replies kept on disk, up to a fixed size, so that they outlast a restart."""

import logging
import sqlite3
import threading
import zlib
from pathlib import Path
from typing import Any, NamedTuple

log = logging.getLogger(__name__)

MOST_BYTES = 64 * 2**20
RECENT_SECONDS = 6 * 3_600
"""For how long an expired reply can stand in for a source that is failing."""


class Reply(NamedTuple):
    body: bytes
    fetched_at: float
    expires_at: float
    last_modified: str | None
    is_sample: bool


class Cache:
    """Never raises once it is open: an answer matters more than remembering it."""

    def __init__(self, path: Path, most_bytes: int = MOST_BYTES) -> None:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        self._most_bytes = most_bytes
        self._one_at_a_time = threading.Lock()
        self._db = sqlite3.connect(path, check_same_thread=False, isolation_level=None)
        self._run("PRAGMA journal_mode = WAL")
        self._run("PRAGMA synchronous = NORMAL")
        self._run("PRAGMA secure_delete = ON")
        self._run(
            "CREATE TABLE IF NOT EXISTS replies"
            " (url PRIMARY KEY, fetched_at, expires_at, last_modified, is_sample, body)"
        )
        self._run("CREATE INDEX IF NOT EXISTS by_expiry ON replies (expires_at)")

    def get(self, url: str) -> Reply | None:
        query = "SELECT body, fetched_at, expires_at, last_modified, is_sample FROM replies WHERE url = ?"
        return next((Reply(zlib.decompress(body), *rest) for body, *rest in self._run(query, url)), None)

    def put(self, url: str, reply: Reply) -> None:
        row = (url, *reply[1:], zlib.compress(reply.body, level=1))
        self._run("REPLACE INTO replies VALUES (?, ?, ?, ?, ?, ?)", *row)
        # A URL says which place somebody asked about, so it is kept no longer than it is of use.
        self._run("DELETE FROM replies WHERE expires_at < ?", reply.fetched_at - RECENT_SECONDS)
        for (used,) in self._run(
            "SELECT (page_count - freelist_count) * page_size"
            " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        ):
            if used > self._most_bytes:
                # A replaced row gets a new rowid, so the lowest are the least recently fetched.
                self._run(
                    "DELETE FROM replies WHERE rowid IN"
                    " (SELECT rowid FROM replies ORDER BY rowid LIMIT (SELECT count(*) / 4 + 1 FROM replies))"
                )

    def delete(self, url: str) -> None:
        self._run("DELETE FROM replies WHERE url = ?", url)

    def close(self) -> None:
        with self._one_at_a_time:
            self._db.close()

    def _run(self, statement: str, *parameters: object) -> list[Any]:
        try:
            with self._one_at_a_time:
                return self._db.execute(statement, parameters).fetchall()
        except sqlite3.Error as error:
            log.warning("The cache is not working: %s", error)
            return []
