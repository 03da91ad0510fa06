"""Getting messages into the table: as they arrive, a page of history at a time, or from a file."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from dataclasses import dataclass, field
from itertools import repeat

from bot.engine.learn.admission import admit
from bot.engine.learn.batch import Arrival, Batch
from bot.engine.learn.count_writer import CountWriter, open_count_writer
from bot.engine.learn.removal import delete_for_good
from bot.engine.message import Message
from bot.engine.settings import RETENTION, Settings
from bot.errors import UserError
from bot.text.cleaner import clean
from storage.database import Database, StorageError
from storage.model import counts, revisions

log = logging.getLogger(__name__)

MOST_QUEUED = 50_000
"""New messages waiting for the database. Edits and deletes may fill as many places again."""
SHARED_BATCH = 2_000
"""Messages per transaction in a running bot, where replies and other servers also need the database."""
_LIVE_BATCH = 500  # cleaned on the event loop
# Seconds to wait before writing, so that several messages share a transaction. The busier the bot is, the longer.
_LINGER, _LONGEST_LINGER = 0.05, 3.0
_GUILDS_A_TURN = 25
# Seconds that a reply waits for the queue: for new messages, for edits and deletes, and once it is known to be stuck.
_REPLY_TIMEOUT, _REMOVAL_TIMEOUT, _SHORTEST_TIMEOUT = 1.0, 2.0, 0.1


@dataclass
class _Queue:
    messages: list[tuple[Message, Arrival]] = field(default_factory=list)
    deleted: list[int] = field(default_factory=list)
    writing: asyncio.Lock = field(default_factory=asyncio.Lock)
    awaited_since: float = 0.0
    """When a reply began to wait for it, if nothing has been written since."""


class Learner:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._settings = database, settings
        self._queues: dict[int, _Queue] = {}
        self._writer: asyncio.Task[None] | None = None
        self._in_background = asyncio.Lock()
        """Held for writes that no reply waits for, so that a reply's own write is never behind more than one."""
        self._additions: dict[int, range] = {}
        """For each guild, the latest unbroken run of revisions in which this process only added text."""
        self.queued = 0
        self.outcomes: Counter[str] = Counter()
        """What became of every message since this process started."""

    def writer(self, guild: int) -> AbstractAsyncContextManager[CountWriter]:
        """A transaction that may change a guild's counts."""
        return open_count_writer(self._database, guild)

    def enqueue(self, guild: int, message: Message, origin: Arrival = Arrival.DISCORD) -> bool:
        """Queue a new or edited message. False if the queue is full, so that it must be read from history later."""
        if self.queued >= MOST_QUEUED * (2 if message.edited else 1):
            return False
        self._queue(guild, 1).messages.append((message, origin))
        return True

    def delete(self, guild: int, ids: Collection[int]) -> bool:
        """Queue messages to be unlearned and never learned again, whether or not they have been seen yet."""
        if self.queued >= MOST_QUEUED * 2:
            return False
        self._queue(guild, len(ids)).deleted.extend(ids)
        return True

    async def settle(self, guild: int) -> None:
        """Write the queue before a reply. If a queued edit or delete can't be written in time, refuse the reply."""
        removing = self._has_queued_removals(guild)
        if not await self.flush_briefly(guild, _REMOVAL_TIMEOUT if removing else _REPLY_TIMEOUT) and removing:
            raise UserError(
                "My database is busy, and I must apply an edit or a deletion there before I speak. Try again soon."
            )

    async def flush_briefly(self, guild: int, patience: float = _REPLY_TIMEOUT) -> bool:
        """Flush, and return whether that was done in time. Callers share one timeout until something is written."""
        if (queue := self._queues.get(guild)) is None:
            return True
        now = time.monotonic()
        queue.awaited_since = queue.awaited_since or now
        try:
            async with asyncio.timeout(max(queue.awaited_since + patience - now, _SHORTEST_TIMEOUT)):
                async with queue.writing:  # first, so that flushes don't pile up behind one that is stuck
                    flushing = asyncio.create_task(self.flush(guild))
                flushing.add_done_callback(lambda done: done.cancelled() or done.exception())
                await asyncio.wait([flushing])
        except TimeoutError:
            return False
        return not flushing.exception()  # the writer logs a failure, and tries again

    async def revision(self, guild: int) -> int:
        return await revisions.current(self._database.reader, guild)

    async def has_only_added_since(self, guild: int, revision: int) -> bool:
        """Whether no text has been removed since a revision. Another process's write counts as a removal."""
        if self._has_queued_removals(guild):
            return False
        latest, added = await self.revision(guild), self._additions.get(guild, range(0))
        unchanged = latest == revision or (revision + 1 in added and latest in added)
        return unchanged and not self._has_queued_removals(guild)

    async def is_held_up(self, guild: int) -> bool:
        """Whether a write for a guild would have to wait more than a second for others."""
        try:
            async with asyncio.timeout(_REPLY_TIMEOUT), self._database.transaction() as transaction:
                await revisions.lock(transaction, guild)
        except (TimeoutError, StorageError):
            return True
        return False

    async def flush(self, guild: int) -> None:
        """Commit all that was queued for a guild before this call."""
        if (queue := self._queues.get(guild)) is None:
            return
        async with queue.writing:
            due = len(queue.messages)
            while due or queue.deleted:
                messages, deleted = queue.messages[: min(due, _LIVE_BATCH)], queue.deleted[:SHARED_BATCH]
                await self._write(guild, messages, deleted)
                del queue.messages[: len(messages)], queue.deleted[: len(deleted)]
                self.queued -= len(messages) + len(deleted)
                due -= len(messages)
                queue.awaited_since = 0.0
            if not queue.messages and self._queues.get(guild) is queue:
                del self._queues[guild]

    async def learn(
        self,
        guild: int,
        page: Iterable[Message],
        *,
        deleted: Collection[int] = (),
        checkpoint: Callable[[CountWriter], Awaitable[object]] | None = None,
        origin: Arrival = Arrival.DISCORD,
    ) -> Counter[str]:
        """Learn up to a few thousand messages now, in one transaction with their checkpoint."""
        async with self._in_background:
            return await self._write(guild, zip(page, repeat(origin)), deleted, checkpoint)

    async def learn_all(
        self, guild: int, batches: AsyncIterator[Batch], *, at_once: Callable[[int], int]
    ) -> Counter[str]:
        """Learn a file's batches. `at_once` says how many share a transaction, given the guild's number of messages."""
        oldest, outcomes = await self.oldest_kept(guild), Counter[str]()
        while batch := await anext(batches, None):
            async with self._in_background, self._learning(guild) as writer:
                started = time.monotonic()
                tallies = await counts.tallies_by_channel(writer.transaction, guild)
                learned = await admit(writer, batch, oldest=oldest)
                for _ in range(at_once(sum(held for held, _ in tallies.values())) - 1):
                    if batch := await anext(batches, None):
                        learned += await admit(writer, batch, oldest=oldest)
            outcomes += learned
            self.outcomes += learned
            if batch:  # a gap in which another process can take the lock
                await asyncio.sleep(max(0.006, (time.monotonic() - started) / 100))
        return outcomes

    async def close(self) -> None:
        """Commit what is still queued."""
        try:
            for guild in list(self._queues):
                await self.flush(guild)
        finally:
            if self._writer:
                self._writer.cancel()
                with suppress(asyncio.CancelledError):
                    await self._writer

    @asynccontextmanager
    async def _learning(self, guild: int) -> AsyncIterator[CountWriter]:
        """A writer that records whether it only added text, before the commit so that no reply sees the text first."""
        try:
            async with self.writer(guild) as writer:
                yield writer
                if not writer.has_removed:
                    run = self._additions.get(guild)
                    first = run.start if run and run.stop == writer.revision else writer.revision
                    self._additions[guild] = range(first, writer.revision + 1)
        except BaseException:
            self._additions.pop(guild, None)  # another write will get that revision
            raise

    def _has_queued_removals(self, guild: int) -> bool:
        queue = self._queues.get(guild)
        return bool(queue and (queue.deleted or any(message.edited for message, _ in queue.messages)))

    async def oldest_kept(self, guild: int) -> int:
        """The Unix time before which the guild keeps no chat, or 0."""
        days = (await self._settings.of(guild)).get(RETENTION)
        return int(time.time()) - days * 86_400 if days else 0

    async def _write(
        self,
        guild: int,
        messages: Iterable[tuple[Message, Arrival]],
        deleted: Collection[int],
        checkpoint: Callable[[CountWriter], Awaitable[object]] | None = None,
    ) -> Counter[str]:
        batch = Batch.of((message, clean(message.text), origin) for message, origin in messages)
        oldest = await self.oldest_kept(guild)
        async with self._learning(guild) as writer:
            if deleted:
                await delete_for_good(writer, deleted)
            outcomes = await admit(writer, batch, oldest=oldest)
            if checkpoint:
                await checkpoint(writer)
        self.outcomes += outcomes
        return outcomes

    def _queue(self, guild: int, more: int) -> _Queue:
        self.queued += more
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._keep_writing())
        return self._queues.get(guild) or self._queues.setdefault(guild, _Queue())

    async def _keep_writing(self) -> None:
        pause = _LINGER
        while self._queues:
            await asyncio.sleep(pause)
            try:
                guilds, started = list(self._queues), time.monotonic()
                for at in range(0, len(guilds), _GUILDS_A_TURN):
                    await self._flush_in_one_turn(guilds[at : at + _GUILDS_A_TURN])
                pause = min(max(_LINGER, 2 * (time.monotonic() - started)), _LONGEST_LINGER)
            except StorageError as error:
                log.error("%s %d changes are waiting.", error, self.queued)
                pause = min(max(pause * 2, 0.5), 30)

    async def _flush_in_one_turn(self, guilds: Iterable[int]) -> None:
        """Or each would wait for a whole batch of someone's training. A failure in one doesn't stop the others."""
        failure = None
        async with self._in_background:
            for guild in guilds:
                try:
                    await self._flush_or_drop_batch(guild)
                except StorageError as error:
                    failure = error
        if failure:
            raise failure

    async def _flush_or_drop_batch(self, guild: int) -> None:
        """Drop a batch that triggers a bug, since it would otherwise block its guild's deletes forever."""
        try:
            await self.flush(guild)
        except StorageError:
            raise
        except Exception as error:
            log.exception("Learning failed in guild %d; `train reconcile:yes` reads what was missed.", guild)
            queue = self._queues.get(guild, _Queue())
            async with queue.writing:
                if not queue.messages:
                    raise StorageError("A deletion failed.") from error
                self.queued -= len(queue.messages[:_LIVE_BATCH])
                del queue.messages[:_LIVE_BATCH]
