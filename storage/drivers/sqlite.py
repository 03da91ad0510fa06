"""The SQLite driver: one locked writer and separate readers on a write-ahead log."""

import asyncio
import re
import sqlite3
import time
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Self

import aiosqlite
import numpy as np
import orjson

from storage import migrate
from storage.database import MissingDatabase, ResultRow, Session, Snapshot, StorageError, Table

_DIALECT = {"serial": "INTEGER PRIMARY KEY", "clustered": "WITHOUT ROWID"}
_LOCK_TIMEOUT = 60.0  # seconds to wait for another process's write
_LOG_KEPT = 2**30  # bytes: an import writes over its log faster than it can grow a new one
_BULK = 200_000  # rows changed in a transaction
_MOST_PARAMETERS = 8_000  # in a statement: larger ones are no faster, and each takes megabytes once it is compiled


@lru_cache(maxsize=256)
def _translate(sql: str) -> str:
    sql = re.sub(r"string_agg\(CAST\((\w+) AS TEXT\), ','\)", r"group_concat(\1)", sql)  # a fifth faster
    sql = sql.replace("string_agg(", "group_concat(").replace("= ANY(ARRAY(", "IN (SELECT * FROM (")
    sql = sql.replace("strpos(", "instr(").replace("/* likely */ ", "likely")
    sql = re.sub(r"(\w+) ->> (\d+)", r"json_extract(\1, '$[\2]')", sql)  # the operator needs SQLite 3.38
    return re.sub(r"= ANY\((:\w+)\)", r"IN (SELECT value FROM json_each(\1))", sql)


def _bind(parameters: Mapping[str, object]) -> dict[str, object]:
    return {k: orjson.dumps(v).decode() if type(v) in (list, tuple) else v for k, v in parameters.items()}


def _flat(rows: Table) -> Sequence[object]:
    return rows.ravel().data if isinstance(rows, np.ndarray) else list(chain.from_iterable(rows))


@lru_cache(maxsize=512)
def _with_values(sql: str, *, rows: int, columns: int) -> str:
    # OR FAIL spares SQLite a journal of every page that the statement touches. A failure rolls all back anyway.
    return sql.replace("INSERT INTO", "INSERT OR FAIL INTO").format(
        rows="VALUES " + ",".join([f"({','.join('?' * columns)})"] * rows)
    )


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise  # a bug in Renga, so keep its traceback
    except (sqlite3.DatabaseError, OSError) as error:
        advice = {
            sqlite3.SQLITE_FULL: "free some disk space",
            sqlite3.SQLITE_BUSY: "stop the other program that is writing to it",
            sqlite3.SQLITE_NOTADB: "set RENGA_DATABASE to a file of Renga's own",
            sqlite3.SQLITE_CORRUPT: "restore it from a backup",
        }.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "set RENGA_DATABASE to a file that you can write to")
        cause = getattr(error, "strerror", None) or error
        raise StorageError(f"Can't use the database {path} ({cause}); {advice}.") from error


class _Session:
    def __init__(self, connection: aiosqlite.Connection, path: Path) -> None:
        self.connection = connection
        self._path = path

    async def query(self, sql: str, /, **parameters: object) -> list[ResultRow]:
        with _explained(self._path):
            return list(await self.connection.execute_fetchall(_translate(sql), _bind(parameters)))  # type: ignore[arg-type]

    async def bulk(self, sql: str, rows: Table, /) -> list[ResultRow]:
        returned: list[ResultRow] = []
        with _explained(self._path):
            while left := len(rows):
                # Few distinct sizes, so that each statement is compiled once.
                size = left if left < 64 else 1 << min(left, _MOST_PARAMETERS // len(rows[0])).bit_length() - 1
                statement = _with_values(sql, rows=size, columns=len(rows[0]))
                whole, rows = rows[: left - left % size], rows[left - left % size :]
                chunks = (_flat(whole[at : at + size]) for at in range(0, len(whole), size))
                if "RETURNING" in sql or sql.startswith("WITH"):
                    for chunk in chunks:
                        returned += await self.connection.execute_fetchall(statement, chunk)  # type: ignore[arg-type]
                else:
                    await self.connection.executemany(statement, chunks)
        return returned

    async def append(self, sql: str, rows: Table, /) -> Sequence[int]:
        """Each new row gets one more than the highest ID. RETURNING would queue for the GIL at every row."""
        await self.bulk(sql, rows)
        [(last,)] = await self.query("SELECT last_insert_rowid()")
        return range(last - len(rows) + 1, last + 1)

    async def tables(self) -> list[str]:
        return [name for (name,) in await self.query("SELECT name FROM sqlite_master")]


class _Snapshot:
    def __init__(self, path: Path) -> None:
        self.connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)

    def query(self, sql: str, /, **parameters: object) -> list[ResultRow]:
        return self.connection.execute(_translate(sql), _bind(parameters)).fetchall()


class SQLite:
    def __init__(self, path: Path, *, writer: _Session, reader: _Session, was_in_use: bool) -> None:
        self._path, self.was_in_use = path, was_in_use
        self._writer = writer
        self.reader = reader
        self._writing = asyncio.Lock()
        self._log_pages = 0
        self._idle_snapshots: list[_Snapshot] = []

    @classmethod
    async def open(cls, path: Path, *, create: bool = True, up_to: int | None = None) -> Self:
        with _explained(path):
            if not create:
                _require(path)
            path = _create_privately(path)
            was_in_use = _has_log(path)
            writer = await aiosqlite.connect(path, isolation_level=None, cached_statements=512)
            reader = await aiosqlite.connect(path, isolation_level=None)
        database = cls(path, writer=_Session(writer, path), reader=_Session(reader, path), was_in_use=was_in_use)
        try:
            await database._prepare(up_to)
        except BaseException:
            await database.close()
            raise
        return database

    async def _prepare(self, up_to: int | None) -> None:
        writer = self._writer
        scripts = await migrate.pending(writer, await writer.tables(), up_to)  # first, so a refused file is untouched
        for pragma in ("busy_timeout = 0", "page_size = 8192", "journal_mode = WAL", "synchronous = NORMAL"):
            await self._run_when_unlocked(f"PRAGMA {pragma}")
        for pragma in ("cache_size = -26000", f"journal_size_limit = {_LOG_KEPT}"):
            await writer.query(f"PRAGMA {pragma}")
        for script in scripts:
            async with self.transaction():
                if script in await migrate.pending(writer, await writer.tables()):  # another process may have run it
                    await migrate.apply(writer, script, _DIALECT)

    async def _run_when_unlocked(self, sql: str) -> None:
        """Wait for the lock by quick polling. SQLite's own waiting sleeps through the gaps between another's writes."""
        deadline = time.monotonic() + _LOCK_TIMEOUT
        with _explained(self._path):
            while True:
                try:
                    await self._writer.connection.execute_fetchall(sql)
                    return
                except sqlite3.OperationalError as error:
                    if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                        raise
                await asyncio.sleep(0.002)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Session]:
        async with self._writing:
            try:
                await self._run_when_unlocked("BEGIN IMMEDIATE")
                before = self._writer.connection.total_changes
                yield self._writer
                await self._checkpoint_after(bulk=self._writer.connection.total_changes - before > _BULK)
                await self._writer.query("COMMIT")
            except BaseException:
                await asyncio.shield(self._writer.connection.rollback())
                raise

    async def _checkpoint_after(self, *, bulk: bool) -> None:
        """An import's batches rewrite the same pages, so several share a checkpoint. A bot needs short ones."""
        if (pages := 24_000 if bulk else 2_000) != self._log_pages:
            await self._writer.query(f"PRAGMA wal_autocheckpoint = {pages}")
            self._log_pages = pages

    @contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        with _explained(self._path):
            try:
                snapshot = self._idle_snapshots.pop()
            except IndexError:
                snapshot = _Snapshot(self._path)
            snapshot.connection.execute("BEGIN")
            try:
                yield snapshot
            finally:
                snapshot.connection.rollback()
                self._idle_snapshots.append(snapshot)

    async def scrub(self) -> None:
        async with self._writing:
            await self._run_when_unlocked("VACUUM")
            deadline = time.monotonic() + _LOCK_TIMEOUT
            while (await self._writer.query("PRAGMA wal_checkpoint(TRUNCATE)"))[0][0]:  # a reader is in the way
                if time.monotonic() > deadline:
                    raise StorageError(f"Another program keeps {self._path} busy; stop it, so that it can be scrubbed.")
                await asyncio.sleep(0.01)

    async def backup(self, target: Path) -> None:
        def copy() -> None:
            with _explained(target), closing(sqlite3.connect(self._path)) as connection:
                # VACUUM INTO, unlike the backup API, leaves behind the free pages where erased text may linger.
                connection.execute("VACUUM INTO ?", (str(_create_privately(target)),))

        await asyncio.to_thread(copy)

    async def close(self) -> None:
        while self._idle_snapshots:
            self._idle_snapshots.pop().connection.close()
        await self.reader.connection.close()
        if self._writer.connection.total_changes:
            with suppress(StorageError):  # a running bot would keep the log, at whatever size an import left it
                await self._writer.query("PRAGMA wal_checkpoint(TRUNCATE)")
        await self._writer.connection.close()


def _require(path: Path) -> None:
    path = path.expanduser().absolute()
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        raise MissingDatabase(path)


def _has_log(path: Path) -> bool:
    """The last connection to close deletes the log, so there is one only while the file is open, or after a crash."""
    return Path(f"{path.resolve()}-wal").exists()


def _create_privately(path: Path) -> Path:
    """Make sure that the file exists. SQLite gives its log the same permissions."""
    path = path.expanduser().absolute()
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
    return path
