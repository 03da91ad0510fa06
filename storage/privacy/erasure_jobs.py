"""Erasures that have begun, the messages that they still have to remove, and what waits for a scrub."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from storage.database import Session, Snapshot
from storage.model.messages import COLUMNS, StoredMessage
from storage.moderation.lookups import IN_CHANNELS, in_channels
from storage.privacy import scores
from storage.privacy.erasures import Choice
from storage.privacy.metadata import OF_MEMBER
from storage.servers import cursors
from storage.servers.cursors import Cursor


class ErasureScope(StrEnum):
    AUTHOR = "author"
    PLACE = "place"
    """A channel with its threads, or one thread."""
    SERVER = "server"


class Erasure(NamedTuple):
    guild: int
    scope: str
    id: int = 0
    """The Discord ID of the member, channel or thread."""
    label: str = ""
    """A named style's label. Its row number can't identify it, because row numbers are reused."""


_MOST_AUTHORS = 100
_IS_THIS = "guild = :guild AND scope = :scope AND id = :id AND label = :label"
_STYLE = "(SELECT id FROM styles WHERE guild = :guild AND member = :id AND label = :label)"
_CHANNEL = "(SELECT id FROM channels WHERE guild = :guild AND discord_id = :id)"

# The parts of each scope. They don't overlap, and each has an index.
_PARTS: dict[str, list[str]] = {
    ErasureScope.AUTHOR: [
        f"style = {_STYLE}",
        # The member's messages that are stored under a name, because the file that brought them gave no more.
        f"guild = :guild AND key IN (SELECT key FROM {OF_MEMBER}) AND style <> coalesce({_STYLE}, 0)",
    ],
    ErasureScope.PLACE: [
        f"channel = {_CHANNEL}",
        f"source = :id AND source <> 0 AND guild + 0 = :guild AND channel <> coalesce({_CHANNEL}, 0)",
    ],
    ErasureScope.SERVER: ["guild = :guild"],
}


async def begin(transaction: Session, erasures: Sequence[Erasure]) -> None:
    await transaction.bulk("INSERT INTO erasing (guild, scope, id, label) {rows} ON CONFLICT DO NOTHING", erasures)


async def is_open(session: Session, erasure: Erasure) -> bool:
    return bool(await session.query(f"SELECT 1 FROM erasing WHERE {_IS_THIS}", **erasure._asdict()))


async def unfinished(session: Session) -> list[Erasure]:
    return [Erasure(*row) for row in await session.query("SELECT guild, scope, id, label FROM erasing")]


async def of_opted_out(session: Session, member: int | None = None) -> list[Erasure]:
    """An erasure for each server that holds text or metadata of this member, or by any, in spite of an opt-out."""
    found = await session.query(
        " UNION ".join(
            f"""SELECT guild, held.member FROM consents CROSS JOIN {table} AS held
            WHERE held.member = consents.member AND held.member <> 0 AND choice = '{Choice.ERASED}'
            AND consents.member BETWEEN :first AND :last"""
            for table in ("styles", "message_metadata")
        ),
        first=member or 1,
        last=member or 2**63 - 1,
    )
    return [Erasure(guild, ErasureScope.AUTHOR, id_) for guild, id_ in found]


async def remaining(session: Session, erasure: Erasure, *, limit: int) -> list[StoredMessage]:
    found: list[StoredMessage] = []
    for part in _PARTS[erasure.scope]:
        sql = f"SELECT {COLUMNS} FROM messages WHERE {part} LIMIT :limit"
        found += map(StoredMessage._make, await session.query(sql, **erasure._asdict(), limit=limit - len(found)))
    return found


def size(snapshot: Snapshot, erasure: Erasure, channels: Sequence[int] | None = None) -> int:
    """How many messages an erasure covers in these channels, or with None in all."""
    return sum(_for_each_part(snapshot, erasure, "count(*)", channels))


def latest(snapshot: Snapshot, erasure: Erasure) -> int:
    """The Unix second of the latest message that an erasure covers, or 0."""
    return max(_for_each_part(snapshot, erasure, "coalesce(max(sent), 0)"))


def _for_each_part(
    snapshot: Snapshot, erasure: Erasure, aggregate: str, channels: Sequence[int] | None = None
) -> list[int]:
    within = "" if channels is None else f"AND {IN_CHANNELS}"  # without it, a count needs only an index
    queries = (f"SELECT {aggregate} FROM messages WHERE {part} {within}" for part in _PARTS[erasure.scope])
    return [snapshot.query(sql, **erasure._asdict(), **in_channels(channels))[0][0] for sql in queries]


def authors(snapshot: Snapshot, erasure: Erasure, channels: Sequence[int] | None) -> list[tuple[int, str, str, int]]:
    """(member, name, handle, messages) of the main authors of what an erasure covers in these channels, or in all."""
    whole, *others = _PARTS[erasure.scope]  # the first is a whole style, channel or server, which the tallies count
    parts = [
        f"""SELECT styles.id AS style, sum(messages) AS number FROM styles CROSS JOIN tallies
        WHERE guild = :guild AND style = styles.id AND {whole} AND {IN_CHANNELS} GROUP BY styles.id""",
        *(f"SELECT style, 1 FROM messages WHERE {part} AND {IN_CHANNELS}" for part in others),
    ]
    return snapshot.query(
        f"""SELECT member, name, handle, CAST(sum(number) AS BIGINT)
        FROM ({" UNION ALL ".join(parts)}) AS covered CROSS JOIN styles
        WHERE styles.id = style AND NOT (member = 0 AND label = '') GROUP BY styles.id, member, name, handle
        ORDER BY 4 DESC, styles.id LIMIT {_MOST_AUTHORS}""",
        **erasure._asdict(),
        **in_channels(channels),
    )


async def clear_cursors(transaction: Session, erasure: Erasure, *, now: int, gone: bool = False) -> None:
    """Let training read history from the start again, while catching up reads nothing before `now`, a Discord ID."""
    if erasure.scope == ErasureScope.AUTHOR:
        return
    guild, where = erasure.guild, "guild = :guild"
    if erasure.scope == ErasureScope.PLACE:
        where += f""" AND (source = :id OR source IN
            (SELECT source FROM cursors WHERE guild = :guild AND name = '{Cursor.PARENT}' AND position = :id))"""
    kept = [] if gone else [Cursor.LISTENED.value, Cursor.RECEIVED.value]
    this = {"guild": guild, "id": erasure.id}
    await transaction.query(f"DELETE FROM cursors WHERE {where} AND NOT (name = ANY(:kept))", **this, kept=kept)
    await transaction.query(
        f"UPDATE cursors SET position = :now WHERE {where} AND name = '{Cursor.LISTENED}'", **this, now=now
    )
    if erasure.scope == ErasureScope.PLACE and not gone:  # only channels have a listening cursor, threads don't
        await cursors.save(transaction, guild, {(erasure.id, Cursor.CAUGHT_UP): now})


async def finish(transaction: Session, erasure: Erasure) -> None:
    """Call it in the transaction that removes the last message."""
    await transaction.query(f"DELETE FROM erasing WHERE {_IS_THIS}", **erasure._asdict())
    if erasure.scope == ErasureScope.AUTHOR:
        await scores.erase(transaction, guild=erasure.guild, member=erasure.id)
    elif erasure.scope == ErasureScope.PLACE:
        await transaction.query(f"DELETE FROM channels WHERE id = {_CHANNEL}", guild=erasure.guild, id=erasure.id)
    elif erasure.scope == ErasureScope.SERVER:
        await scores.erase(transaction, guild=erasure.guild)
        for rows in ("styles WHERE guild", "channels WHERE guild", "guilds WHERE id"):
            await transaction.query(f"DELETE FROM {rows} = :guild", guild=erasure.guild)


async def drop_channel_settings(transaction: Session, guild: int, *, channel: int) -> None:
    for table in ("settings", "daily_haiku"):
        await transaction.query(
            f"DELETE FROM {table} WHERE guild = :guild AND channel = :channel", guild=guild, channel=channel
        )


async def drop_server_settings(transaction: Session, guild: int) -> None:
    """All that is held of a server besides its text and the IDs of what must not come back."""
    for table in ("settings", "daily_haiku", "blocks", "ignores", "role_holders", "presence"):
        await transaction.query(f"DELETE FROM {table} WHERE guild = :guild", guild=guild)


def places(snapshot: Snapshot, guild: int) -> dict[int, int]:
    """Each Discord channel and thread that text is held from, with the channel that it is filed under."""
    # The rows are read in the order of their numbers, which is several times faster than in that of the index.
    found = snapshot.query(
        """SELECT source, discord_id FROM (SELECT DISTINCT source, channel FROM messages WHERE id IN (
            SELECT id FROM messages WHERE channel IN (SELECT id FROM channels WHERE guild = :guild AND discord_id <> 0)
            ORDER BY id)) AS used
        JOIN channels ON channels.id = used.channel""",
        guild=guild,
    )
    return {source: channel for source, channel in found if source} | {channel: channel for _, channel in found}


def expired(snapshot: Snapshot, guild: int, *, oldest: int, after: int, below: int, limit: int) -> list[int]:
    """The keys between two bounds, in order, of chat sent before a Unix second."""
    found = snapshot.query(
        """SELECT key FROM messages WHERE guild = :guild AND key > :after AND key < :below
        AND book = 0 AND sent < :oldest ORDER BY key LIMIT :limit""",
        guild=guild,
        oldest=oldest,
        after=after,
        below=below,
        limit=limit,
    )
    return [key for (key,) in found]


async def guilds_that_set(session: Session, name: str) -> list[int]:
    found = await session.query("SELECT guild FROM settings WHERE name = :name AND channel = 0", name=name)
    return [guild for (guild,) in found]


async def unscrubbed(session: Session) -> list[tuple[int, int, int]]:
    """(guild, the Unix second of its first deletion since the last scrub, how many there have been)."""
    return await session.query("SELECT guild, since, deletions FROM unscrubbed")


async def note_scrub(transaction: Session, covered: Sequence[tuple[int, int, int]], *, began: float) -> None:
    """Clear what `unscrubbed` gave before a scrub. A deletion since then waits for the next."""
    for guild, since, deletions in covered:
        this = {"guild": guild, "since": since}
        where = "WHERE guild = :guild AND since = :since"
        await transaction.query(f"DELETE FROM unscrubbed {where} AND deletions = :count", **this, count=deletions)
        await transaction.query(f"UPDATE unscrubbed SET since = :began {where}", **this, began=int(began))
