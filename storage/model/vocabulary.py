"""Looking words up by their folded form. Every query seeks in an index, so the number of words hardly matters."""

from collections.abc import Sequence
from dataclasses import dataclass

from storage.database import Snapshot
from storage.model import text_rows

_ROWS_COUNTED = 100
"""Of each word's transitions. It is enough to tell a common word from a rare one."""
_MOST_LISTED = 2_000


@dataclass(frozen=True, kw_only=True)
class StoredVocabulary:
    """A server's words. Only `uses` is limited to the styles, outside the hidden channels."""

    snapshot: Snapshot
    guild: int
    styles: Sequence[int]
    hidden: Sequence[int]

    def uses(self, folded: Sequence[str]) -> dict[str, int]:
        found = self.snapshot.query(
            f"""SELECT folded, (SELECT CAST(sum(count) AS BIGINT) FROM (
                SELECT count FROM transitions WHERE style = ANY(:styles) AND word = words.id
                AND NOT (channel = ANY(:hidden)) LIMIT {_ROWS_COUNTED}) AS counted)
            FROM words WHERE guild = :guild AND folded = ANY(:words)""",
            guild=self.guild,
            styles=list(self.styles),
            hidden=self.hidden,
            words=list(folded),
        )
        uses: dict[str, int] = {}
        for word, count in found:
            if count:
                uses[word] = uses.get(word, 0) + count
        return uses

    def beginnings(self, prefixes: Sequence[str]) -> list[str]:
        found = self.snapshot.query(
            f"""SELECT prefix, (SELECT min(folded) FROM words WHERE guild = :guild AND folded >= prefix)
            FROM ({text_rows.table("prefix")}) AS wanted""",
            guild=self.guild,
            rows=text_rows.parameter(zip(prefixes)),
        )
        return sorted({prefix for prefix, first in found if first and first.startswith(prefix)})

    def starting_with(self, prefix: str) -> list[str]:
        found = self.snapshot.query(
            f"""SELECT folded FROM words WHERE guild = :guild AND folded >= :first AND folded < :last
            ORDER BY folded LIMIT {_MOST_LISTED}""",
            guild=self.guild,
            first=prefix,
            last=prefix + "\U0010ffff",
        )
        return [word for (word,) in found]
