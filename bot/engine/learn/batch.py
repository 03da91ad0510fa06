"""A batch of cleaned messages on its way to the database, and what can become of each message."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import Self

from bot.engine.message import Message


class Outcome(StrEnum):
    LEARNED = "learned"
    EDITED = "brought up to date"
    KNOWN = "already learned"
    MATCHED = "already learned from a file without IDs, and now stored with theirs"
    UNSURE = "without IDs, and too close in time to a removed message to tell them apart"
    OUTDATED = "edited since the file was made"
    EMPTY = "with no words to learn"
    OPTED_OUT = "by members who opted out"
    IGNORED = "by ignored members or roles"
    ERASED = "deleted, forgotten or in a spoiler thread"
    EXPIRED = "older than this server keeps messages"
    COVERED = "from a channel and period already learned from Discord"
    NEVER_LEARNED = "edited but never learned"


class Arrival(Enum):
    FILE = auto()
    """Never replaces what is stored: an export may be stale, and it rewrites markup."""
    DISCORD = auto()
    """Learned if new, and replaces an older version."""
    EDIT_ONLY = auto()
    """Replaces an older version, but isn't learned if new: an edit where the bot no longer listens."""


Entry = tuple[Message, str, Arrival]
"""A message, its cleaned text, and where it came from."""


@dataclass(frozen=True)
class Batch:
    entries: list[Entry]
    outcomes: Counter[str]
    """Of the messages that were left out."""

    @classmethod
    def of(cls, cleaned: Iterable[Entry]) -> Self:
        entries = list(cleaned)
        # An edit that leaves no words still makes the earlier text outdated.
        kept = [entry for entry in entries if entry[1] or entry[0].edited]
        return cls(kept, +Counter[str]({Outcome.EMPTY: len(entries) - len(kept)}))
