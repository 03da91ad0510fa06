"""The stored messages, from which every count can be rebuilt."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from storage.database import Session


class Stored(NamedTuple):
    guild: int
    key: int
    channel: int
    source: int
    style: int
    book: int
    sent: int
    edited: int
    text: str


COLUMNS = ", ".join(Stored._fields)


async def find(session: Session, guild: int, keys: Sequence[int]) -> dict[int, Stored]:
    found = await session.query(
        f"SELECT {COLUMNS} FROM messages WHERE guild = :guild AND key = ANY(:keys)", guild=guild, keys=keys
    )
    return {row[1]: Stored(*row) for row in found}


async def insert(transaction: Session, messages: Sequence[Stored]) -> None:
    await transaction.bulk(f"INSERT INTO messages ({COLUMNS}) {{rows}}", messages)


async def delete(transaction: Session, guild: int, keys: Sequence[int]) -> None:
    await transaction.query("DELETE FROM messages WHERE guild = :guild AND key = ANY(:keys)", guild=guild, keys=keys)
    await note_deletion(transaction, guild)


async def note_deletion(transaction: Session, guild: int) -> None:
    """Make a scrub due: deleted rows stay in the file's bytes until then."""
    await transaction.query(
        """INSERT INTO unscrubbed (guild, since, deletions) VALUES (:guild, :now, 1)
        ON CONFLICT (guild) DO UPDATE SET deletions = unscrubbed.deletions + 1""",
        guild=guild,
        now=int(time.time()),
    )


async def count_all(session: Session) -> int:
    """The messages that every guild together has learned."""
    [(count,)] = await session.query("SELECT CAST(sum(messages) AS BIGINT) FROM tallies WHERE style = 0")
    return count or 0
