"""The stored messages, from which every count can be rebuilt."""

import time
from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

from storage.database import Session


class StoredMessage(NamedTuple):
    guild: int
    key: int
    channel: int
    source: int
    style: int
    book: int
    sent: int
    edited: int
    text: str


COLUMNS = ", ".join(StoredMessage._fields)
SHUFFLE_RANGE = 2**23  # fits the three bytes that SQLite gives such a number


async def find(session: Session, guild: int, keys: Sequence[int]) -> dict[int, StoredMessage]:
    found = await session.query(
        f"SELECT {COLUMNS} FROM messages WHERE guild = :guild AND key = ANY(:keys)", guild=guild, keys=keys
    )
    return {row[1]: StoredMessage(*row) for row in found}


async def channels_and_texts(session: Session, guild: int, keys: Sequence[int]) -> dict[int, tuple[int, str]]:
    """The Discord channel and the text of each of these messages that is stored."""
    found = await session.query(
        """SELECT key, discord_id, text FROM messages JOIN channels ON channels.id = messages.channel
        WHERE messages.guild = :guild AND key = ANY(:keys)""",
        guild=guild,
        keys=keys,
    )
    return {key: (channel, text) for key, channel, text in found}


def shuffle_of(text: str) -> int:
    """A message's place in the random order from which samples are taken."""
    return crc32(text.encode()) % SHUFFLE_RANGE


async def insert(transaction: Session, messages: Sequence[StoredMessage]) -> Sequence[int]:
    """Returns their row numbers."""
    rows = [(*message, shuffle_of(message.text)) for message in messages]
    return await transaction.append(f"INSERT INTO messages ({COLUMNS}, shuffle) {{rows}}", rows)


async def delete(transaction: Session, guild: int, keys: Sequence[int]) -> dict[int, int]:
    """Returns the row number that each key had."""
    sql = "DELETE FROM messages WHERE guild = :guild AND key = ANY(:keys) RETURNING key, id"
    deleted: dict[int, int] = dict(await transaction.query(sql, guild=guild, keys=keys))
    await note_deletion(transaction, guild)
    return deleted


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
