"""What a generator can ask of the text that it imitates."""

from collections.abc import Sequence, Set
from random import Random
from typing import Protocol

from bot.grammar.sentence import Sentence

Trigram = tuple[str, str, str]
"""Three words as typed. "" is the edge of a sentence."""


class Corpus(Protocol):
    """One style's sentences, as far as they may be used for one audience. Each method is one or two queries."""

    @property
    def size(self) -> int:
        """How many words were learned, with one more for each sentence."""

    def sample(self, words: int, random: Random) -> list[Sentence]:
        """The sentences of random messages, with about that many words in all. A repeated message counts once."""

    def with_pairs(self, trigrams: Sequence[Trigram], *, each: int, most: int) -> list[Sentence]:
        """Sentences with a trigram's first two words: of up to `each` messages for each in turn, and `most` in all."""

    def with_words(self, pairs: Sequence[tuple[str, str]], *, each: int, most: int) -> list[Sentence]:
        """The same for sentences that hold a pair's second word."""

    def with_phrase(self, folded: Sequence[str], *, near: str, most: int) -> list[Sentence]:
        """Sentences that hold these words side by side, however they are written. The word `near` picks which."""

    def near(self, sentences: Sequence[Sentence], *, reach: int) -> list[Sentence]:
        """The sentences of the messages that were learned just before and after these."""

    def uses(self, folded: Sequence[str]) -> dict[str, int]:
        """How often the whole server has used each of these words, if at all. It may rank words, but not show them."""

    def favourite_words(self, random: Random) -> Set[str]:
        """Some folded words that this style uses far more than the server does. The server's own style has none."""

    def may_quote(self, tokens: Sequence[str]) -> bool:
        """Whether these words might be a quote of a message that they weren't taken from."""
