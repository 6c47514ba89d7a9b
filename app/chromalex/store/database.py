"""The SQLite database: its connections, transactions and schema version."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import URL, Connection, MetaData, create_engine, event
from sqlalchemy.exc import DatabaseError

from chromalex.assets import asset_path
from chromalex.errors import StorageError
from chromalex.store.home import create_home

metadata = MetaData()

_STORAGE_FAULTS = {
    sqlite3.SQLITE_FULL: "the disk is full. Free some space and try again",
    sqlite3.SQLITE_IOERR: "the disk is full or failing. Free some space and try again",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened. Check the folder's permissions and the free disk space",
    sqlite3.SQLITE_READONLY: "it is read-only. Check its permissions",
    sqlite3.SQLITE_BUSY: "another program has locked it. Close that program and try again",
    sqlite3.SQLITE_NOTADB: "it is not a database. Restore it from a backup, or use another CHROMALEX_HOME",
    sqlite3.SQLITE_CORRUPT: "it is damaged. Restore it from a backup, or use another CHROMALEX_HOME",
}


class Database:
    """Touches the disk only on first use, and then creates or migrates the file."""

    def __init__(self, home: Path) -> None:
        self.path = home / "chromalex.db"
        self._engine = create_engine(URL.create("sqlite", database=str(self.path)), max_overflow=-1)
        event.listen(self._engine, "connect", _configure)
        self._prepared = False
        # SQLite's own wait for the write lock sleeps and polls; this one hands over at once.
        self._writer = threading.RLock()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        self.prepare()
        with self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """Takes the write lock at once: a transaction that reads first can be refused it without waiting."""
        self.prepare()
        with self._writer, self._transaction("BEGIN IMMEDIATE") as connection:
            yield connection

    def prepare(self) -> None:
        if self._prepared:
            return
        with self._writer:
            create_home(self.path.parent)
            known = _revisions()
            stored = self._stored_revision()
            if stored not in (None, *known):
                raise StorageError(
                    f"{self.path} was written by a newer Chromalex (schema {stored}; this one reads up to "
                    f"{known[-1]}). Upgrade Chromalex, or use another CHROMALEX_HOME. Nothing was changed."
                )
            if stored != known[-1]:
                self._migrate()
            self._prepared = True

    def close(self) -> None:
        self._engine.dispose()

    def _stored_revision(self) -> str | None:
        with self._transaction("BEGIN") as connection:
            if not connection.exec_driver_sql("PRAGMA table_info(alembic_version)").all():
                return None
            return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()

    def _migrate(self) -> None:
        from alembic import command, config  # slow to import, and needed only after an upgrade

        settings = config.Config()
        settings.set_main_option("script_location", str(asset_path("migrations")).replace("%", "%%"))
        with self._transaction("BEGIN IMMEDIATE") as connection:
            settings.attributes["connection"] = connection
            command.upgrade(settings, "head")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(begin)
                yield connection
        except DatabaseError as error:
            fault = _STORAGE_FAULTS.get(getattr(error.orig, "sqlite_errorcode", 0) & 0xFF)
            if fault is None:
                raise
            raise StorageError(
                f"The database cannot be used: {fault}. Nothing stored was changed."
            ) from error


def timestamp() -> str:
    """Now, as stored: ISO 8601 in UTC."""
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _revisions() -> list[str]:
    return sorted(path.name.split("_")[0] for path in asset_path("migrations", "versions").glob("[0-9]*.py"))


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # transactions are begun explicitly, schema changes included
    for pragma in ("busy_timeout=10000", "journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")
