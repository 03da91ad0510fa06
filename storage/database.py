"""What a driver provides. Queries are written once, against these.

SQL takes `:name` parameters. A list is matched with `column = ANY(:name)`.
"""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, AbstractContextManager
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

ResultRow = tuple[Any, ...]
Table = Sequence[ResultRow] | NDArray[np.int64]


class StorageError(Exception):
    """The database failed. The text is one plain sentence, and holds no password."""


class MissingDatabase(StorageError):
    """The database doesn't exist, and the caller asked for it not to be created."""

    def __init__(self, name: object) -> None:
        super().__init__(f"There is no Renga database at {name}; set RENGA_DATABASE or --config to the bot's own.")


class Session(Protocol):
    async def query(self, sql: str, /, **parameters: object) -> list[ResultRow]:
        """Run one statement and return its rows, if any."""

    async def bulk(self, sql: str, rows: Table, /) -> list[ResultRow]:
        """Run a statement whose `{rows}` stands for a table of values, and return its rows, if any.

        Rows come from a RETURNING clause, or from a query that starts with WITH.
        """

    async def append(self, sql: str, rows: Table, /) -> Sequence[int]:
        """Run a bulk INSERT that adds every row, and return the IDs that were generated for them."""


class Snapshot(Protocol):
    """Blocking reads of one unchanging state of the database, for a worker thread."""

    def query(self, sql: str, /, **parameters: object) -> list[ResultRow]: ...


def integers(snapshot: Snapshot, sql: str, width: int, /, **parameters: object) -> NDArray[np.int64]:
    """The rows of a query of `width` integer columns.

    Each column comes as one text, which is several times faster than rows, and doesn't queue for the GIL at each.
    """
    names = [f"column{at}" for at in range(width)]
    lists = ", ".join(f"string_agg(CAST({name} AS TEXT), ',')" for name in names)
    [texts] = snapshot.query(f"WITH found ({', '.join(names)}) AS ({sql}) SELECT {lists} FROM found", **parameters)
    return np.array([np.fromstring(text or "", np.int64, sep=",") for text in texts]).T


class Database(Protocol):
    was_in_use: bool
    """Whether another process, such as a running bot, seemed to have it open when this one opened it."""

    @property
    def reader(self) -> Session:
        """Short reads of what is committed. They never wait for a write."""

    def transaction(self) -> AbstractAsyncContextManager[Session]:
        """Commits at the end, and rolls back on any exception, cancellation included."""

    def snapshot(self) -> AbstractContextManager[Snapshot]: ...

    async def scrub(self) -> None:
        """Remove what was deleted from the bytes on disk."""

    async def backup(self, target: Path) -> None:
        """Write a consistent copy to a new file, while others go on writing."""

    async def close(self) -> None: ...


@runtime_checkable
class Concurrent(Protocol):
    """What a driver adds if the transactions of several processes overlap."""

    def alone(self) -> AbstractAsyncContextManager[Session]:
        """A transaction that begins when all others have ended, and holds up new ones."""

    async def renumber(self, transaction: Session, table: str) -> None:
        """Make a table's generated IDs go on from the highest that it holds."""


def sole_transaction(database: Database) -> AbstractAsyncContextManager[Session]:
    """A transaction that no other overlaps, in any process. It is for rare writes that concern every guild."""
    return database.alone() if isinstance(database, Concurrent) else database.transaction()
