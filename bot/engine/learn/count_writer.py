"""The only code that changes the counts. Unlearning a message subtracts exactly what learning it added."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import numpy as np

from bot.engine.learn.message_counts import MessageCounts
from bot.markov.transitions import Integers
from bot.text.cleaner import screen_stored
from bot.text.tokens import fold
from storage.database import Database, Session
from storage.model import counts, messages, recounts, styles
from storage.model.messages import StoredMessage
from storage.privacy import secrets

# One dedicated thread: counting holds the write lock so it must not queue, and each extra thread keeps its own heap.
_COUNTER = ThreadPoolExecutor(1, "counter")
_WORDS_AT_ONCE = 8_192


@dataclass
class CountWriter:
    """One transaction on one guild. Anything else written through `transaction` commits with the counts."""

    transaction: Session
    guild: int
    revision: int
    has_removed: bool = False
    server: int = 0
    """The server's own style, once `identify` has run."""
    _added: MessageCounts = field(default_factory=MessageCounts)

    async def identify(self, authors: Sequence[tuple[int, str, str, str, int]] = ()) -> dict[tuple[int, str], int]:
        """Styles for (member, label, name, handle, when it had that name), by member and label."""
        rows = [
            (self.guild, member, label, name, name.casefold(), handle.casefold(), at)
            for member, label, name, handle, at in [(*styles.SERVER, "", "", 0), *authors]
        ]
        found = await styles.register(self.transaction, rows)
        self.server = found[styles.SERVER]
        return found

    async def add(self, added: Sequence[StoredMessage]) -> None:
        """Store messages. Their counts are written at the end of the transaction, or by `flush`."""

        async def count() -> None:  # while the database is busy with the insert
            self._added.add(added)

        ids, _ = await asyncio.gather(messages.insert(self.transaction, added), count())
        self._added.number(added, ids)

    async def flush(self) -> None:
        """Write the counts of the messages added so far. The more there are, the less each costs."""
        added, self._added = self._added, MessageCounts()
        await self._write(added, 1)

    async def remove(self, removed: Sequence[StoredMessage]) -> None:
        """Leave the counts as if these stored messages had never been seen."""
        if not removed:
            return
        self.has_removed = True
        await self.flush()
        keys = [message.key for message in removed]
        if marked := await secrets.marked_texts(self.transaction, self.guild, keys):
            await self._add_secret_uses(marked, -1)
        ids = await messages.delete(self.transaction, self.guild, keys)
        await self._write(MessageCounts((ids[message.key], message) for message in removed), -1)
        await styles.drop_unused(self.transaction, list({message.style for message in removed}))

    async def recount(self, page: Mapping[int, StoredMessage]) -> None:
        """Count the transitions of messages, given by row number, whose words and tallies are counted already."""
        if counted := MessageCounts(page.items()):
            await self.identify()
            await self._write_transitions(counted, await self.write_words(counted, 0), 1)
            await self.mark_secrets(page.values())
        await recounts.mark_counted(self.transaction, page)

    async def mark_secrets(self, stored: Iterable[StoredMessage]) -> None:
        """Mark the secrets and bots' commands in stored messages. New messages have none, as cleaning removes them."""
        if marked := {message.key: message.text for message in stored if screen_stored(message.text) != message.text}:
            await self.flush()
            await secrets.mark_messages(self.transaction, self.guild, list(marked))
            await self._add_secret_uses(marked.values(), 1)

    async def _add_secret_uses(self, texts: Iterable[str], sign: int) -> None:
        uses: Counter[str] = Counter()
        for text in texts:
            uses.update(Counter(text.split()) - Counter(screen_stored(text).split()))
        await secrets.add_uses(self.transaction, self.guild, {word: sign * count for word, count in uses.items()})

    async def _write(self, counted: MessageCounts, sign: int) -> None:
        if not counted:
            return
        if not self.server:
            await self.identify()
        word_ids = await self.write_words(counted, sign)
        await self._write_transitions(counted, word_ids, sign)
        changed = await self.write_tallies(counted, sign)
        await styles.update_totals(self.transaction, changed)
        if sign < 0:
            await counts.drop_zeros(self.transaction, words=word_ids.tolist(), styles=changed)

    async def write_words(self, counted: MessageCounts, sign: int) -> Integers:
        """Add the words' counts that many times, and return their IDs."""
        words, changes = counted.tokens.words(), sign * counted.tokens.word_counts()
        # The commonest new words get IDs that take one byte. The others are written fastest in the order of the index.
        order = np.array(sorted(range(len(words)), key=words.__getitem__), np.int64)
        order = order[np.argsort(-changes[order], kind="stable")]
        ids = np.empty_like(changes)
        for start in range(0, len(order), _WORDS_AT_ONCE):
            places = order[start : start + _WORDS_AT_ONCE]
            texts = [words[place] for place in places.tolist()]
            rows = [(self.guild, text, fold(text), n) for text, n in zip(texts, changes[places].tolist(), strict=True)]
            ids[places] = list(map((await counts.add_words(self.transaction, rows)).__getitem__, texts))
        return ids

    async def _write_transitions(self, counted: MessageCounts, word_ids: Integers, sign: int) -> None:
        """The next rows are counted while the last are written."""
        write = counts.add_transitions if sign > 0 else counts.subtract_transitions
        pages = counted.transitions(word_ids, server=self.server)
        counting = _COUNTER.submit(next, pages, None)
        while (rows := await asyncio.wrap_future(counting)) is not None:
            counting = _COUNTER.submit(next, pages, None)
            rows[:, 5:] *= sign
            await write(self.transaction, rows)

    async def write_tallies(self, counted: MessageCounts, sign: int) -> list[int]:
        """Add the tallies that many times, and return their styles."""
        tallies = counted.tallies(server=self.server)
        tallies[:, 2:] *= sign
        await counts.add_tallies(self.transaction, tallies)
        return sorted(set(tallies[:, 0].tolist()))


@asynccontextmanager
async def open_count_writer(database: Database, guild: int) -> AsyncIterator[CountWriter]:
    async with database.transaction() as transaction:
        yield (writer := CountWriter(transaction, guild, await counts.begin_revision(transaction, guild)))
        await writer.flush()
