"""Cleaned text to rows of the transition table, in numpy."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.text.tokens import GAP

Integers = NDArray[np.int64]

EDGE = 0
"""The ID of the word before a sentence's first and after its last."""
GAP_ID = -1
"""Where something was removed. It is counted, so that the words beside it are, but never said."""

_TEXTS_AT_ONCE = 200  # so that the words never exist as separate strings all at once
_TRANSITIONS_AT_ONCE = 40_000  # each takes about 150 bytes while its row is being made


class Origins(NamedTuple):
    """Arrays with an entry for each text."""

    ids: Integers
    styles: Integers
    channels: Integers
    voiced: NDArray[np.bool_]
    """Whether it counts for the server's style as well as for its own."""


class Tokens:
    """Texts as one stream of numbers, at four bytes a word: 0 starts a sentence, 1 is a gap, n + 2 is `words()[n]`."""

    def __init__(self) -> None:
        self._numbers: defaultdict[str, int] = defaultdict(count(2).__next__, {"\n": 0, GAP: 1})
        self._stream = array("i")
        self._lengths = array("i")

    def add(self, texts: Sequence[str]) -> None:
        """Append cleaned, non-empty texts."""
        for at in range(0, len(texts), _TEXTS_AT_ONCE):
            spaced = "\n " + "\n".join(texts[at : at + _TEXTS_AT_ONCE]).replace("\n", " \n ")
            self._stream.fromlist(list(map(self._numbers.__getitem__, spaced.split(" "))))
        self._lengths.fromlist([text.count(" ") + 2 * text.count("\n") + 2 for text in texts])

    def words(self) -> list[str]:
        return list(self._numbers)[2:]

    def word_counts(self) -> Integers:
        counts = np.zeros(len(self._numbers), np.int64)
        np.add.at(counts, np.asarray(self._stream), 1)
        return counts[2:]

    def transitions_by_text(self) -> Integers:
        starts = np.cumsum(self._lengths) - self._lengths
        uncounted = np.searchsorted(starts, np.flatnonzero(~self._is_counted()), "right") - 1
        return self._lengths - np.bincount(uncounted, minlength=len(starts))

    def rows(self, word_ids: Integers, origins: Origins, *, server: int) -> Iterator[Integers]:
        """(style, word, previous, next, channel, count, source) rows, some thousands at a time.

        They come nearly in key order, and a key may come again in a later array.
        """
        # Sorting one packed number is several times faster than sorting by five columns, and ranks keep it in 64 bits.
        ids, ranks = np.unique(np.append([EDGE, GAP_ID], word_ids), return_inverse=True)
        styles, style_ranks = np.unique(np.append(origins.styles, server), return_inverse=True)
        channels, channel_ranks = np.unique(origins.channels, return_inverse=True)
        stream, size = np.asarray(self._stream), len(ids)
        text_at = np.repeat(np.arange(len(self._lengths), dtype=np.int32), self._lengths)
        for style_of_text in np.where(origins.voiced, style_ranks[-1], -1), style_ranks[:-1]:
            for style_and_word, at in self._by_style_and_word(ranks, style_of_text, text_at):
                style, word = np.divmod(style_and_word, size)
                previous = ranks[np.where(stream[at] == 0, 0, stream[at - 1])]
                following = ranks[stream.take(at + 1, mode="wrap")]
                texts = text_at[at]
                trigram = _ranked((_is_first(style_and_word).cumsum() * size + previous) * size + following)
                key = trigram * len(channels) + channel_ranks[texts]
                order = key.argsort()
                starts = np.flatnonzero(_is_first(key[order]))
                first = order[starts]
                columns = styles[style[first]], ids[word[first]], ids[previous[first]], ids[following[first]]
                sums = np.diff(starts, append=len(order)), np.add.reduceat(origins.ids[texts[order]], starts)
                yield np.stack([*columns, origins.channels[texts[first]], *sums], axis=1)

    def _by_style_and_word(
        self, ranks: Integers, styles: Integers, text_at: NDArray[np.int32]
    ) -> Iterator[tuple[Integers, Integers]]:
        """Each transition's packed style and word, in order, and its place in the stream. Style -1 skips a text."""
        stream, is_counted = np.asarray(self._stream), self._is_counted()
        shape = max(1, int(styles.max()) + 1), int(ranks.max()) + 1, len(stream)
        keys, filled = np.empty(len(stream), np.int64), 0
        for start in range(0, len(stream), _TRANSITIONS_AT_ONCE):
            part = slice(start, start + _TRANSITIONS_AT_ONCE)
            at = start + np.flatnonzero(is_counted[part] & (styles[text_at[part]] >= 0))
            keys[filled : filled + len(at)] = np.ravel_multi_index((styles[text_at[at]], ranks[stream[at]], at), shape)
            filled += len(at)
        keys = keys[:filled]
        keys.sort()
        for start in range(0, filled, _TRANSITIONS_AT_ONCE):
            yield np.divmod(keys[start : start + _TRANSITIONS_AT_ONCE], len(stream))

    def _is_counted(self) -> NDArray[np.bool_]:
        """Which places in the stream have a row. A gap has none, nor has a sentence's start before a gap."""
        stream = np.asarray(self._stream)
        is_counted: NDArray[np.bool_] = stream != 1
        is_counted[:-1] &= (stream[:-1] != 0) | (stream[1:] > 1)
        return is_counted


def _is_first(values: Integers) -> NDArray[np.bool_]:
    """Which values differ from the one before."""
    return np.append(True, values[1:] != values[:-1])


def _ranked(values: Integers) -> Integers:
    """Each value's place among the different values."""
    order = values.argsort()
    ranks = np.empty_like(values)
    ranks[order] = _is_first(values[order]).cumsum()
    return ranks
