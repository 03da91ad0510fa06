"""Connections to PostgreSQL that come back after a restart, and errors that hold no password."""

import asyncio
import os
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import TypeAlias
from urllib.parse import parse_qs, unquote, urlsplit

import asyncpg
from asyncpg.prepared_stmt import PreparedStatement

from storage.database import StorageError

Connection: TypeAlias = "asyncpg.Connection[asyncpg.Record]"

_SETTINGS = {
    "application_name": "renga",
    "search_path": "renga",
    "lock_timeout": "60s",
    # So that the locks of a machine that vanished are freed within a minute.
    "tcp_keepalives_idle": "30",
    "tcp_keepalives_interval": "10",
    "tcp_keepalives_count": "3",
    # A plan that was kept from when a table was young is ruinous for a long list of keys.
    "plan_cache_mode": "force_custom_plan",
    # Every query is written to walk an index.
    **dict.fromkeys(["enable_seqscan", "enable_bitmapscan", "enable_hashjoin", "enable_mergejoin", "jit"], "off"),
    "max_parallel_workers_per_gather": "0",
}
PATIENCE = 30.0  # seconds to wait for a server that went away
_LONGEST_STATEMENT = 600.0
_ASSUMED_LENGTH = 10  # what the planner takes a list to hold when it can't see it
_FAILURES = (asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError, OSError)
_GONE = (asyncpg.PostgresConnectionError, asyncpg.OperatorInterventionError, OSError)
# The server's errors about connections, logins, rights and resources. Its others may quote a row.
_QUOTABLE_STATES = ("08", "28", "3D", "42501", "53", "57")


@lru_cache(maxsize=512)
def _numbered(sql: str) -> tuple[str, tuple[str, ...]]:
    """The statement with `$n` for `:name`, and the names that it uses, in that order."""
    names: dict[str, int] = {}

    def number(match: re.Match[str]) -> str:
        return f"${names.setdefault(match[1], len(names) + 1)}" if match[1] else match[0]

    return re.sub(r"'[^']*'|--.*|::|:(\w+)", number, sql), tuple(names)


def array_type(item: object) -> str:
    return "text[]" if isinstance(item, str) else "bigint[]"


async def fetch(connection: Connection, sql: str, parameters: Mapping[str, object]) -> list[asyncpg.Record]:
    # A subquery hides a long list's length. Or the planner, whose statistics lag behind an import, would rather read
    # all of a guild's rows than look so many up.
    for name, value in parameters.items():
        if isinstance(value, list) and len(value) > _ASSUMED_LENGTH:
            kind = array_type(value[0])
            sql = sql.replace(f"ANY(:{name})", f"ANY(CAST((SELECT CAST(:{name} AS {kind})) AS {kind}))")
    statement, names = _numbered(sql)
    return await connection.fetch(statement, *[parameters[name] for name in names])


def _ignore_unreadable_home() -> None:
    """asyncpg looks for optional files in the home folder, and fails if it may not look, as under ProtectHome=yes.

    It has no option to skip them, but it accepts a home that isn't a folder.
    """
    try:
        (Path.home() / ".pgpass").stat()
    except PermissionError:
        os.environ["HOME"] = os.devnull
    except (OSError, RuntimeError):
        pass  # there is no such file, or no home


class Server:
    def __init__(self, url: str, name: str) -> None:
        self._url, self.name = url, name
        self.was_reached = False
        _ignore_unreadable_home()

    def _cause(self, error: Exception) -> str:
        """The kind of error, and its own words where they can't hold learned text."""
        kind = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", type(error).__name__.removesuffix("Error")).lower()
        state = getattr(error, "sqlstate", None) or ""
        if not (isinstance(error, OSError | asyncpg.ClientConfigurationError) or state.startswith(_QUOTABLE_STATES)):
            return kind
        url, detail = urlsplit(self._url), str(error).partition("\n")[0]
        passwords = [url.password, unquote(url.password or ""), *parse_qs(url.query).get("password", ())]
        for password in filter(None, passwords):
            detail = detail.replace(password, "***")
        return f"{kind}: {detail}" if detail else kind

    @contextmanager
    def explained(self) -> Iterator[None]:
        """The original error is dropped, because it may quote the URL, or a row."""
        try:
            yield
        except _FAILURES as error:
            state = getattr(error, "sqlstate", None) or ""
            advice = {
                "28": "correct the user and password",
                "3D": "create the database, or correct its name",
                "42": "let this user create and use the schema renga",
                "53": "give the server more disk, memory or connections",
                "40": "try again",
                "55": "try again",
            }.get(state[:2], "check that the server is running and can be reached")
            if isinstance(error, PermissionError | FileNotFoundError):
                advice = "check the socket, certificates and password file that the connection uses"
            raise StorageError(f"Can't use the database {self.name} ({self._cause(error)}); {advice}.") from None

    async def connect(self) -> Connection:
        """A server that was there before is waited for, so that a restart is only a pause."""
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                return await asyncpg.connect(
                    self._url,
                    timeout=10,
                    command_timeout=_LONGEST_STATEMENT,
                    server_settings=_SETTINGS,
                    statement_cache_size=256,
                    max_cached_statement_lifetime=600,
                )
            except ValueError as error:
                if isinstance(error, OSError):  # a certificate that fails verification is both
                    raise
                raise StorageError(
                    f"The URL of the database {self.name} has a wrong option ({self._cause(error)}); correct it."
                ) from None
            except _GONE:
                if not self.was_reached or time.monotonic() > deadline:
                    raise
            await asyncio.sleep(0.25)


class ReconnectingConnection:
    """One connection, made when it is needed and again when it is lost. It serves one caller at a time."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self.connection: Connection | None = None
        self._prepared: dict[str, PreparedStatement[asyncpg.Record]] = {}

    async def start(self, sql: str, parameters: Mapping[str, object] | None = None) -> list[asyncpg.Record]:
        """Run a read, or without parameters a script that begins a transaction. Either is safe to send twice."""
        if self.connection and not self.connection.is_closed():
            with suppress(*_GONE, asyncpg.InterfaceError, asyncpg.InternalClientError):
                return await self._run(self.connection, sql, parameters)
        self.drop()
        self._prepared.clear()
        self.connection = await self._server.connect()
        return await self._run(self.connection, sql, parameters)

    async def read(self, sql: str, parameters: Mapping[str, object]) -> list[asyncpg.Record]:
        """One of a reply's many queries. Holding the statement costs a quarter less CPU than asyncpg's own cache."""
        statement, names = _numbered(sql)
        if not (prepared := self._prepared.get(sql)):
            assert self.connection
            prepared = self._prepared[sql] = await self.connection.prepare(statement)
        return await prepared.fetch(*[parameters[name] for name in names])

    @staticmethod
    async def _run(connection: Connection, sql: str, parameters: Mapping[str, object] | None) -> list[asyncpg.Record]:
        if parameters is not None:
            return await fetch(connection, sql, parameters)
        await connection.execute(sql)
        return []

    async def roll_back(self) -> None:
        """If the rollback fails, closing the connection has the same effect."""
        connection, self.connection = self.connection, None
        if connection:
            try:
                with suppress(*_FAILURES):
                    await connection.execute("ROLLBACK")
                    self.connection = connection
            finally:
                if not self.connection:
                    connection.terminate()

    def drop(self) -> None:
        if self.connection:
            self.connection.terminate()
        self.connection = None

    async def close(self) -> None:
        if self.connection:
            with suppress(*_FAILURES):
                await self.connection.close(timeout=2)
