"""Storing a batch: match its messages to known ones, decide on each, and count those that are accepted."""

import time
from collections import Counter
from collections.abc import Callable
from functools import partial

from bot.engine.learn.batch import Batch, Entry, Outcome
from bot.engine.learn.count_writer import CountWriter
from bot.engine.learn.decisions import Decisions
from bot.engine.learn.duplicates import candidate, find_originals
from bot.engine.message import FetchedMessage, Message, plain_name, seconds_of
from storage.model import counts, messages
from storage.model.messages import StoredMessage
from storage.model.styles import SERVER
from storage.servers import periods

_LONGEST_NAME = 80


async def admit(writer: CountWriter, batch: Batch, *, oldest: int) -> Counter[str]:
    """Learn what may be learned of a batch. Chat from before `oldest`, in Unix seconds, is refused."""
    if not batch.entries:
        return Counter(batch.outcomes)
    entries, left_out = await with_known_ids(writer, batch.entries)
    decisions = await Decisions.load(writer, entries, oldest)
    outcomes = batch.outcomes + left_out + Counter(map(decisions.decide, entries))
    await decisions.remove_and_record(writer)
    if accepted := list(decisions.accepted.values()):
        await writer.add(await _as_stored(writer, accepted))
    return outcomes


async def with_known_ids(writer: CountWriter, entries: list[Entry]) -> tuple[list[Entry], Counter[str]]:
    """Give each dated message that has no ID the ID of the same message, where that is known.

    Those from a period that was learned with IDs are left out and counted, as are those that may be removed text.
    """
    transaction, guild = writer.transaction, writer.guild
    copies = [candidate(m, text) for m, text, _ in entries if m.id < 0 and m.sent and not m.book]
    if not copies:
        return entries, Counter()
    arriving = (candidate(message, text) for message, text, _ in entries if message.id > 0)
    originals = await find_originals(transaction, guild, copies, arriving=arriving)
    spans = {}
    for source in {copy.source for copy in copies} - {0}:
        if span := await periods.span(transaction, guild, source=source):
            spans[source] = range(seconds_of(span[0]) // 60 * 60, seconds_of(span[1]) + 1)  # old exports give minutes
    covered = {copy.key for copy in copies if int(copy.sent) in spans.get(copy.source, ())}
    changing = (covered | originals.keys()).difference(await messages.find(transaction, guild, [*covered, *originals]))
    if not changing:
        return entries, Counter()
    # The matched ones go last, so that a file which has the IDs itself is the one that is learned.
    matched = [
        (message._replace(id=original.key, source=original.source), text, origin)
        for message, text, origin in entries
        if message.id in changing and message.id not in covered and (original := originals[message.id])
    ]
    kept = [entry for entry in entries if entry[0].id not in changing] + matched
    unsure = sum(originals[key] is None for key in changing - covered)
    return kept, Counter({Outcome.COVERED: len(entries) - len(kept) - unsure, Outcome.UNSURE: unsure})


async def _as_stored(writer: CountWriter, accepted: list[tuple[Message, str, int]]) -> list[StoredMessage]:
    # A name from history counts as the oldest, so that it never replaces a nickname.
    latest = {(m.author_id, m.author): (m.handle, 0 if type(m) is FetchedMessage else sent) for m, _, sent in accepted}
    identities, authors = {}, {}
    for (member, author), (handle, sent) in sorted(latest.items(), key=lambda item: item[1][1]):
        name = plain_name(author)[:_LONGEST_NAME]
        identity = identities[member, author] = member, "" if member else name.casefold()
        authors[identity] = *identity, name, plain_name(handle)[:_LONGEST_NAME], sent if name else -1
    authors.pop(SERVER, None)
    numbers = await writer.identify(list(authors.values()))
    style = {author: numbers[identity] for author, identity in identities.items()}
    channel = await counts.number_channels(
        writer.transaction, writer.guild, sorted({m.channel for m, _, _ in accepted})
    )
    guild, now = writer.guild, int(time.time())
    make: Callable[[tuple[object, ...]], StoredMessage] = partial(
        tuple.__new__, StoredMessage
    )  # the constructor is slow Python
    return [
        make((guild, key, channel[place], source, style[member, author], int(book), sent or now, edited, text))
        for (key, _, member, author, _, place, source, _, edited, book, _), text, sent in accepted
    ]
