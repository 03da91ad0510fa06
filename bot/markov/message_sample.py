"""Draws what follows a word from a random sample of messages, without counting anything.

To draw a successor by its count is to pick one of the word's occurrences at random. A sample does that fairly, with two
exceptions, which both shrink as `_ENOUGH` grows. On average over samples:

- A message that holds the word n times keeps at least _ENOUGH / (_ENOUGH + n - 1) of its due weight.
- A message loses at most 1 / _ENOUGH of its weight for each time that it holds a word that was drawn for earlier.
"""

from collections.abc import Sequence
from random import Random

import numpy as np

from bot.markov.ngrams import END
from bot.text.tokens import GAP, fold

_ENOUGH = 8
"""Occurrences. A sample with fewer gives only that share of the draws, so that each is picked no more often for it."""


class MessageSample:
    def __init__(self, texts: Sequence[str]) -> None:
        """The texts are cleaned and not empty. They were chosen independently, each message as likely as any other."""
        tokens = END.join(["", *texts, ""]).replace(END, f" {END} ").split(" ")[1:-1]
        folded = {token: token if token in (END, GAP) else fold(token) for token in set(tokens)}
        self._words = list(map(folded.__getitem__, tokens))
        self._numbers = {word: number for number, word in enumerate(folded.values())}
        stream = np.fromiter(map(self._numbers.__getitem__, self._words), np.int32, len(tokens))
        self._stream, self._is_usable = stream[:-1], stream[1:] != self._numbers.get(GAP, -1)
        self._ends = np.cumsum([0, *(text.count(" ") + 2 * text.count(END) + 2 for text in texts)])
        self.draws = 0

    def draw(self, word: str, random: Random) -> str | None:
        """What follows a folded word or END. With None, the caller must draw from the counts instead."""
        places = np.flatnonzero((self._stream == self._numbers.get(word, -1)) & self._is_usable)
        if (chosen := random.randrange(max(len(places), _ENOUGH))) >= len(places):
            return None
        place = int(places[chosen])
        message = self._ends.searchsorted(place, side="right")
        self._is_usable[self._ends[message - 1] : self._ends[message]] = False  # or the walk would tend to follow it
        self.draws += 1
        return self._words[place + 1]
