"""Finding stored messages for a moderator. `channels` are those that may be looked at, and None is all of them."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from bot.engine.engine import Engine
from bot.engine.learn.eraser import read
from bot.errors import UserError
from bot.text.cleaner import words_of
from bot.text.tokens import fold
from storage.database import Snapshot
from storage.model import audit, chains
from storage.moderation import lookups
from storage.moderation.lookups import FoundMessage

__all__ = ["FoundMessage", "by_key", "by_phrase"]

MOST_FOUND = 10_000
LONGEST_PHRASE = 300  # characters
PAGE = 5_000
"""Messages that are scanned before another server gets a turn."""
_MOST_WORDS_FILTERED, _MOST_FORMS = 2, 12


async def by_key(engine: Engine, guild: int, keys: Sequence[int], channels: Sequence[int] | None) -> list[FoundMessage]:
    """Those of these messages that are stored, in the order given."""
    await engine.learner.settle(guild)
    found = {one.key: one for one in await read(engine.database, lookups.by_key, guild, list(keys), channels)}
    return [found[key] for key in keys if key in found]


async def by_phrase(engine: Engine, guild: int, phrase: str, channels: Sequence[int] | None) -> list[FoundMessage]:
    """Up to MOST_FOUND messages that hold these words in a row, whatever their case and punctuation."""
    if len(phrase) > LONGEST_PHRASE or not (words := words_of(phrase)):
        raise UserError(f"Put a word or a phrase of up to {LONGEST_PHRASE} characters between the quotes.")
    await engine.learner.flush(guild)
    spellings = await read(engine.database, _spellings, guild, words)
    matches, filters = _matcher(spellings), _filters(spellings)

    def scan(ids: Sequence[int]) -> list[int]:
        with engine.database.snapshot() as snapshot:
            candidates = lookups.containing(snapshot, guild, ids, filters, channels)
        return [key for key, text in candidates if matches(text)]

    keys: list[int] = []
    ids = await read(engine.database, audit.message_ids, guild)
    for start in range(0, len(ids), PAGE):
        keys += await engine.analyzer.run(guild, partial(scan, ids[start : start + PAGE].tolist()))
        if len(keys) >= MOST_FOUND:
            break
    return [one for one in await by_key(engine, guild, keys[:MOST_FOUND], channels) if matches(one.text)]


def _spellings(snapshot: Snapshot, guild: int, words: Sequence[str]) -> list[set[str]]:
    """For each word, the tokens that it is stored as.

    A word that is stored nowhere is searched for all the same. A quicker answer would tell it from a hidden channel's.
    """
    return [{word, *(text for _, text, _ in chains.spellings(snapshot, guild, fold(word)))} for word in words]


def _matcher(spellings: Sequence[set[str]]) -> Callable[[str], bool]:
    """Tests whether a stored text has one spelling of each word, in a row."""
    words = (f"(?:{'|'.join(map(re.escape, tokens))})" for tokens in spellings)
    pattern = re.compile(f" {' '.join(words)} ")
    return lambda text: pattern.search(f" {text} ".replace("\n", " ")) is not None


def _filters(spellings: Sequence[set[str]]) -> list[list[str]]:
    """The longest words without their punctuation, with which the database rules out most messages by itself."""
    forms = {frozenset(re.sub(r"^[\W_]+|[\W_]+$", "", token) or token for token in tokens) for tokens in spellings}
    usable = [sorted(group) for group in forms if len(group) <= _MOST_FORMS]
    return sorted(usable, key=lambda group: -len(group[0]))[:_MOST_WORDS_FILTERED]
