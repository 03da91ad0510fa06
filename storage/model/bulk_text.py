"""The long reads behind letter chains, matrices and styles: stored text in bulk, and a word's whole row."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from storage.database import Snapshot, integers

SEPARATOR = "\x1e"
"""It joins messages. Cleaning takes it for the end of a line, so no stored text holds it."""

_PAGE = 200_000  # characters
_SHORT_MESSAGE = 20  # characters; caps the number of messages where they are shorter still
_FETCHED_AT_ONCE = 1_000  # messages

_USABLE = "text <> '' AND NOT (channel = ANY(:hidden))"

_Batch = list[tuple[str, str]]
"""Each message's text, with "1" if it is marked as holding a secret and "0" if not."""


class NewestMessages:
    """The newest messages of some kind, up to a number of characters. They can be read once."""

    def __init__(self, batches: Iterable[_Batch], most: int) -> None:
        self._batches, self._most = batches, most
        self.whole = True
        """Whether every message fitted. This is known once the pages have been read."""

    def pages(self, screen: Callable[[str], str]) -> Iterator[str]:
        """The cleaned text, a sentence a line, in pieces small enough to handle without holding up other threads.

        A message that is marked as holding a secret is passed through `screen` first.
        """
        page: list[str] = []
        characters, page_end, most_messages = 0, _PAGE, self._most // _SHORT_MESSAGE
        for number, (text, has_secret) in enumerate(chain.from_iterable(self._batches)):
            if characters >= self._most or number == most_messages:
                self.whole = False
                break
            characters += len(text)
            if characters >= page_end and page:
                yield "\n".join(page)
                page, page_end = [], page_end + _PAGE
            if usable := text if has_secret == "0" else screen(text):
                page.append(usable)
        if page:
            yield "\n".join(page)


def of_style(snapshot: Snapshot, style: int, hidden: Sequence[int], *, most: int) -> NewestMessages:
    """No index has a style's messages in order of time, so they are listed first, which is quickest by row number."""
    sql = f"""SELECT id FROM messages WHERE id = ANY(ARRAY(SELECT id FROM messages WHERE style = :style))
        AND {_USABLE} ORDER BY key DESC LIMIT :limit"""
    [ids] = integers(snapshot, sql, 1, style=style, hidden=hidden, limit=most // _SHORT_MESSAGE + 1).T
    parts = (ids[at : at + _FETCHED_AT_ONCE].tolist() for at in range(0, len(ids), _FETCHED_AT_ONCE))
    return NewestMessages((_newest(snapshot, "id = ANY(:ids)", ids=part)[0] for part in parts), most)


def of_server(
    snapshot: Snapshot,
    hidden: Sequence[int],
    *,
    guild: int,
    server: int,
    most: int,
    without: Sequence[int] = (),
    books: bool = False,
) -> NewestMessages:
    """What makes up the server's own voice, less some styles; with `books`, its books too."""
    which = f"""guild = :guild AND key <= :last AND {_USABLE}
        AND (book <= :books OR style = :server) AND NOT (style = ANY(:without))"""

    def batches() -> Iterator[_Batch]:
        last = 2**63 - 1
        while True:
            batch, oldest = _newest(
                snapshot, which, guild=guild, last=last, hidden=hidden, books=int(books), server=server, without=without
            )
            yield batch
            if len(batch) < _FETCHED_AT_ONCE:
                return
            last = oldest - 1

    return NewestMessages(batches(), most)


def _newest(snapshot: Snapshot, which: str, **parameters: object) -> tuple[_Batch, int]:
    """Some messages, newest first, and the oldest one's key. They come as one row, for the reason `integers` gives."""
    [(texts, marks, oldest)] = snapshot.query(
        f"""SELECT string_agg(text, :separator), string_agg(CASE has_secret WHEN 0 THEN '0' ELSE '1' END, ''), min(key)
        FROM (SELECT text, has_secret, key FROM messages WHERE {which} ORDER BY key DESC LIMIT :limit) AS newest""",
        separator=SEPARATOR,
        limit=_FETCHED_AT_ONCE,
        **parameters,
    )
    return (list(zip(texts.split(SEPARATOR), marks, strict=True)), oldest) if texts else ([], 0)


def neighbours(
    snapshot: Snapshot, styles: Sequence[int], hidden: Sequence[int], *, words: Sequence[int], backwards: bool = False
) -> list[tuple[str, int]]:
    """The folded words after any of these words, or before them, with counts. "" is a sentence's edge."""
    side, groups = ("previous", "style, word, previous") if backwards else ("next", "next")  # key order needs no sort
    return snapshot.query(
        f"""SELECT coalesce(folded, ''), CAST(sum(total) AS BIGINT) FROM (
            SELECT {side} AS neighbour, sum(count) AS total FROM transitions
            WHERE style = ANY(:styles) AND word = ANY(:words) AND {side} + 0 >= 0 AND NOT (channel = ANY(:hidden))
            GROUP BY {groups}
        ) AS ways LEFT JOIN words ON words.id = neighbour GROUP BY folded""",
        styles=styles,
        hidden=hidden,
        words=words,
    )
