"""What some messages add to the words, the transitions and the tallies."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress

import numpy as np

from bot.markov.transitions import Integers, Origins, Tokens
from storage.model.counts import EVERYTHING
from storage.model.messages import StoredMessage


class MessageCounts:
    """It keeps numbers in place of the messages, so that it can gather those of a long transaction."""

    def __init__(self, numbered: Iterable[tuple[int, StoredMessage]] = ()) -> None:
        """Start with some messages, each with its row number."""
        self.tokens = Tokens()
        self._origins, self._ids = array("q"), array("q")
        messages = dict(numbered)
        self.add(list(messages.values()))
        self.number(list(messages.values()), messages)

    def __bool__(self) -> bool:
        return bool(self._origins)

    def add(self, messages: Sequence[StoredMessage]) -> None:
        """Add messages that may not have row numbers yet. One without text adds nothing."""
        texts, origins = [], list[int]()
        for _, _, channel, _, style, book, _, _, text in messages:
            if text:
                texts.append(text)
                origins += style, channel, book
        self.tokens.add(texts)
        self._origins.fromlist(origins)

    def number(self, messages: Sequence[StoredMessage], ids: Iterable[int]) -> None:
        """Give the messages that were added last their row numbers."""
        self._ids.extend(compress(ids, [message.text for message in messages]))

    def transitions(self, word_ids: Integers, *, server: int) -> Iterator[Integers]:
        """`word_ids` has the ID of each of `tokens.words()`."""
        return self.tokens.rows(word_ids, self._origins_for(server), server=server)

    def tallies(self, *, server: int) -> Integers:
        """(style, channel, messages, transitions) rows."""
        _, styles, channels, voiced = self._origins_for(server)
        keys = np.stack([styles, channels, voiced])
        order = np.lexsort(keys)
        starts = np.flatnonzero(np.diff(keys[:, order], prepend=-1).any(axis=0))
        sums = np.diff(starts, append=len(order)), np.add.reduceat(self.tokens.transitions_by_text()[order], starts)
        messages, transitions = Counter[tuple[int, int]](), Counter[tuple[int, int]]()
        for style, channel, is_voiced, *amounts in np.vstack([keys[:, order[starts]], *sums]).T.tolist():
            for tallied in (style, EVERYTHING, server) if is_voiced else (style, EVERYTHING):
                messages[tallied, channel] += amounts[0]
                transitions[tallied, channel] += amounts[1]
        return np.array([(*key, messages[key], transitions[key]) for key in sorted(messages)], np.int64)

    def _origins_for(self, server: int) -> Origins:
        styles, channels, books = np.asarray(self._origins).reshape(-1, 3).T
        return Origins(np.asarray(self._ids), styles, channels, voiced=(styles != server) & (books == 0))
