"""The rows and words that replies have read lately, kept in step with the table and bounded in bytes."""

import itertools
from collections import deque
from dataclasses import dataclass, field

from bot.language.chain import Row, Word
from bot.language.counting import Integers
from bot.language.writing import Memory

BUDGET = 96 * 2**20
_MOST_PATCH_ROWS = 200_000  # waiting for a reply, over all guilds; past that it is cheaper to read again

# Measured sizes of the objects, with their keys and dictionary slots.
GUILD_BYTES, ROW_BYTES, ENTRY_BYTES, WORD_BYTES, PAIR_BYTES = 3_000, 620, 40, 400, 220


@dataclass(frozen=True)
class Patch:
    """One change to the counts."""

    revision: int
    transitions: Integers
    words: list[tuple[int, str, int]]
    """ID, folded form and change of count."""


@dataclass
class View:
    """A style's rows, summed over the channels that an audience may hear."""

    after: dict[tuple[int | None, int], Row] = field(default_factory=dict)
    before: dict[tuple[int, int | None], Row] = field(default_factory=dict)


@dataclass
class GuildCache:
    revision: int
    views: dict[int, dict[tuple[int, ...], View]] = field(default_factory=dict)
    """By style, then by hidden channels."""
    words: dict[int, Word] = field(default_factory=dict)
    spellings: dict[str, list[int]] = field(default_factory=dict)
    patches: deque[Patch] = field(default_factory=deque)
    memory: Memory = field(default_factory=Memory)
    bytes: int = 0
    """Of the rows and words."""
    used: int = 0

    @property
    def size(self) -> int:
        return GUILD_BYTES + self.bytes + PAIR_BYTES * len(self.memory.pairs)

    def catch_up(self, revision: int) -> bool:
        """Apply our own writes. False if they don't lead to that revision, because another process wrote too."""
        while self.patches and self.patches[0].revision <= min(revision, self.revision + 1):
            self._apply(patch := self.patches.popleft())
            self.revision = patch.revision
        return self.revision == revision

    def _apply(self, patch: Patch) -> None:
        for word_id, folded, change in patch.words:
            if (word := self.words.get(word_id)) is not None:
                word.count += change
                if not word.count:
                    del self.words[word_id]
            if change < 0 or word_id not in self.spellings.get(folded, ()):
                self.spellings.pop(folded, None)
        for style, middle, previous, following, channel, count, mark in patch.transitions.tolist():
            for hidden, view in self.views.get(style, {}).items():
                if channel not in hidden:
                    for row, way in (
                        (view.after.get((previous, middle)), following),
                        (view.after.get((None, middle)), following),
                        (view.before.get((middle, following)), previous),
                        (view.before.get((middle, None)), previous),
                    ):
                        if row is not None:
                            self.bytes -= ENTRY_BYTES * len(row.words)
                            row.add(way, count, mark)
                            self.bytes += ENTRY_BYTES * len(row.words)

    def shrink(self, budget: int) -> None:
        """Keep the longest rows that fit, since they are the slowest to read again and the most used."""
        self.words.clear()
        self.spellings.clear()
        tables = [table for views in self.views.values() for v in views.values() for table in (v.after, v.before)]
        self.bytes, shortest = 0, 0
        for length in sorted((len(row.words) for table in tables for row in table.values()), reverse=True):
            if self.bytes + ROW_BYTES + ENTRY_BYTES * length > budget:
                shortest = length
                break
            self.bytes += ROW_BYTES + ENTRY_BYTES * length
        for table in tables:
            for key in [key for key, row in table.items() if len(row.words) <= shortest]:
                del table[key]  # type: ignore[arg-type]
        self.views = {
            style: kept
            for style, views in self.views.items()
            if (kept := {hidden: view for hidden, view in views.items() if view.after or view.before})
        }


class Cache:
    """The writer calls `expect` and `drop`, which are atomic. All else belongs to the one thread that speaks."""

    def __init__(self, budget: int = BUDGET) -> None:
        self.budget = budget
        self._guilds: dict[int, GuildCache] = {}
        self._clock = itertools.count()
        self._waiting_rows = 0

    @property
    def bytes(self) -> int:
        return sum([cache.size for cache in list(self._guilds.values())])

    def wants(self, guild: int) -> bool:
        return guild in self._guilds

    def expect(self, guild: int, patch: Patch) -> None:
        """Note a change before it commits, so that no reply can see the revision and lack the patch."""
        if (cache := self._guilds.get(guild)) is None:
            return
        cache.patches.append(patch)
        self._waiting_rows += len(patch.transitions) + 20
        if self._waiting_rows > _MOST_PATCH_ROWS:
            waiting = {
                id_: sum(len(patch.transitions) + 20 for patch in cache.patches.copy())
                for id_, cache in list(self._guilds.items())
            }
            self._waiting_rows = sum(waiting.values())
            for id_ in sorted(waiting, key=waiting.__getitem__, reverse=True):
                if self._waiting_rows > _MOST_PATCH_ROWS // 2:
                    self._waiting_rows -= waiting[id_]
                    self.drop(id_)

    def drop(self, guild: int) -> None:
        self._guilds.pop(guild, None)

    def at(self, guild: int, revision: int) -> GuildCache:
        """A guild's cache, true to that revision."""
        cache = self._guilds.get(guild)
        if cache is None or not cache.catch_up(revision):
            cache = self._guilds[guild] = GuildCache(revision)
        cache.used = next(self._clock)
        return cache

    def trim(self) -> None:
        """Get back under budget: first by the guilds that have been quiet longest."""
        if (total := self.bytes) <= self.budget or not (guilds := list(self._guilds.items())):
            return
        *quiet, (_, latest) = sorted(guilds, key=lambda item: item[1].used)
        for guild, cache in quiet:
            if total > self.budget * 0.8:
                total -= cache.size
                self.drop(guild)
        if total > self.budget:
            latest.shrink(self.budget * 2 // 3)
