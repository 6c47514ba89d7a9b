"""The SQLite database: its connections, transactions and schema version."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, cast

from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Integer,
    MetaData,
    Table,
    create_engine,
    event,
    literal_column,
    select,
)
from sqlalchemy.exc import DatabaseError

from chromalex.assets import asset_path
from chromalex.errors import ConflictError, StorageError
from chromalex.service.store.home import create_home
from chromalex.service.store.space import Space, is_full, release_reserve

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
_PRAGMAS = (
    *("busy_timeout=10000", "journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"),
    "fullfsync=ON",  # on macOS, a plain fsync leaves the data in the drive's cache
    "secure_delete=FAST",  # ON would log every freed page, for which a full disk has no room
    # The log stays smaller than the reserve, so that it can always be copied into the file.
    *("wal_autocheckpoint=256", f"journal_size_limit={2**21}"),
)


class Selection(NamedTuple):
    """The rows of a table that meet a condition."""

    table: Table
    where: ColumnElement[bool]


class Database:
    """Touches the disk only on first use, and then creates or migrates the file."""

    def __init__(self, home: Path) -> None:
        self.path = home / "chromalex.db"
        # An error's parameters would put participants' ids and answers in the log.
        address = URL.create("sqlite", database=str(self.path))
        self._engine = create_engine(address, max_overflow=-1, hide_parameters=True)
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
        with self._writer:
            try:
                with self._transaction("BEGIN IMMEDIATE") as connection:
                    yield connection
                    if not Space(_driver(connection), self.path).has_room_to_commit():
                        raise _unusable(sqlite3.SQLITE_FULL)
            except StorageError:
                # What the log took for the refused write is given back.
                with suppress(StorageError), self._space() as space:
                    space.empty_log()
                raise

    def delete(self, *selections: Selection, erase: bool = False) -> int:
        """Deletes each selection in turn, frees the space, and counts the rows. It works on a full disk.

        With `erase`, no byte of the rows stays in the database's files.
        """
        self.prepare()
        count, rowid = 0, literal_column("rowid", Integer)
        with self._writer, self._space() as space:
            if erase:
                space.mark_erased()
            for table, where in selections:
                with self.reading() as connection:
                    rowids = list(
                        connection.scalars(select(rowid).select_from(table).where(where).order_by(rowid))
                    )
                count += len(rowids)
                try:
                    space.delete(table.name, rowids)
                except sqlite3.OperationalError as error:
                    if not is_full(error):
                        raise
                    raise StorageError(
                        "The disk is so full that the deletion stopped partway. Make room, and repeat it."
                    ) from error
            if (obstacle := space.reclaim()) and erase:
                raise ConflictError(f"The answers are deleted, but a copy is still on the disk: {obstacle}.")
        return count

    def prepare(self) -> None:
        if self._prepared:
            return
        with self._writer:
            create_home(self.path.parent)
            known = _revisions()
            try:
                stored = self._stored_revision()
            except StorageError as error:
                if not is_full(error.__cause__):
                    raise
                release_reserve(self.path)  # even reading needs a little room
                stored = self._stored_revision()
            if stored not in (None, *known):
                raise StorageError(
                    f"{self.path} was written by a newer Chromalex (schema {stored}; this one reads up to "
                    f"{known[-1]}). Upgrade Chromalex, or use another CHROMALEX_HOME. Nothing was changed."
                )
            if stored != known[-1]:
                self._migrate()
            with suppress(StorageError), self._space() as space:
                space.reclaim()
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
        with _faults_explained(), self._engine.begin() as connection:
            connection.exec_driver_sql(begin)
            yield connection

    @contextmanager
    def _space(self) -> Iterator[Space]:
        with _faults_explained(), self._engine.connect() as connection:
            yield Space(_driver(connection), self.path)


@contextmanager
def _faults_explained() -> Iterator[None]:
    try:
        yield
    except (DatabaseError, sqlite3.DatabaseError) as error:
        cause = error.orig if isinstance(error, DatabaseError) else error
        if (code := getattr(cause, "sqlite_errorcode", 0) & 0xFF) not in _STORAGE_FAULTS:
            raise
        raise _unusable(code) from cause


def _unusable(code: int) -> StorageError:
    return StorageError(f"The database cannot be used: {_STORAGE_FAULTS[code]}. Nothing stored was changed.")


def _driver(connection: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.driver_connection)


def timestamp(moment: datetime | None = None) -> str:
    """A moment in UTC, by default now, as stored: ISO 8601."""
    return (moment or datetime.now(UTC)).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _revisions() -> list[str]:
    return sorted(path.name.split("_")[0] for path in asset_path("migrations", "versions").glob("[0-9]*.py"))


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # transactions are begun explicitly, schema changes included
    connection.create_function("casefold", 1, str.casefold, deterministic=True)  # SQLite's knows only ASCII
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
