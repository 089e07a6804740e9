"""Where open files are kept: an SQLite database in the model's folder, or one in memory."""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from chiasm.errors import ChiasmError
from chiasm.jobs.edit.row import Row

DATABASE = "open-files.sqlite"
_VERSION = 1
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS files (
    id TEXT PRIMARY KEY, name TEXT, format TEXT, encoding TEXT, content BLOB);
CREATE TABLE IF NOT EXISTS revisions (file TEXT PRIMARY KEY, revision INTEGER);
CREATE TABLE IF NOT EXISTS rows (file TEXT, place INTEGER, fields TEXT, PRIMARY KEY (file, place));
PRAGMA user_version = {_VERSION};
"""


class StoredFile(NamedTuple):
    id: str
    #: Pasted text has none.
    name: str
    format: str
    encoding: str
    content: bytes


class Outdated(ChiasmError):
    """Somebody else has changed what was about to be changed."""


class Store:
    """Safe to share between threads, and its file between processes."""

    def __init__(self, folder: Path | None) -> None:
        """Without a folder, nothing reaches the disk."""
        self._path, self._lock = folder and folder / DATABASE, threading.Lock()
        self._memory = None if folder else sqlite3.connect(":memory:", check_same_thread=False)

    def names(self) -> list[tuple[str, str, str]]:
        """Return each file's id and name, and the start of pasted text. The oldest is first."""
        if self._path and not self._path.exists():
            return []
        start = "CASE name WHEN '' THEN substr(content, 1, 200) END"
        with self._transaction() as db:
            found = db.execute(f"SELECT id, name, {start} FROM files ORDER BY rowid")
            return [(id, name, (text or b"").decode(errors="ignore")) for id, name, text in found]

    def revision_of(self, id: str) -> int | None:
        if self._path and not self._path.exists():
            return None
        with self._transaction() as db:
            return _revision(db, id)

    def load(self, id: str) -> tuple[StoredFile, list[Row], int]:
        with self._transaction() as db:
            file = db.execute("SELECT * FROM files WHERE id = ?", (id,)).fetchone()
            rows = db.execute("SELECT fields FROM rows WHERE file = ? ORDER BY place", (id,))
            return (
                StoredFile(*file),
                [Row(**json.loads(r)) for (r,) in rows],
                _revision(db, id) or 0,
            )

    def save(
        self,
        id: str,
        revision: int,
        rows: Iterable[tuple[int, Row]],
        file: StoredFile | None = None,
    ) -> None:
        """Write rows at their places, as the next revision. With a `file`, they are all it has."""
        with self._transaction() as db:
            db.execute("BEGIN IMMEDIATE")
            if (_revision(db, id) or 0) != revision - 1:
                raise Outdated("Another server has just changed this file. Try again.")
            db.execute("REPLACE INTO revisions VALUES (?, ?)", (id, revision))
            if file:
                db.execute("REPLACE INTO files VALUES (?, ?, ?, ?, ?)", file)
                db.execute("DELETE FROM rows WHERE file = ?", (id,))
            values = ((id, place, json.dumps(vars(row))) for place, row in rows)
            db.executemany("REPLACE INTO rows VALUES (?, ?, ?)", values)

    def discard(self, id: str) -> None:
        with self._transaction() as db:
            for table, column in ("files", "id"), ("revisions", "file"), ("rows", "file"):
                db.execute(f"DELETE FROM {table} WHERE {column} = ?", (id,))

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        """Connect afresh, so that a folder which is replaced or removed meanwhile is noticed."""
        try:
            with self._lock, self._connected() as db:
                version = db.execute("PRAGMA user_version").fetchone()[0]
                if version > _VERSION:
                    raise ChiasmError(f"{self._path} is from a later release. Upgrade chiasm.")
                db.executescript("PRAGMA secure_delete = ON;" + _SCHEMA * (version == 0))
                with db:
                    yield db
        except (sqlite3.Error, OSError) as error:
            raise ChiasmError(
                f"{self._path} cannot be used ({error}), so nothing was saved. Check that the "
                "model's folder is there, and can be written."
            ) from None

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        if self._memory:
            yield self._memory
            return
        assert self._path is not None
        if not self._path.exists():
            self._path.touch(0o600)
        with closing(sqlite3.connect(self._path)) as db:
            yield db


def _revision(db: sqlite3.Connection, id: str) -> int | None:
    found = db.execute("SELECT revision FROM revisions WHERE file = ?", (id,)).fetchone()
    return found[0] if found else None
