"""A style's stored counts as the textbook chain of order 1."""

from collections.abc import Sequence
from random import Random

from bot.markov.message_sample import MessageSample
from bot.markov.ngrams import END
from storage.model.chains import StyleChain

_SMALL = 50_000
"""Words, up to which every row is short and no sample is taken."""
_WORDS_SAMPLED = 12_000
_WORDS_A_TRY, _MOST_TRIES = 600, 2_000
"""Limits on the row numbers tried, by the style's size and in all, so that a sample saves more than it costs."""
_MOST_DRAWS = 40
"""From one sample. Each uses up a message, which leaves the rest a little less random."""


class StoredCounts:
    """For one request. A common word has very many rows, so what follows it is drawn from a sample of the messages."""

    def __init__(self, chain: StyleChain, *, size: int) -> None:
        """`size` is the style's number of words."""
        self._chain, self._size = chain, size
        self._sample: MessageSample | None = None

    def has(self, sequence: Sequence[str]) -> bool:
        """One word or a pair."""
        return self._chain.has(sequence[-1], after=sequence[0] if len(sequence) > 1 else None)

    def draw(self, context: Sequence[str], random: Random) -> str | None:
        word = context[-1]
        if self._size > _SMALL and (successor := self._current_sample(random).draw(word, random)):
            return successor
        successor = self._chain.successor("" if word == END else word, random.getrandbits(62))
        return END if successor == "" else successor

    def _current_sample(self, random: Random) -> MessageSample:
        if not self._sample or self._sample.draws >= _MOST_DRAWS:
            # Other styles and servers share the table, so only some of the numbers are of this style's messages.
            rows = self._chain.row_numbers()
            tries = min(_WORDS_SAMPLED * len(rows) // self._size, self._size // _WORDS_A_TRY, _MOST_TRIES)
            self._sample = MessageSample(self._chain.texts(random.choices(rows, k=tries)))
        return self._sample
