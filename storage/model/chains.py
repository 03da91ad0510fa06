"""The short reads behind a reply: sizes, words, and the rows of the textbook chain."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from storage.database import ResultRow, Snapshot
from storage.model.bulk_text import SEPARATOR

_ALLOWED = "NOT (channel = ANY(:hidden))"
_COUNTED = "text <> '' AND shuffle + 0 >= 0"  # an upgrade counts the messages whose shuffle is negative
_SPELLED = "= ANY(ARRAY(SELECT id FROM words WHERE guild = :guild AND folded = :{}))"


@dataclass(frozen=True, kw_only=True)
class StyleChain:
    """One style's transitions between folded words, and the messages that they count, outside the hidden channels."""

    snapshot: Snapshot
    guild: int
    style: int
    is_server: bool
    hidden: Sequence[int]

    def has(self, word: str, *, after: str | None = None) -> bool:
        """Whether a word was learned, straight after another if one is given."""
        before = "" if after is None else f"AND previous {_SPELLED.format('after')}"
        sql = f"""SELECT 1 FROM transitions
            WHERE style = :style AND word {_SPELLED.format("word")} {before} AND {_ALLOWED} LIMIT 1"""
        return bool(self._query(sql, word=word, after=after))

    def successor(self, word: str, number: int) -> str | None:
        """What follows a word, if anything does. "" is a sentence's edge.

        A large random number picks each successor in proportion to its count. It reads all the word's rows: one for
        each word before it, word after it and channel.
        """
        rows = f"""transitions WHERE style = :style AND word {_SPELLED.format("word") if word else "= 0"}
            AND next + 0 >= 0 AND {_ALLOWED}"""
        found = self._query(
            f"""SELECT coalesce((SELECT folded FROM words WHERE id = next), '')
            FROM (SELECT next, sum(count) OVER (ROWS UNBOUNDED PRECEDING) AS reached FROM {rows}) AS running
            WHERE reached > (SELECT CAST(:number AS BIGINT) % sum(count) FROM {rows}) LIMIT 1""",
            word=word,
            number=number,
        )
        return found[0][0] if found else None

    def row_numbers(self) -> range:
        """It covers the row numbers of all messages, of every guild."""
        [(lowest, highest)] = self._query("SELECT (SELECT min(id) FROM messages), (SELECT max(id) FROM messages)")
        return range(lowest or 0, (highest or 0) + 1)

    def texts(self, row_numbers: Sequence[int]) -> list[str]:
        """Of the messages with these numbers, the ones that the style counts."""
        # Adding 0 keeps the planner on the primary key.
        own = "style + 0 = :style" + " OR book + 0 = 0" * self.is_server
        [(texts,)] = self._query(
            f"""SELECT string_agg(text, :separator) FROM messages
            WHERE id = ANY(:ids) AND guild + 0 = :guild AND ({own}) AND {_ALLOWED} AND {_COUNTED}""",
            separator=SEPARATOR,
            ids=row_numbers,
        )
        return texts.split(SEPARATOR) if texts else []

    def _query(self, sql: str, **more: object) -> list[ResultRow]:
        return self.snapshot.query(sql, guild=self.guild, style=self.style, hidden=self.hidden, **more)


def spellings(snapshot: Snapshot, guild: int, folded: str) -> list[tuple[int, str, int]]:
    """The ID, text and count of each word that folds to this one, in any channel, commonest first."""
    return snapshot.query(
        "SELECT id, text, count FROM words WHERE guild = :guild AND folded = :folded ORDER BY count DESC, text",
        guild=guild,
        folded=folded,
    )


class Overview(NamedTuple):
    revision: int
    server: int
    """The guild's own style. Like the revision, it is 0 if nothing has been learned."""
    hidden: tuple[int, ...]
    """The small numbers of the channels that aren't among the audience."""
    sizes: dict[int, int]
    """What `sizes` gives for the guild's own style."""


def overview(snapshot: Snapshot, guild: int, audience: Sequence[int] | None) -> Overview:
    """What every reply needs first, in one query. The audience is Discord's IDs, or None for every channel."""
    (_, revision, server), *channels = snapshot.query(
        """WITH server AS (SELECT id FROM styles WHERE guild = :guild AND member = 0 AND label = '')
        SELECT -1, (SELECT revision FROM guilds WHERE id = :guild), (SELECT id FROM server)
        UNION ALL SELECT id, discord_id,
            (SELECT transitions FROM tallies WHERE style = (SELECT id FROM server) AND channel = channels.id)
        FROM channels WHERE guild = :guild ORDER BY 1""",
        guild=guild,
    )
    allowed = {discord_id for _, discord_id, _ in channels} if audience is None else set(audience)
    return Overview(
        revision or 0,
        server or 0,
        tuple(channel for channel, discord_id, _ in channels if discord_id not in allowed),
        {channel: size for channel, discord_id, size in channels if size is not None and discord_id in allowed},
    )


def sizes(snapshot: Snapshot, style: int, hidden: Sequence[int]) -> dict[int, int]:
    """How many transitions a style has counted in each channel that isn't hidden."""
    sql = "SELECT channel, transitions FROM tallies WHERE style = :style AND NOT (channel = ANY(:hidden))"
    return dict(snapshot.query(sql, style=style, hidden=hidden))


def largest_named_style(snapshot: Snapshot, guild: int, hidden: Sequence[int]) -> tuple[int, str] | None:
    """The ID and name of the author, not a member, with the most text outside the hidden channels."""
    found = snapshot.query(
        """SELECT styles.id, name FROM styles JOIN tallies ON tallies.style = styles.id
        WHERE guild = :guild AND member = 0 AND label <> '' AND NOT (channel = ANY(:hidden))
        GROUP BY styles.id, name ORDER BY sum(transitions) DESC LIMIT 1""",
        guild=guild,
        hidden=hidden,
    )
    return found[0] if found else None
