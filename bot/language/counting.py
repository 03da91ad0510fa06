"""Cleaned text to rows of the transition table, in numpy."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from bot.language.chain import EDGE, FINGERPRINTS, GAP_ID
from bot.language.tokens import GAP, fold

Integers = NDArray[np.int64]

_FINGERPRINTS = np.array(FINGERPRINTS)


@dataclass(frozen=True)
class Tokens:
    """Messages as numbers of their own: 0 is a sentence's edge, 1 a gap, and n + 2 is `words[n]`."""

    words: list[str]
    folded: list[str]
    counts: list[int]
    trigrams: NDArray[np.int32]
    """Three rows: every transition's word, the one before and the one after."""
    message: NDArray[np.int32]
    """The message that each transition is from."""
    mark: Integers
    """The fingerprint of each transition's sentence."""


def tokenize(texts: Sequence[str]) -> Tokens:
    """Number the words of cleaned, non-empty texts. This is the part of counting that needs no database."""
    joined = "\n".join(texts)
    numbers: defaultdict[str, int] = defaultdict(count(2).__next__, {"\n": 0, GAP: 1})
    flat = joined.replace("\n", " \n ").split(" ") if texts else []
    stream = np.zeros(len(flat) + 3, np.int32)  # two edges before, one after
    stream[2:-1] = np.fromiter(map(numbers.__getitem__, flat), np.int32, len(flat))
    previous, word, following = stream[:-2], stream[1:-1], stream[2:]
    sentence = np.cumsum(word == 0) - 1
    kept = (word != 1) & ((word != 0) | (following > 1))
    trigrams = np.stack([word, np.where(word == 0, 0, previous), following])[:, kept]
    sentence = sentence[kept]
    checksums = np.fromiter(map(crc32, joined.encode().split(b"\n")), np.int64)
    message = np.repeat(np.arange(len(texts), dtype=np.int32), [text.count("\n") + 1 for text in texts])
    words = list(numbers)[2:]
    return Tokens(
        words=words,
        folded=list(map(fold, words)),
        counts=np.bincount(word, minlength=2)[2:].tolist(),
        trigrams=trigrams,
        message=message[sentence],
        mark=_FINGERPRINTS[checksums % len(_FINGERPRINTS)][sentence],
    )


def count_transitions(
    tokens: Tokens,
    word_ids: Sequence[int],
    *,
    styles: Integers,
    channels: Integers,
    voiced: NDArray[np.bool_],
    server: int,
) -> Integers:
    """(style, word, previous, next, channel, count, mark) rows, in key order.

    Each message counts for its style and, where `voiced`, for the server's too.
    """
    # Sorting one packed number is several times faster than sorting by five columns, and ranks keep it in 64 bits.
    ids, rank = np.unique([EDGE, GAP_ID, *word_ids], return_inverse=True)
    word_shape = (len(ids),) * 3
    trigrams, trigram = np.unique(np.ravel_multi_index(tuple(rank[tokens.trigrams]), word_shape), return_inverse=True)
    style_ids, style = np.unique(np.append(styles, server), return_inverse=True)
    channel_ids, channel = np.unique(channels, return_inverse=True)
    shape = (len(style_ids), len(trigrams), len(channel_ids))
    place, twice = channel[tokens.message], voiced[tokens.message]
    own = np.ravel_multi_index((style[tokens.message], trigram, place), shape)
    shared = np.ravel_multi_index((style[-1], trigram[twice], place[twice]), shape)
    keys = np.concatenate([own, shared])
    order = np.argsort(keys)
    keys = keys[order]
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    rows = np.empty((len(starts), 7), np.int64)
    rows[:, 5] = np.diff(starts, append=len(keys))
    rows[:, 6] = np.add.reduceat(np.concatenate([tokens.mark, tokens.mark[twice]])[order], starts)
    style, trigram, channel = np.unravel_index(keys[starts], shape)
    rows[:, 0], rows[:, 4] = style_ids[style], channel_ids[channel]
    for column, ranks in enumerate(np.unravel_index(trigrams, word_shape), start=1):
        rows[:, column] = ids[ranks][trigram]
    return rows
