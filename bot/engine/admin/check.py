"""Checks that the counts agree with the stored messages, and repairs them.

A recount needs no second table. Each side is summed as amount times a hash of its row's key, modulo 2**64, and that sum
is the same however the amounts are split up or ordered. So memory holds one page and the messages' row numbers, and a
fault escapes only by a collision of hashes.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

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

_UNKNOWN_WORD = -2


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
    """The expected rows minus a table's actual rows. A row is a key, a count and any other amounts."""

    def __init__(self, amounts: int) -> None:
        self._sums = np.zeros(amounts, np.uint64)
        self._empty_rows = False

    @property
    def matches(self) -> bool:
        return not self._empty_rows and not self._sums.any()

    def expect(self, rows: Integers) -> None:
        self._sums += self._digest(rows)

    def find(self, rows: Integers) -> None:
        self._sums -= self._digest(rows)
        self._empty_rows |= bool((rows[:, -len(self._sums)] <= 0).any())

    def _digest(self, rows: Integers) -> NDArray[np.uint64]:
        keys, amounts = np.hsplit(rows.astype(np.uint64), [-len(self._sums)])
        hashes = np.ones(len(rows), np.uint64)
        for column in keys.T:
            hashes += column
            for odd in (0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93):
                hashes *= np.uint64(odd)
                hashes ^= hashes >> np.uint64(32)
        return (hashes | np.uint64(1)) @ amounts


class _Recount:
    """One guild, within one snapshot, so that writes meanwhile make no difference."""

    def __init__(self, snapshot: Snapshot, guild: int) -> None:
        self._snapshot, self._guild = snapshot, guild
        self._server = chains.overview(snapshot, guild, None).server
        self._words, self._transitions, self._tallies = _Checksum(1), _Checksum(2), _Checksum(2)
        self._counted = 0

    def report(self, findings: Findings, advance: Callable[[float], None]) -> None:
        """`advance` is told of each piece of work, in messages. A message and its rows of counts are half each."""
        snapshot, guild = self._snapshot, self._guild
        misplaced, nameless, learned = False, 0, 0
        ids = audit.message_ids(snapshot, guild)
        for start in range(0, len(ids), audit.PAGE):
            page = audit.messages(snapshot, guild, ids[start : start + audit.PAGE].tolist())
            misplaced |= any(shuffle != messages.shuffle_of(message.text) for _, shuffle, _, message in page)
            nameless += sum(is_nameless for _, _, is_nameless, _ in page)
            if with_text := {id_: message for id_, _, _, message in page if message.text}:
                learned += len(with_text)
                self._expect(MessageCounts(with_text.items()))
                advance(len(with_text) / 2)
        findings.messages += learned
        misfolded = False
        for words in audit.words(snapshot, guild):
            self._words.find(np.array([word[2:] for word in words], np.int64))
            misfolded |= any(fold(text) != folded for text, folded, _, _ in words)
        for transitions in audit.transitions(snapshot, guild):
            self._transitions.find(transitions)
            advance(learned / 2 * int(transitions[:, 5].sum()) / max(1, self._counted))
        self._tallies.find(audit.tallies(snapshot, guild))
        if nameless:
            findings.nameless[guild] = nameless
        wrong = {
            "words": misfolded or not self._words.matches,
            "transitions": not self._transitions.matches,
            "order for sampling": misplaced,
            "tallies": not self._tallies.matches or audit.count_wrong_totals(snapshot, guild),
            "authors or channels": nameless or audit.count_idle_styles(snapshot, guild),
        }
        if any(wrong.values()):
            findings.faults[guild] = [part for part in wrong if wrong[part]]

    def _expect(self, counted: MessageCounts) -> None:
        words = counted.tokens.words()
        known = audit.word_ids(self._snapshot, self._guild, words)
        ids = np.array([known.get(word, _UNKNOWN_WORD) for word in words], np.int64)
        self._words.expect(np.stack([ids, counted.tokens.word_counts()], axis=1))
        for rows in counted.transitions(ids, server=self._server):
            self._transitions.expect(rows)
            self._counted += int(rows[:, 5].sum())
        self._tallies.expect(counted.tallies(server=self._server))


async def check(engine: Engine, on_progress: OnProgress = lambda *_: None) -> Findings:
    """Recount every guild. It writes nothing, and a bot may be running."""
    findings = Findings(orphans=await read(engine.database, audit.count_orphans))
    done, total = 0.0, await messages.count_all(engine.database.reader)

    def advance(work: float) -> None:
        nonlocal done
        done += work
        on_progress(int(done), total)

    for guild in await read(engine.database, audit.guilds):
        await read(engine.database, lambda snapshot, guild: _Recount(snapshot, guild).report(findings, advance), guild)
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
