"""Checks that the counts agree with the stored messages, and repairs them.

A recount needs no second table. Each side is summed as amount times a hash of its row's key, modulo 2**64, and that sum
is the same however the amounts are split up or ordered. So memory holds a few pages and some numbers for each message
and word, and a fault escapes only by a collision of hashes. One thread sums each side.
"""

import asyncio
import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import takewhile
from threading import Event
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from bot.engine.engine import Engine
from bot.engine.learn.eraser import read
from bot.engine.learn.message_counts import MessageCounts
from bot.engine.learn.upgrade import OnProgress
from bot.engine.message import id_at
from bot.markov.transitions import Integers
from bot.text.tokens import fold
from storage.database import Snapshot
from storage.model import audit, chains, messages
from storage.privacy import erasure_jobs
from storage.privacy.erasure_jobs import Erasure, ErasureScope

T = TypeVar("T")

_UNKNOWN_WORD = -2
_SEED = secrets.randbits(64)  # so that nobody can post two words that are known to have the same hash


@dataclass
class Findings:
    messages: int = 0
    faults: dict[int, list[str]] = field(default_factory=dict)
    """What is wrong, for each guild where anything is."""
    nameless: dict[int, int] = field(default_factory=dict)
    """For each guild, messages with no author or channel. A repair drops them, as their audience is unknown."""
    orphans: int = 0
    """Rows of counts that belong to no guild."""

    @property
    def sound(self) -> bool:
        return not self.faults and not self.orphans


class _Checksum:
    """The expected rows, and a table's actual rows. A row is a key, a count and any other amounts.

    One thread may call `expect` while another calls `find`.
    """

    def __init__(self, amounts: int) -> None:
        self._amounts = amounts
        self._expected, self._found = np.zeros(amounts, np.uint64), np.zeros(amounts, np.uint64)
        self._empty_rows = False

    @property
    def matches(self) -> bool:
        return not self._empty_rows and np.array_equal(self._expected, self._found)

    def expect(self, rows: Integers) -> None:
        self._expected += self._digest(rows)

    def find(self, rows: Integers) -> None:
        self._found += self._digest(rows)
        self._empty_rows |= bool((rows[:, -self._amounts] <= 0).any())

    def _digest(self, rows: Integers) -> NDArray[np.uint64]:
        keys, amounts = np.hsplit(rows.astype(np.uint64), [-self._amounts])
        hashes = np.ones(len(rows), np.uint64)
        for column in keys.T:
            hashes += column
            for odd in (0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93):
                hashes *= np.uint64(odd)
                hashes ^= hashes >> np.uint64(32)
        return (hashes | np.uint64(1)) @ amounts


class _Vocabulary:
    """A guild's word IDs, found by the hashes of the words, at 16 bytes a word."""

    def __init__(self, pages: Sequence[Integers]) -> None:
        """Each page is (hash, ID) rows."""
        rows = np.concatenate([*pages, [[np.iinfo(np.int64).max, _UNKNOWN_WORD]]])
        self._hashes, self._ids = rows[rows[:, 0].argsort()].T.copy()

    def ids_of(self, words: Sequence[str]) -> Integers:
        hashes = _hashes(words)
        at = self._hashes.searchsorted(hashes)
        return np.where(self._hashes[at] == hashes, self._ids[at], _UNKNOWN_WORD)


def _hashes(words: Sequence[str]) -> Integers:
    return np.array([xxh3_64_intdigest(word.encode(), _SEED) for word in words], np.uint64).view(np.int64)


class _Recount:
    """One guild, within two snapshots of the same revision, so that writes meanwhile make no difference."""

    def __init__(self, snapshot: Snapshot, twin: Snapshot, guild: int, cancelled: Event) -> None:
        """Once `cancelled` is set, the report ends early and means nothing."""
        self._snapshot, self._twin, self._guild, self._cancelled = snapshot, twin, guild, cancelled
        self._server = chains.overview(snapshot, guild, None).server
        self._words, self._transitions, self._tallies = _Checksum(1), _Checksum(2), _Checksum(2)
        self._misfolded = self._misplaced = False
        self._nameless = 0

    def report(self, findings: Findings, advance: Callable[[int], None]) -> None:
        """`advance` is told how many more messages have been counted."""
        snapshot, guild = self._snapshot, self._guild
        with ThreadPoolExecutor(1) as reader:
            reading = reader.submit(self._read_counts)
            self._count_messages(self._read_words(), advance)
            reading.result()
        if self._nameless:
            findings.nameless[guild] = self._nameless
        wrong = {
            "words": self._misfolded or not self._words.matches,
            "transitions": not self._transitions.matches,
            "order for sampling": self._misplaced,
            "tallies": not self._tallies.matches or audit.count_wrong_totals(snapshot, guild),
            "authors or channels": self._nameless or audit.count_idle_styles(snapshot, guild),
        }
        if any(wrong.values()):
            findings.faults[guild] = [part for part in wrong if wrong[part]]

    def _until_cancelled(self, pages: Iterable[T]) -> Iterator[T]:
        return takewhile(lambda _: not self._cancelled.is_set(), pages)

    def _read_counts(self) -> None:
        for transitions in self._until_cancelled(audit.transitions(self._twin, self._guild)):
            self._transitions.find(transitions)
        self._tallies.find(audit.tallies(self._twin, self._guild))

    def _read_words(self) -> _Vocabulary:
        pages = []
        for page in self._until_cancelled(audit.words(self._snapshot, self._guild)):
            texts, folded, ids, counts = zip(*page, strict=True)
            self._misfolded |= tuple(map(fold, texts)) != folded
            self._words.find(np.array([ids, counts], np.int64).T)
            pages.append(np.stack([_hashes(texts), ids], axis=1))
        return _Vocabulary(pages)

    def _count_messages(self, vocabulary: _Vocabulary, advance: Callable[[int], None]) -> None:
        ids = audit.message_ids(self._snapshot, self._guild)
        for start in self._until_cancelled(range(0, len(ids), audit.PAGE)):
            page = audit.messages(self._snapshot, self._guild, ids[start : start + audit.PAGE].tolist())
            self._misplaced |= any(shuffle != messages.shuffle_of(message.text) for _, shuffle, _, message in page)
            self._nameless += sum(is_nameless for _, _, is_nameless, _ in page)
            if with_text := {id_: message for id_, _, _, message in page if message.text}:
                self._expect(MessageCounts(with_text.items()), vocabulary)
                advance(len(with_text))

    def _expect(self, counted: MessageCounts, vocabulary: _Vocabulary) -> None:
        ids = vocabulary.ids_of(counted.tokens.words())
        self._words.expect(np.stack([ids, counted.tokens.word_counts()], axis=1))
        for rows in counted.transitions(ids, server=self._server):
            self._transitions.expect(rows)
        self._tallies.expect(counted.tallies(server=self._server))


async def check(engine: Engine, on_progress: OnProgress = lambda *_: None) -> Findings:
    """Recount every guild. It writes nothing, and a bot may be running."""
    database, cancelled = engine.database, Event()
    findings = Findings(orphans=await read(database, audit.count_orphans))
    total = await messages.count_all(database.reader)

    def advance(counted: int) -> None:
        findings.messages += counted
        on_progress(findings.messages, total)

    def recount(guild: int) -> None:
        while True:  # again, if a write came between the two snapshots
            with database.snapshot() as snapshot, database.snapshot() as twin:
                if audit.revision(snapshot, guild) == audit.revision(twin, guild):
                    _Recount(snapshot, twin, guild, cancelled).report(findings, advance)
                    return

    try:
        for guild in await read(database, audit.guilds):
            await asyncio.to_thread(recount, guild)
    finally:
        cancelled.set()  # or Ctrl-C would wait for the threads
    return findings


async def repair(engine: Engine, findings: Findings) -> None:
    """Count each faulty guild again from its messages, in one transaction: replies see the old counts until then."""
    if findings.orphans:
        async with engine.database.transaction() as transaction:
            await audit.drop_orphans(transaction)
    for guild in findings.faults:
        async with engine.learner.writer(guild) as writer:
            transaction = writer.transaction
            await audit.clear_counts(transaction, guild)
            await messages.note_deletion(transaction, guild)
            if guild in findings.nameless:
                # So that `train` can fetch them again.
                await erasure_jobs.clear_cursors(
                    transaction, Erasure(guild, ErasureScope.SERVER), now=id_at(time.time())
                )
            first, last = await audit.row_span(transaction, guild)
            for start in range(first, last + 1, audit.PAGE):
                page = await audit.in_rows(transaction, guild, first=start, last=min(start + audit.PAGE - 1, last))
                await messages.delete(transaction, guild, [message.key for message in page])
                await writer.add(page)
                await writer.flush()
                await writer.mark_secrets(page)
