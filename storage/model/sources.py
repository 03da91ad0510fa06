"""Finding the messages that a reply is made from: at random, by the words that they hold, or near other messages."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from storage.database import ResultRow, Snapshot
from storage.model import text_rows
from storage.model.messages import SHUFFLE_RANGE

_MOST_ROWS_ADDED = 2_000
_ALLOWED = "NOT (channel = ANY(:hidden))"
_SAYABLE = "has_secret = 0"
"""Version 0.1 stored some secrets and bots' commands."""
_COLUMNS = "id, key, text"


class SourceMessage(NamedTuple):
    id: int
    """The row's number. Messages that were learned one after the other have neighbouring numbers."""
    key: int
    text: str


class Match(NamedTuple):
    id: int
    key: int
    text: str
    holds: str
    """Which of the things that were looked for it holds."""


class Row(NamedTuple):
    uses: int
    source: int
    """The sum of the IDs of the messages that were counted."""


TrigramRows = dict[int, Row]
"""One trigram's row in each channel that has it."""


def _word(column: str) -> str:
    return f"(SELECT id FROM words WHERE guild = :guild AND text = {column})"


_NUMBERED = f"""WITH numbered AS MATERIALIZED (
    SELECT place, a, b, coalesce({_word("a")}, 0) AS first, {_word("b")} AS second,
        coalesce({_word("c")}, 0) AS third
    FROM ({text_rows.table("a", "b", "c")}) AS wanted)"""
"""The table `numbered`, with the place of each trigram in `:rows`, its first two words and the IDs of all three."""
_SPELLED = f"""WITH numbered AS MATERIALIZED (
    SELECT text AS b, coalesce({_word(":near")}, 0) AS first, id AS second
    FROM words WHERE guild = :guild AND folded = :folded ORDER BY count DESC, text LIMIT :ways)"""
"""The same for the pairs of one word, `:near`, with each of the commonest ways to write another."""


def _sources_around(where: str, column: str, pivot: str, *, one_each: bool = False) -> str:
    """The messages that are named by the rows on either side of a pivot, or `one_each` for the column's values."""
    source, grouped = ("max(source)", f"GROUP BY {column}") if one_each else ("source", "")
    rows = f"SELECT {source} AS source FROM transitions WHERE style = :style AND {where} AND count = 1 AND {_ALLOWED}"
    order = f"{pivot} {grouped} ORDER BY {column}"
    return f"""SELECT source FROM ({rows} AND {column} >= {order} LIMIT :each) AS later
        UNION ALL SELECT source FROM ({rows} AND {column} < {order} DESC LIMIT :each) AS earlier"""


_SOURCES_OF_A_WORD = _sources_around("word = second", "previous", "first")
_SOURCES_OF_A_PAIR = _sources_around("word = second AND previous = first", "next", "third", one_each=True)
"""A trigram has a row in each channel, but sentences that go on with the same word make no jump with each other."""


@dataclass(frozen=True, kw_only=True)
class StyleSources:
    """The messages of one style, outside the hidden channels."""

    snapshot: Snapshot
    guild: int
    style: int
    hidden: Sequence[int]
    channels: Sequence[int] | None
    """For the server's own style, the channels that aren't hidden. None for any other style."""

    @property
    def _own(self) -> str:
        return f"style = :style AND {_ALLOWED}" if self.channels is None else "channel = ANY(:channels) AND book = 0"

    def sample(self, *, start: float, share: float, limit: int) -> list[SourceMessage]:
        """One message for each different text in a share of all texts. `start`, from 0 to 1, picks the share."""
        low = int(start * SHUFFLE_RANGE)
        high = low + int(min(share, 1) * SHUFFLE_RANGE)
        part = f"SELECT min(id) FROM messages WHERE {self._own} AND shuffle >= {{}} AND shuffle < {{}} GROUP BY shuffle"
        ids = f"{part.format(':low', ':high')} UNION ALL {part.format(0, ':wrapped')} LIMIT :limit"
        return self._messages(f"id IN ({ids})", low=low, high=high, wrapped=high - SHUFFLE_RANGE, limit=limit)

    def with_pairs(self, trigrams: Sequence[tuple[str, str, str]], *, each: int, most: int) -> list[Match]:
        """For each trigram in turn, some messages that hold its first two words. Among many, the third picks which."""
        rows, pair = text_rows.parameter(trigrams), "trim(a || ' ' || b)"
        return self._matches(_NUMBERED, _SOURCES_OF_A_PAIR, pair, each, most, rows=rows) if trigrams else []

    def with_words(self, pairs: Sequence[tuple[str, str]], *, each: int, most: int) -> list[Match]:
        """For each pair in turn, some messages that hold its second word. Among many, the first picks which."""
        rows = text_rows.parameter((*pair, "") for pair in pairs)
        return self._matches(_NUMBERED, _SOURCES_OF_A_WORD, "b", each, most, rows=rows) if pairs else []

    def with_spellings(self, folded: str, *, near: str, ways: int, each: int, most: int) -> list[Match]:
        """The same for the commonest `ways` to write a folded word. Among many, the word `near` picks which."""
        return self._matches(_SPELLED, _SOURCES_OF_A_WORD, "b", each, most, folded=folded, near=near, ways=ways)

    def near(self, ids: Sequence[int]) -> list[SourceMessage]:
        """The style's messages among these row numbers."""
        # Adding 0 keeps the planner on the primary key.
        own = self._own.replace("style =", "style + 0 =").replace("channel =", "channel + 0 =")
        return self._messages(f"id = ANY(:ids) AND {own}", ids=ids)

    def containing(self, text: str, *, among: int, limit: int) -> list[SourceMessage]:
        """Different messages that contain some text. It scans, so it looks at no more than `among` messages."""
        scanned = f"SELECT id, text FROM messages WHERE {self._own} LIMIT :among"
        ids = f"SELECT min(id) FROM ({scanned}) AS scanned WHERE replace(text, :text, '') <> text GROUP BY text"
        return self._messages(f"id IN ({ids} LIMIT :limit)", text=text, among=among, limit=limit)

    def spellings(self, folded: Sequence[str]) -> dict[str, list[tuple[str, int]]]:
        """How each folded word is written anywhere on the server, and how often, the commonest way first."""
        found = defaultdict(list)
        for word, text, count in self._query(
            "SELECT folded, text, count FROM words WHERE guild = :guild AND folded = ANY(:words)", words=list(folded)
        ):
            found[word].append((text, count))
        return {word: sorted(ways, key=lambda way: (-way[1], way[0])) for word, ways in found.items()}

    def repeated(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
        """The pairs that have a row with a count above 1. A first word of "" stands for any."""
        exists = f"""(SELECT 1 FROM transitions WHERE style = :style AND word = second AND count > 1 AND {_ALLOWED}
            {"AND previous = first" if pairs[0][0] else ""} LIMIT 1)"""
        found = self._for_each(exists, [(*pair, "") for pair in pairs])
        return [pair for pair, (is_repeated,) in zip(pairs, found, strict=True) if is_repeated]

    def rows(self, trigrams: Sequence[tuple[str, str, str]]) -> list[TrigramRows]:
        sql = f"""{_NUMBERED} SELECT place, channel, count, source FROM numbered CROSS JOIN transitions
            WHERE style = :style AND word = second AND previous = first AND next = third AND {_ALLOWED}"""
        found: list[TrigramRows] = [{} for _ in trigrams]
        for place, channel, count, source in self._query(sql, rows=text_rows.parameter(trigrams)):
            found[place][channel] = Row(count, source)
        return found

    def pair_counts(self, pairs: Sequence[tuple[str, str]]) -> list[int]:
        """How often each pair was learned. The commonest pairs are counted only in part."""
        total = f"""(SELECT CAST(coalesce(sum(count), 0) AS BIGINT) FROM (SELECT count FROM transitions
            WHERE style = :style AND word = second AND previous = first AND {_ALLOWED}
            LIMIT {_MOST_ROWS_ADDED}) AS counted)"""
        return [count for (count,) in self._for_each(total, [(*pair, "") for pair in pairs])]

    def _matches(self, table: str, sources: str, holds: str, each: int, most: int, **more: object) -> list[Match]:
        """The `sources` for each row of a `table` named `numbered`. `holds` gives the text that the row stands for."""
        # The cross join keeps SQLite to the rows' order, so that the limit leaves out the last ones.
        sql = f"""{table} SELECT {_COLUMNS}, {holds} FROM numbered CROSS JOIN messages
            WHERE id = ANY(ARRAY({sources})) AND {_SAYABLE} LIMIT :most"""
        return list(map(Match._make, self._query(sql, each=each // 2, most=most, **more)))

    def _for_each(self, column: str, trigrams: Sequence[tuple[str, str, str]]) -> list[ResultRow]:
        """One row for each trigram. `column` may use the IDs of its words: first, second and third."""
        if not trigrams:
            return []
        sql = f"{_NUMBERED} SELECT {column} FROM numbered ORDER BY place"
        return self._query(sql, rows=text_rows.parameter(trigrams))

    def _messages(self, where: str, **parameters: object) -> list[SourceMessage]:
        found = self._query(f"SELECT {_COLUMNS} FROM messages WHERE {where} AND {_SAYABLE} ORDER BY id", **parameters)
        return list(map(SourceMessage._make, found))

    def _query(self, sql: str, **more: object) -> list[ResultRow]:
        return self.snapshot.query(
            sql, guild=self.guild, style=self.style, hidden=self.hidden, channels=self.channels, **more
        )
