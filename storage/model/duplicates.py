"""Finding messages by when they were sent, to match those that were imported without IDs to those that have them."""

from collections.abc import Sequence
from typing import NamedTuple

from storage.database import Session


class Candidate(NamedTuple):
    """One side of a possible match. The member, channel and source are Discord's IDs, and 0 is unknown."""

    key: int
    sent: float
    member: int
    channel: int
    source: int
    edited: int
    text: str
    """Empty if the text isn't held."""


_STORED = "key, sent, member, discord_id, source, edited, text"
_JOINED = "messages CROSS JOIN styles CROSS JOIN channels WHERE styles.id = style AND channels.id = channel"


async def stored(session: Session, guild: int, keys: Sequence[int]) -> list[Candidate]:
    found = await session.query(
        f"SELECT {_STORED} FROM {_JOINED} AND messages.guild = :guild AND key = ANY(:keys)", guild=guild, keys=keys
    )
    return list(map(Candidate._make, found))


async def without_id(
    session: Session, guild: int, *, seconds: Sequence[int], members: Sequence[int]
) -> list[Candidate]:
    """The stored chat without IDs that these members sent in these Unix seconds. Member 0 is any named author."""
    # Without the hint, SQLite chooses the index of keys, and reads every message that has no ID.
    found = await session.query(
        f"""SELECT {_STORED} FROM {_JOINED} AND messages.guild = :guild AND /* likely */ (key < 0) AND book = 0
        AND sent = ANY(:seconds) AND member + 0 = ANY(:members) ORDER BY sent, messages.id""",
        guild=guild,
        seconds=seconds,
        members=members,
    )
    return list(map(Candidate._make, found))


async def any_with_id(session: Session, guild: int, *, low: int, high: int) -> bool:
    """Whether any message, stored or removed, lies in a range of Discord IDs."""
    exists = (
        f"EXISTS (SELECT 1 FROM {table} WHERE guild = :guild AND key >= :low AND key < :high)"
        for table in ("messages", "message_metadata")
    )
    return bool((await session.query(f"SELECT {' OR '.join(exists)}", guild=guild, low=low, high=high))[0][0])


async def with_id(transaction: Session, guild: int, ranges: Sequence[tuple[int, int]]) -> list[Candidate]:
    """The messages, stored or removed, in ranges of Discord IDs that don't overlap. Some may come twice."""
    ranged = "WITH ranges (server, low, high) AS ({rows}) SELECT"
    within = "guild = server AND key >= low AND key < high"
    rows = [(guild, low, high) for low, high in ranges]
    removed = await transaction.bulk(
        f"{ranged} key, 0, member, channel, source, edited, '' FROM ranges CROSS JOIN message_metadata WHERE {within}",
        rows,
    )
    held = await transaction.bulk(f"{ranged} {_STORED} FROM ranges CROSS JOIN {_JOINED} AND messages.{within}", rows)
    return list(map(Candidate._make, (*removed, *held)))
