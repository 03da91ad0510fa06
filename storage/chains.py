"""The reads behind a reply. Rows of a chain come as (word, count, mark) triples, in order of word."""

from array import array
from collections.abc import Sequence

from storage.database import Snapshot


def _ways(column: str, where: str) -> str:
    return f"""SELECT {column}, CAST(sum(count) AS BIGINT), CAST(sum(mark) AS BIGINT) FROM transitions
        WHERE style = :style AND word = :word {where} AND NOT (channel = ANY(:hidden))
        GROUP BY {column} ORDER BY {column}"""


_AFTER = _ways("next", "AND previous = :other")
_FOLLOWING = _ways("next", "")
_BEFORE = _ways("previous", "AND next = :other")
_BEFORE_AMONG = _ways("previous", "AND previous = ANY(:among) AND next = :other")
_PRECEDING = _ways("previous", "")


def after(snapshot: Snapshot, style: int, hidden: Sequence[int], *, word: int, previous: int | None) -> "array[int]":
    """What follows a word, in any context or after one previous word, outside the hidden channels."""
    sql = _FOLLOWING if previous is None else _AFTER
    return snapshot.triples(sql, style=style, hidden=hidden, word=word, other=previous)


def before(
    snapshot: Snapshot, style: int, hidden: Sequence[int], *, word: int, following: int | None, among: Sequence[int]
) -> "array[int]":
    """The same, backwards. The key doesn't lead there, so `among` can name words to try in place of a long scan."""
    sql = _PRECEDING if following is None else _BEFORE_AMONG if among else _BEFORE
    return snapshot.triples(sql, style=style, hidden=hidden, word=word, other=following, among=among)


def word(snapshot: Snapshot, word_id: int) -> tuple[str, str, int]:
    """A word's text, folded form and count."""
    return snapshot.query("SELECT text, folded, count FROM words WHERE id = :id", id=word_id)[0]


def spellings(snapshot: Snapshot, guild: int, folded: str) -> list[tuple[int, str, int]]:
    """The ID, text and count of each word that folds to this one, in any channel, commonest first."""
    return snapshot.query(
        "SELECT id, text, count FROM words WHERE guild = :guild AND folded = :folded ORDER BY count DESC, text",
        guild=guild,
        folded=folded,
    )


def revision(snapshot: Snapshot, guild: int) -> tuple[int, int]:
    """A guild's revision and its own style, each 0 if there is none."""
    [(number, style)] = snapshot.query(
        """SELECT (SELECT revision FROM guilds WHERE id = :guild),
        (SELECT id FROM styles WHERE guild = :guild AND member = 0 AND label = '')""",
        guild=guild,
    )
    return number or 0, style or 0


def hidden_channels(snapshot: Snapshot, guild: int, audience: Sequence[int]) -> tuple[int, ...]:
    """The small numbers of the channels that aren't among the audience's Discord IDs."""
    found = snapshot.query(
        "SELECT id FROM channels WHERE guild = :guild AND NOT (discord_id = ANY(:audience)) ORDER BY id",
        guild=guild,
        audience=audience,
    )
    return tuple(channel for (channel,) in found)


def size(snapshot: Snapshot, style: int, hidden: Sequence[int]) -> int:
    """How many transitions a style has counted outside the hidden channels."""
    [(total,)] = snapshot.query(
        "SELECT CAST(sum(transitions) AS BIGINT) FROM tallies WHERE style = :style AND NOT (channel = ANY(:hidden))",
        style=style,
        hidden=hidden,
    )
    return total or 0


def blocks(snapshot: Snapshot, guild: int) -> tuple[tuple[str, int], ...]:
    """Each phrase that a server has blocked (1) or lifted from the defaults (0)."""
    return tuple(snapshot.query("SELECT phrase, blocked FROM blocks WHERE guild = :guild ORDER BY phrase", guild=guild))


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


def has_sentence(snapshot: Snapshot, guild: int, style: int | None, hidden: Sequence[int], sentence: str) -> bool:
    """Whether a style, or with None anyone, wrote exactly this sentence outside the hidden channels. It scans."""
    whose = "guild = :guild" if style is None else "style = :style"
    return bool(
        snapshot.query(
            f"""SELECT 1 FROM messages WHERE {whose} AND NOT (channel = ANY(:hidden))
            AND replace(:edge || text || :edge, :line, '') <> :edge || text || :edge LIMIT 1""",
            guild=guild,
            style=style,
            hidden=hidden,
            edge="\n",
            line=f"\n{sentence}\n",
        )
    )
