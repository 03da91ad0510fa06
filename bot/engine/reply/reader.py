"""What one reply may read, within one snapshot of the database."""

from collections.abc import Callable

from bot.engine.reply.cache import SECRET_WORD_BYTES, Cache, GuildCache
from bot.engine.reply.gate import Gate, gate_for
from bot.engine.reply.stored_corpus import StoredCorpus
from bot.engine.reply.stored_counts import StoredCounts
from bot.engine.reply.typed_seed import Seed
from bot.engine.scope import LECTURE, ReplyScope, Style, Voice
from bot.errors import UserError
from bot.generate.vocabulary import Vocabulary, WordList
from bot.markov.lecture import WORDS, Lecture
from bot.markov.plain import Counts
from storage.database import Snapshot
from storage.model import chains
from storage.model.sources import StyleSources
from storage.model.vocabulary import StoredVocabulary
from storage.privacy import blocks

ENOUGH_CHAT = 200
"""Words. With fewer, a haiku often can't be made, or a sentence has to quote a message."""


class NothingLearned(UserError):
    """There is no text to use. The front end adds advice on how to teach the bot."""

    def __init__(self, whose: str = "") -> None:
        super().__init__(f"I haven't learned anything {whose}that I can use here yet.")


class ReplyReader:
    """What one reply may read: a guild at one revision, less the channels hidden from its audience."""

    def __init__(self, snapshot: Snapshot, scope: ReplyScope, cache: Cache) -> None:
        self.snapshot, self.guild, self.channel = snapshot, scope.guild, scope.channel
        self.revision, self.server, self.hidden, sizes = chains.overview(snapshot, scope.guild, scope.channels)
        self.cache: GuildCache = cache.at(scope.guild, self.revision)
        self._sizes = {self.server: sizes}

    @property
    def gate(self) -> Gate:
        if self.cache.gate is None:
            entries, secret_words = blocks.read_for_gate(self.snapshot, self.guild)
            self.cache.gate = Gate(gate_for(entries).blocklist, secret_words)
            self.cache.bytes += SECRET_WORD_BYTES * len(secret_words)
        return self.cache.gate

    def allows(self, text: str, voice: Voice = ()) -> bool:
        """Whether a generator may use some text."""
        return self.check_for(voice)(text)

    def check_for(self, voice: Voice) -> Callable[[str], bool]:
        """The lecture's words are built in, so none of them is a secret."""
        return self.gate.allows if voice == (LECTURE,) else self.gate.allows_learned

    def sizes(self, style: Style | None = None) -> dict[int, int]:
        """How many words a style, or the server, has in each channel that isn't hidden."""
        number = style.id if style else self.server
        if number not in self._sizes:
            self._sizes[number] = chains.sizes(self.snapshot, number, self.hidden)
        return self._sizes[number]

    def counts(self, style: Style | None = None) -> Counts:
        """A style's counts for the textbook chain, or the server's."""
        if style == LECTURE:
            return Lecture()
        number = style.id if style else self.server
        chain = chains.StyleChain(
            snapshot=self.snapshot, guild=self.guild, style=number, is_server=number == self.server, hidden=self.hidden
        )
        return StoredCounts(chain, size=sum(self.sizes(style).values()))

    def vocabulary(self, voice: Voice) -> Vocabulary:
        if voice == (LECTURE,):
            return WordList(WORDS)
        styles = [style.id for style in voice] or [self.server]
        return StoredVocabulary(snapshot=self.snapshot, guild=self.guild, styles=styles, hidden=self.hidden)

    def corpus(self, style: Style | None, *, place: int) -> StoredCorpus:
        """A style's sentences, or the server's. `place` is the style's place in a blend."""
        sizes = self.sizes(style)
        sources = StyleSources(
            snapshot=self.snapshot,
            guild=self.guild,
            style=style.id if style else self.server,
            hidden=self.hidden,
            channels=None if style else list(sizes),
        )
        return StoredCorpus(sources, size=sum(sizes.values()), place=place)


def default_voice(reader: ReplyReader, about: str = "") -> Voice:
    """Whose text to write from: the server's own, or its largest book's while the chat is too small.

    Even a small chat is used if it has more of the words in `about`.
    """
    if (chat := sum(reader.sizes().values())) >= ENOUGH_CHAT or not (book := _largest_book(reader)):
        return ()
    if not chat:
        return book
    if sum(reader.sizes(book[0]).values()) < ENOUGH_CHAT:
        return ()
    words = Seed(about).folded
    return () if len(reader.vocabulary(()).uses(words)) > len(reader.vocabulary(book).uses(words)) else book


def counted_voice(reader: ReplyReader) -> Voice:
    """Whose text to count: the server's own, however small, or its largest book's while it has no chat."""
    return () if reader.sizes() else _largest_book(reader)


def _largest_book(reader: ReplyReader) -> Voice:
    book = chains.largest_named_style(reader.snapshot, reader.guild, reader.hidden)
    return (Style(id=book[0], name=book[1]),) if book else ()
