"""Which messages of a batch are learned, which replace an older version, and why the others are skipped."""

import time
from dataclasses import dataclass, field
from typing import Self

from bot.engine.learn import forgotten_copies
from bot.engine.learn.batch import Arrival, Entry, Outcome
from bot.engine.learn.count_writer import CountWriter
from bot.engine.learn.duplicates import candidate, find_copies
from bot.engine.learn.ignored_authors import IgnoredAuthors
from bot.engine.message import Message, seconds_of
from storage.model import messages
from storage.model.messages import StoredMessage
from storage.moderation import ignores
from storage.privacy import erasures, members, metadata
from storage.privacy.erasures import ErasureKind, Exclusions
from storage.privacy.metadata import Metadata

_UNKNOWN = Metadata()


@dataclass(kw_only=True)
class Decisions:
    """What the database knows about the messages of one batch, and what is to be done with each."""

    oldest: int
    stored: dict[int, StoredMessage]
    authors: dict[int, int]
    """The member who wrote each stored message that has a Discord ID, or 0 if its file gave only a name."""
    known: dict[int, Metadata]
    exclusions: Exclusions
    ignored: IgnoredAuthors
    changed_roles: dict[int, set[int]]
    """The ignored roles to store for each member, for later messages that come without their roles."""
    copies: dict[int, StoredMessage]
    """By Discord ID, the stored copy of a message that was imported without it."""

    accepted: dict[int, tuple[Message, str, int]] = field(default_factory=dict)
    noted: dict[int, Metadata] = field(default_factory=dict)
    """New metadata from messages that aren't accepted."""
    to_exclude: set[int] = field(default_factory=set)
    """Messages that turn out to be by an erased member, or that were posted while their author was ignored."""
    withdrawn: set[int] = field(default_factory=set)
    """Stored messages that an ignored member has edited. The old text is removed, and the new isn't learned."""
    replaced: set[int] = field(default_factory=set)
    """Messages whose copy without an ID is to be removed."""

    @classmethod
    async def load(cls, writer: CountWriter, entries: list[Entry], oldest: int) -> Self:
        transaction, guild = writer.transaction, writer.guild
        keys = sorted([message.id for message, _, _ in entries])  # SQLite looks them up faster so
        stored = await messages.find(transaction, guild, keys)
        ids = [key for key in keys if key > 0]
        known = await metadata.find(transaction, guild, ids) if ids else {}
        styles = list({one.style for one in stored.values() if one.key > 0})
        member_of = await members.by_style(transaction, styles) if styles else {}
        kinds = {(m.author_id, m.channel, m.source) for m, _, _ in entries} | {one[:3] for one in known.values()}
        exclusions = await erasures.exclusions(
            transaction,
            guild,
            keys=keys,
            sources=list({place for _, channel, source in kinds for place in (channel, source)}),
            members=list({member for member, _, _ in kinds}),
        )
        exclusions.messages.update(await forgotten_copies.among(transaction, guild, entries) - stored.keys())
        ignored = await IgnoredAuthors.load(transaction, guild, (member for member, _, _ in kinds))
        # Once a message's author is noted, a copy that is imported later takes its ID, so it is looked for only once.
        new = [e for e in entries if e[0].id > 0 and e[0].id not in stored and not known.get(e[0].id, _UNKNOWN).member]
        exact = not any(origin is Arrival.FILE or message.edited for message, _, origin in new)
        matches = await find_copies(transaction, guild, [candidate(m, text) for m, text, _ in new], exact=exact)
        copies = await messages.find(transaction, guild, list(matches)) if matches else {}
        return cls(
            oldest=oldest,
            stored=stored,
            authors={key: member_of.get(one.style, 0) for key, one in stored.items() if key > 0},
            known=known,
            exclusions=exclusions,
            ignored=ignored,
            changed_roles=ignored.changed_roles((entry[0] for entry in entries), opted_out=exclusions.opted_out),
            copies={matches[key].key: copy for key, copy in copies.items()},
        )

    def decide(self, entry: Entry) -> Outcome:
        message, text, origin = entry
        key, exclusions = message.id, self.exclusions
        sent = seconds_of(key) if key > 0 else int(message.sent)
        known = self.known.get(key, _UNKNOWN)
        member = message.author_id or known.member
        if member in exclusions.opted_out or sent <= exclusions.members.get(member, -1):
            if key > 0 and key not in exclusions.messages and not self.authors.get(key):
                self.to_exclude.add(key)
            return Outcome.OPTED_OUT if member in exclusions.opted_out else Outcome.ERASED
        ignored_since = self.ignored.since(member, message.roles)
        places = message.source, message.channel, known.source, known.channel
        if key in exclusions.messages or not exclusions.sources.isdisjoint(places):
            self.replaced.add(key)
            self._note(message)
            return Outcome.ERASED if ignored_since is None else Outcome.IGNORED
        if key in self.accepted or key in self.stored:
            return self._decide_on_stored(entry, sent, is_ignored=ignored_since is not None)
        if known.edited and _is_outdated(message.edited, known.edited):
            self.replaced.add(key)
            return Outcome.OUTDATED
        if origin is Arrival.EDIT_ONLY and key not in self.copies:
            self._note(Message(key, "", edited=message.edited))  # nothing else is kept of talk that isn't learned
            return Outcome.NEVER_LEARNED
        if 0 < sent < self.oldest:
            if message.edited:
                self._note(message)
            return Outcome.EXPIRED
        if ignored_since is not None:
            if key > ignored_since and origin is not Arrival.FILE:
                self.to_exclude.add(key)  # or a later catch-up could learn it after `unignore`
            elif message.edited:
                self.replaced.add(key)
                self._note(message)
            return Outcome.IGNORED
        if key in self.copies:
            self.replaced.add(key)
        if not text and origin is Arrival.FILE:
            self._note(message)
            return Outcome.EMPTY
        self.accepted[key] = message, text, sent
        if key in self.copies and origin is Arrival.FILE:
            return Outcome.MATCHED
        return Outcome.LEARNED if text else Outcome.EMPTY

    def _decide_on_stored(self, entry: Entry, sent: int, *, is_ignored: bool) -> Outcome:
        message, text, origin = entry
        key = message.id
        if key in self.accepted:
            held, old, _ = self.accepted[key]
            edited, member = held.edited, held.author_id
        else:
            edited, old, member = self.stored[key].edited, self.stored[key].text, self.authors.get(key, 0)
        # Discord's edit times can step back by under a millisecond.
        newer = message.edited > edited or (message.edited >= max(1, edited - 1) and text != old)
        if newer and origin is not Arrival.FILE and is_ignored:
            self.accepted.pop(key, None)
            self.withdrawn.add(key)
            self._note(message)
            return Outcome.IGNORED
        if newer and origin is not Arrival.FILE:
            self.accepted[key] = message, text, sent
            return Outcome.EDITED
        if message.edited > edited or (message.author_id and not member):
            self._note(message)
        return Outcome.KNOWN

    def _note(self, message: Message) -> None:
        old = self.known.get(message.id, _UNKNOWN)
        new = Metadata(
            member=old.member or message.author_id,
            channel=old.channel or message.channel,
            source=old.source or message.source,
            edited=max(old.edited, message.edited),
        )
        if message.id > 0 and new != old:
            self.known[message.id] = self.noted[message.id] = new

    async def remove_and_record(self, writer: CountWriter) -> None:
        """Apply every decision except learning the accepted messages, which the caller does."""
        transaction, guild = writer.transaction, writer.guild
        for key in self.to_exclude:
            self.accepted.pop(key, None)
            self.noted.pop(key, None)
        if self.to_exclude:
            await erasures.record(transaction, guild, ErasureKind.MESSAGE, self.to_exclude, at=int(time.time()))
        if self.changed_roles:
            await ignores.save_roles(transaction, guild, self.changed_roles)
        if self.noted:
            await metadata.save(transaction, guild, self.noted)
        changed = self.accepted.keys() | self.to_exclude | self.withdrawn
        outdated = [self.stored[key] for key in self.stored.keys() & changed]
        await writer.remove(
            outdated + [self.copies[key] for key in self.copies.keys() & (self.replaced | self.to_exclude)]
        )


def _is_outdated(edited: int, latest: int) -> bool:
    """Both are Unix milliseconds. Files round the time of an edit, and some give only its second."""
    return edited + (999 if edited % 1000 == 0 else 1) < latest if edited else True
