"""Runs long reads and counts on a separate thread, so that sentences and haiku never wait for them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from random import Random
from typing import NamedTuple, TypeVar

from cachetools import LRUCache

from bot.engine.learn.learner import Learner
from bot.engine.reply.cache import Cache
from bot.engine.reply.reader import NothingLearned, ReplyReader, counted_voice
from bot.engine.reply.scheduler import Scheduler
from bot.engine.scope import LECTURE, ReplyScope, Voice
from bot.errors import UserError
from bot.markov import lecture, plain
from bot.markov.alphabets import Alphabet
from bot.markov.ngrams import FIRST_REAL, NgramTable
from bot.text.cleaner import screen_stored
from storage.database import Database
from storage.model import bulk_text

T = TypeVar("T")

MOST_CHARACTERS = 2_000_000
"""How much of a voice's newest text is counted for a reply: a long novel, or some 30,000 chat messages."""

_MOST_WAITING, _TIMEOUT = 8, 15.0  # requests of one server, and seconds
_CACHE_BYTES = 24 * 2**20
_LECTURE_WORDS = 5_000


@dataclass(frozen=True)
class Counted:
    table: NgramTable
    whole: bool
    """Whether all the text fitted within the limit."""


class _Key(NamedTuple):
    guild: int
    revision: int
    hidden: tuple[int, ...]
    styles: tuple[int, ...]
    alphabet: Alphabet
    width: int
    most: int


@dataclass(frozen=True)
class Analysis:
    """What one job can read, and the tables that it can count from it."""

    reader: ReplyReader
    voice: Voice
    """The voice that was asked for, or the default one."""
    random: Random
    _tables: LRUCache[_Key, Counted]

    @property
    def allows(self) -> Callable[[str], bool]:
        return self.reader.check_for(self.voice)

    def each(self, alphabet: Alphabet, width: int) -> list[NgramTable]:
        """A table for each style of the voice."""
        parts: list[Voice] = [(style,) for style in self.voice] or [()]
        return [self.count(part, alphabet, width, most=MOST_CHARACTERS // len(parts)).table for part in parts]

    def count(self, voice: Voice, alphabet: Alphabet, width: int, *, most: int) -> Counted:
        """One table for a whole voice. It is kept until the guild's text or blocklist changes, or room runs out."""
        reader, tables = self.reader, self._tables
        styles = tuple(style.id for style in voice)
        key = _Key(reader.guild, reader.revision, reader.hidden, styles, alphabet, width, most)
        for stale in [old for old in tables if old.guild == key.guild and old.revision != key.revision]:
            del tables[stale]
        if (counted := tables.get(key)) is None:
            counted = self._count(voice, alphabet, width, most)
            if counted.table.bytes <= tables.maxsize:
                tables[key] = counted
        if len(counted.table.symbols) == FIRST_REAL:
            raise NothingLearned
        return counted

    def count_pages(self, pages: Iterable[str], alphabet: Alphabet, width: int) -> NgramTable:
        return alphabet.count(pages, width, self.allows)

    def _count(self, voice: Voice, alphabet: Alphabet, width: int, most: int) -> Counted:
        if voice == (LECTURE,):
            return Counted(self._count_lecture(alphabet, width), whole=True)
        reader = self.reader
        texts = [
            bulk_text.of_style(reader.snapshot, style.id, reader.hidden, most=most // len(voice)) for style in voice
        ] or [bulk_text.of_server(reader.snapshot, reader.hidden, guild=reader.guild, server=reader.server, most=most)]
        table = self.count_pages((page for text in texts for page in text.pages(screen_stored)), alphabet, width)
        return Counted(table, whole=all(text.whole for text in texts))

    def _count_lecture(self, alphabet: Alphabet, width: int) -> NgramTable:
        if alphabet is not Alphabet.WORDS:  # the lecture has counts but no text, so use one long walk of its chain
            words = plain.walk([lecture.Lecture()], [], most=_LECTURE_WORDS, random=Random(0))
            return self.count_pages([" ".join(words)], alphabet, width)
        if width > 2:
            raise UserError("The lecture counted only pairs of words; ask for less, or use another style.")
        kept = [at for at, word in enumerate(lecture.WORDS) if self.allows(word)]
        counts = [[lecture.COUNTS[row][column] for column in kept] for row in kept]
        return NgramTable.of_pairs([lecture.WORDS[at] for at in kept], counts or [[]])


class Analyzer:
    """One job at a time and a short queue for each server, which bounds the memory that counting and drawing take."""

    def __init__(self, database: Database, learner: Learner, random: Random) -> None:
        self._database, self._learner, self._random = database, learner, random
        self._scheduler = Scheduler("analyzer", most_waiting=_MOST_WAITING, timeout=_TIMEOUT)
        self._tables: LRUCache[_Key, Counted] = LRUCache(_CACHE_BYTES, lambda counted: counted.table.bytes)

    async def read(self, scope: ReplyScope, voice: Voice, job: Callable[[Analysis], T]) -> T:
        """Run a job on the text that may be used in this scope."""
        random = Random(self._random.getrandbits(64))

        def run() -> T:
            with self._database.snapshot() as snapshot:
                reader = ReplyReader(snapshot, scope, Cache())  # the engine's cache belongs to the speaker's thread
                return job(Analysis(reader, voice or counted_voice(reader), random, self._tables))

        await self._learner.settle(scope.guild)
        return await self.run(scope.guild, run)

    async def run(self, guild: int, job: Callable[[], T]) -> T:
        return await self._scheduler.run(guild, job)

    def clear(self) -> None:
        """Drop every table, including any that a running job is counting, since they may hold erased words."""
        if self._tables or not self._scheduler.is_idle:
            self._scheduler.after_current_job(self._tables.clear)

    def close(self) -> None:
        self._scheduler.close()
