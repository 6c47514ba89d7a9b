"""Deletes rows and gives their space back to the disk, even when the disk is full.

SQLite logs a deletion before it makes it, so deleting needs room too. A small reserve file is given up for
that, and the work goes in steps that fit whatever room there is.
"""

import logging
import os
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

logger = logging.getLogger(__name__)

_RESERVE_BYTES = 2**21
_PAGE_BYTES = 4096
_LEAST_STEP = 16
_INCREMENTAL = 2
# As the database's `user_version`: rows were erased, and the file has not been rewritten since.
_ERASED = 1


class Space:
    """The disk space of one database. `connection` is in no transaction, and no other thread is writing."""

    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self._connection, self._path = connection, path

    def delete(self, table: str, rowids: list[int]) -> None:
        """Removes the rows from the last to the first, all at once if there is room."""

        def remove(count: int) -> int:
            chosen = ",".join(map(str, rowids[-count:]))
            self._connection.execute(f"DELETE FROM {table} WHERE rowid IN ({chosen})")
            del rowids[-count:]
            return len(rowids)

        if rowids:
            self._in_steps(remove)

    def mark_erased(self) -> None:
        """Makes `reclaim` rewrite the file, now or after a crash."""
        self._in_steps(lambda _: self._pragma(f"user_version={_ERASED}"))

    def reclaim(self) -> str | None:
        """Shrinks the file. If erased rows can still be read in it, says why and what to do."""
        erased = self._pragma("user_version") == _ERASED
        rewritten = (erased or self._pragma("auto_vacuum") != _INCREMENTAL) and self._rewrite()
        # A few free pages are soon used again, and are not worth a wait for the disk.
        worthwhile = erased or rewritten or self._pragma("freelist_count") >= _LEAST_STEP
        if worthwhile and self._pragma("auto_vacuum") == _INCREMENTAL:
            with suppress(sqlite3.OperationalError):
                self._in_steps(self._shrink)
        emptied = not worthwhile or self.empty_log()
        if erased and rewritten and emptied:
            self._pragma("user_version=0")
        self._keep_reserve()
        if erased and not emptied:
            return "another program is reading the database. Close that program and restart Chromalex"
        if erased and not rewritten and self._pragma("auto_vacuum") != _INCREMENTAL:
            return "there is no room to rewrite the database. Free twice its size and restart Chromalex"
        if erased and not rewritten:
            logger.warning(
                "There is no room to rewrite %s after an erasure. It will be tried again.", self._path
            )
        return None

    def empty_log(self) -> bool:
        with suppress(sqlite3.OperationalError):
            return not self._pragma("wal_checkpoint(TRUNCATE)")
        return False

    def has_room_to_commit(self) -> bool:
        """A log that cannot be copied into the file cannot be emptied, and then nothing can be deleted."""
        growth = self._pragma("page_count") * _PAGE_BYTES - self._path.stat().st_size
        # Part of the transaction may be in memory still, and needs room in the log as well.
        return growth <= 0 or growth + min(growth, _RESERVE_BYTES) <= self._free()

    def _rewrite(self) -> bool:
        """Leaves no copy of a deleted row in any page's unused bytes, and lets an older file shrink."""
        if self._free() > 2 * (self._pragma("page_count") - self._pragma("freelist_count")) * _PAGE_BYTES:
            with suppress(sqlite3.OperationalError):
                self._connection.executescript(f"PRAGMA auto_vacuum={_INCREMENTAL}; VACUUM")
                return True
        return False

    def _shrink(self, pages: int) -> int:
        self._connection.executescript(f"PRAGMA incremental_vacuum({pages})")
        return self._pragma("freelist_count")

    def _in_steps(self, step: Callable[[int], int]) -> None:
        """`step` may change so many pages, and says how much is left to do."""
        most, failed = 2**30, False
        while True:
            size = min(max(self._free() // (4 * _PAGE_BYTES), _LEAST_STEP), most)
            try:
                if not step(size):
                    return
            except sqlite3.OperationalError as error:
                if not is_full(error) or (failed and size == 1):
                    raise
                release_reserve(self._path)
                most, failed = max(size // 4, 1) if failed else most, True
            self.empty_log()

    def _keep_reserve(self) -> None:
        """Takes back what the reserve lacks, before anything else can fill the disk again."""
        disk = shutil.disk_usage(self._path.parent)
        with suppress(OSError), _reserve(self._path).open("ab") as reserve:
            lacking = min(_RESERVE_BYTES, disk.total // 16) - reserve.tell()
            # Zeros would take no room on a disk that compresses.
            reserve.write(os.urandom(max(min(lacking, disk.free), 0)))

    def _free(self) -> int:
        return shutil.disk_usage(self._path.parent).free

    def _pragma(self, text: str) -> int:
        row = self._connection.execute(f"PRAGMA {text}").fetchone()
        return row[0] if row else 0


def is_full(error: BaseException | None) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)


def release_reserve(database: Path) -> None:
    with suppress(OSError):
        _reserve(database).unlink()


def _reserve(database: Path) -> Path:
    return database.with_name("reserve")
