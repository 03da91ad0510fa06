"""What is held about one member, on every server."""

from collections.abc import Sequence
from typing import NamedTuple

from storage.database import Session, Snapshot, integers
from storage.privacy.erasures import Choice, ErasureKind

_STYLE = "(SELECT id FROM styles WHERE guild = :guild AND member = :member AND label = '')"


class Consent(NamedTuple):
    choice: Choice | None = None
    erased_at: int = 0


async def consent(session: Session, member: int) -> Consent:
    found = await session.query("SELECT choice, erased_at FROM consents WHERE member = :member", member=member)
    return Consent(Choice(found[0][0]), found[0][1]) if found else Consent()


async def choose(transaction: Session, member: int, choice: Choice, *, erased_at: int) -> None:
    await transaction.bulk(
        """INSERT INTO consents (member, choice, erased_at) {rows}
        ON CONFLICT (member) DO UPDATE SET choice = excluded.choice, erased_at = excluded.erased_at""",
        [(member, str(choice), erased_at)],
    )


async def styles(session: Session, member: int) -> list[tuple[int, str, str]]:
    """(guild, name, handle) for each server that holds their text."""
    return await session.query(
        "SELECT guild, name, handle FROM styles WHERE member = :member AND member <> 0 ORDER BY guild", member=member
    )


async def by_style(session: Session, styles: Sequence[int]) -> dict[int, int]:
    """The member of each style, or 0 for a named author."""
    return dict(await session.query("SELECT id, member FROM styles WHERE id = ANY(:styles)", styles=styles))


def forgotten(snapshot: Snapshot, member: int) -> list[tuple[int, int]]:
    """(guild, Unix second) wherever an admin had them forgotten."""
    return snapshot.query(
        f"SELECT guild, at FROM erasures WHERE kind = {ErasureKind.MEMBER} AND id = :member ORDER BY guild",
        member=member,
    )


def row_numbers(snapshot: Snapshot, guild: int, *, member: int) -> list[int]:
    """The row numbers of their messages, in the order in which they were learned."""
    sql = f"SELECT id FROM messages WHERE style = {_STYLE}"
    return sorted(integers(snapshot, sql, 1, guild=guild, member=member)[:, 0].tolist())


def messages(snapshot: Snapshot, guild: int, *, member: int, ids: Sequence[int]) -> list[tuple[int, int, int, str]]:
    """(key, Discord channel or thread, Unix second, text) for those of these row numbers that are still theirs."""
    return snapshot.query(
        f"""SELECT key, CASE WHEN source = 0 THEN discord_id ELSE source END, sent, text
        FROM messages JOIN channels ON channels.id = channel
        WHERE messages.id = ANY(:ids) AND style + 0 = {_STYLE} ORDER BY messages.id""",
        guild=guild,
        member=member,
        ids=ids,
    )
