"""Reading every count and message of a guild, a page at a time, and clearing what is wrong."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from storage.database import ResultRow, Session, Snapshot, integers
from storage.model.counts import EVERYTHING
from storage.model.messages import COLUMNS, StoredMessage
from storage.model.styles import TOTAL

PAGE = 20_000
_STYLES_A_QUERY = 200

_STYLES = "(SELECT id FROM styles WHERE guild = :guild)"
_CHANNELS = "(SELECT id FROM channels WHERE guild = :guild)"
_TALLIES = f"tallies WHERE style IN {_STYLES} OR (style = {EVERYTHING} AND channel IN {_CHANNELS})"
_IS_NAMELESS = """NOT (EXISTS (SELECT 1 FROM styles WHERE id = messages.style AND guild = :guild)
    AND EXISTS (SELECT 1 FROM channels WHERE id = messages.channel AND guild = :guild))"""
_NAMELESS = f"messages WHERE guild = :guild AND {_IS_NAMELESS}"
_IDLE_STYLES = """styles WHERE guild = :guild AND NOT (member = 0 AND label = '')
    AND NOT EXISTS (SELECT 1 FROM messages WHERE style = styles.id)"""
_NO_STYLE = "NOT EXISTS (SELECT 1 FROM styles WHERE id = style)"
_ORPHANS = (
    # It jumps from each style to the next, without reading the rows in between.
    f"""transitions WHERE style IN (
        WITH RECURSIVE used (style) AS (
            SELECT min(style) FROM transitions UNION ALL
            SELECT (SELECT min(style) FROM transitions WHERE style > used.style) FROM used WHERE style IS NOT NULL
        ) SELECT style FROM used WHERE {_NO_STYLE})""",
    f"""tallies WHERE (style <> {EVERYTHING} AND {_NO_STYLE})
    OR (style = {EVERYTHING} AND NOT EXISTS (SELECT 1 FROM channels WHERE id = channel))""",
)


def _page_after(select: str, key: Sequence[str], last: Sequence[object] = ()) -> tuple[str, dict[str, object]]:
    """The page after a row, for a query that ends in a WHERE clause and whose first columns are `key`."""
    bounds, columns = {f"after_{name}": value for name, value in zip(key, last, strict=False)}, ", ".join(key)
    after = f"AND ({columns}) > (:{', :'.join(bounds)})" if bounds else ""
    return f"{select} {after} ORDER BY {columns} LIMIT {PAGE}", bounds


def _integer_pages(
    snapshot: Snapshot, select: str, key: Sequence[str], width: int, last: Sequence[int] = (), **parameters: object
) -> Iterator[NDArray[np.int64]]:
    while True:
        sql, bounds = _page_after(select, key, last)
        yield (page := integers(snapshot, sql, width, **parameters, **bounds))
        if len(page) < PAGE:
            return
        last = page[-1].tolist()


def guilds(snapshot: Snapshot) -> list[int]:
    tables = (f"SELECT DISTINCT guild FROM {table}" for table in ("messages", "words", "styles", "channels"))
    return sorted(guild for (guild,) in snapshot.query(" UNION ".join(tables)))


def revision(snapshot: Snapshot, guild: int) -> list[ResultRow]:
    """Two snapshots in which this is equal hold the same messages and counts of the guild."""
    return snapshot.query("SELECT revision FROM guilds WHERE id = :guild", guild=guild)


def message_ids(snapshot: Snapshot, guild: int) -> NDArray[np.int64]:
    """The row numbers of a guild's messages, in order, which is the fastest way to read them."""
    pages = _integer_pages(snapshot, "SELECT key, id FROM messages WHERE guild = :guild", ["key"], 2, guild=guild)
    return np.sort(np.concatenate([page[:, 1].copy() for page in pages]))


def messages(snapshot: Snapshot, guild: int, ids: Sequence[int]) -> list[tuple[int, int, bool, StoredMessage]]:
    """(row number, shuffle, whether its author or channel has no row, message)."""
    sql = f"SELECT id, shuffle, {_IS_NAMELESS}, {COLUMNS} FROM messages WHERE id = ANY(:ids)"
    return [(row[0], row[1], row[2], StoredMessage._make(row[3:])) for row in snapshot.query(sql, guild=guild, ids=ids)]


def words(snapshot: Snapshot, guild: int) -> Iterator[list[ResultRow]]:
    """Pages of (text, folded, id, count)."""
    last: ResultRow = ()
    while True:
        sql, bounds = _page_after("SELECT text, folded, id, count FROM words WHERE guild = :guild", ["text"], last)
        if not (page := snapshot.query(sql, guild=guild, **bounds)):
            return
        yield page
        last = page[-1]


def transitions(snapshot: Snapshot, guild: int) -> Iterator[NDArray[np.int64]]:
    """Pages of (style, word, previous, next, channel, count, source). Small styles share a page."""
    key = ["word", "previous", "next", "channel"]
    rest_of_style = f"SELECT {', '.join(key)}, count, source FROM transitions WHERE style = :style"
    several, _ = _page_after(
        f"SELECT style, {', '.join(key)}, count, source FROM transitions WHERE style = ANY(:styles)", ["style", *key]
    )
    styles = np.sort(integers(snapshot, "SELECT id FROM styles WHERE guild = :guild", 1, guild=guild)[:, 0])
    while len(styles):
        chosen = styles[:_STYLES_A_QUERY].tolist()
        yield (page := integers(snapshot, several, 7, styles=chosen))
        finished = chosen[-1]
        if len(page) == PAGE:
            finished, *last = page[-1].tolist()
            for rest in _integer_pages(snapshot, rest_of_style, key, 6, last, style=finished):
                yield np.insert(rest, 0, finished, axis=1)
        styles = styles[np.searchsorted(styles, finished, "right") :]


def tallies(snapshot: Snapshot, guild: int) -> NDArray[np.int64]:
    return integers(snapshot, f"SELECT style, channel, messages, transitions FROM {_TALLIES}", 4, guild=guild)


def _count(snapshot: Snapshot, rows: str, **parameters: object) -> int:
    return int(snapshot.query(f"SELECT count(*) FROM {rows}", **parameters)[0][0])


def count_wrong_totals(snapshot: Snapshot, guild: int) -> int:
    return _count(snapshot, f"styles WHERE guild = :guild AND total <> {TOTAL}", guild=guild)


def count_idle_styles(snapshot: Snapshot, guild: int) -> int:
    return _count(snapshot, _IDLE_STYLES, guild=guild)


def count_orphans(snapshot: Snapshot) -> int:
    """Counts that belong to no guild."""
    return sum(_count(snapshot, rows) for rows in _ORPHANS)


async def drop_orphans(transaction: Session) -> None:
    for rows in _ORPHANS:
        await transaction.query(f"DELETE FROM {rows}")


async def clear_counts(transaction: Session, guild: int) -> None:
    """Leave only the guild's sound messages, with their authors and channels."""
    for rows in (f"transitions WHERE style IN {_STYLES}", _TALLIES, "words WHERE guild = :guild", _NAMELESS):
        await transaction.query(f"DELETE FROM {rows}", guild=guild)
    await transaction.query(f"DELETE FROM {_IDLE_STYLES}", guild=guild)
    await transaction.query("UPDATE styles SET total = 0 WHERE guild = :guild", guild=guild)


async def row_span(session: Session, guild: int) -> tuple[int, int]:
    """The lowest and highest row number of a guild's messages."""
    sql = "SELECT coalesce(min(id), 1), coalesce(max(id), 0) FROM messages WHERE guild = :guild"
    [(first, last)] = await session.query(sql, guild=guild)
    return first, last


async def in_rows(session: Session, guild: int, *, first: int, last: int) -> list[StoredMessage]:
    """A guild's messages in a range of row numbers, in the order in which they were learned."""
    sql = f"SELECT {COLUMNS} FROM messages WHERE id BETWEEN :first AND :last AND guild + 0 = :guild ORDER BY id"
    return [StoredMessage(*row) for row in await session.query(sql, guild=guild, first=first, last=last)]
