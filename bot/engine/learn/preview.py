"""What learning a file would do, worked out without writing to the database."""

from collections import Counter
from collections.abc import AsyncIterator, Callable

from bot.engine.learn.admission import with_known_ids
from bot.engine.learn.batch import Batch, Outcome
from bot.engine.learn.count_writer import CountWriter
from bot.engine.learn.decisions import Decisions
from bot.engine.message import Message
from storage.database import Database

BATCH = 25_000
"""Nothing is stored, so a message and its copy without an ID are matched only within a batch."""


async def preview(
    database: Database,
    guild: int,
    batches: AsyncIterator[Batch],
    *,
    oldest: int,
    on_new: Callable[[Message, str], object],
) -> Counter[str]:
    """The outcomes that `Learner.learn_all` would give. `on_new` gets each new message and its cleaned text."""
    reader = CountWriter(database.reader, guild, revision=0)  # deciding only reads
    outcomes: Counter[str] = Counter()
    seen: set[int] = set()
    async for batch in batches:
        entries, left_out = await with_known_ids(reader, batch.entries)
        unseen = [entry for entry in entries if entry[0].id not in seen]
        outcomes += batch.outcomes + left_out + Counter({Outcome.KNOWN: len(entries) - len(unseen)})
        if unseen:
            decisions = await Decisions.load(reader, unseen, oldest)
            outcomes.update(map(decisions.decide, unseen))
            seen.update(decisions.accepted)
            for message, text, _ in decisions.accepted.values():
                on_new(message, text)
    return outcomes
