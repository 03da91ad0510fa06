"""A sparse table of the sequences seen in a text, of letters or of words, counted in numpy."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import count as counter
from random import Random
from typing import Self

import numpy as np
from numpy.typing import NDArray

from bot.markov.transitions import Integers
from bot.text.tokens import GAP

END = "\n"
"""The symbol before a sentence and after it."""

FIRST_REAL = 2
"""Symbols are numbered: END is 0, GAP is 1, and letters or words follow."""

SymbolColumns = NDArray[np.unsignedinteger]

_BYTES_A_SYMBOL = 150  # its string and its places in the list and the dictionary
_SORTED_AT_ONCE = 200_000  # symbols


class NgramTable:
    """Each different run of `width` symbols, in sorted order, with its count.

    A run starts at every symbol and is filled up with END after an END or a GAP, so the runs that share a beginning
    lie together and their counts add up to that beginning's. One table thus serves every order below its width.
    """

    def __init__(self, numbers: Mapping[str, int], columns: SymbolColumns, counts: Integers) -> None:
        self.symbols = list(numbers)
        self.columns, self.counts = columns, counts
        self._numbers = dict(numbers)
        self._searchable = [column.data for column in columns]

    @classmethod
    def count(cls, pieces: Iterable[Sequence[str]], width: int, form: Callable[[str], str] = str) -> Self:
        """Count one stream, given in pieces. Memory follows the table's size and not the stream's.

        `form` gives the symbol that an item of the stream counts as. It is asked once for each different item.
        """
        numbers: defaultdict[str, int] = defaultdict(counter(FIRST_REAL).__next__, {END: 0, GAP: 1})
        number = cache(lambda item: numbers[form(item)])
        tables: list[tuple[SymbolColumns, Integers]] = []
        stream: SymbolColumns = np.zeros(1, np.uint8)
        for piece in pieces:
            stream = np.concatenate([stream, _numbered(piece, number).astype(np.min_scalar_type(len(numbers)))])
            if (whole := len(stream) - width + 1) >= _SORTED_AT_ONCE:
                tables.append(_tally(_runs(stream, whole, width)))
                stream = stream[whole:]
                if sum(len(counts) for _, counts in tables[1:]) > 2 * len(tables[0][1]):
                    tables = [_merge(tables)]
        number.cache_clear()
        tables.append(_tally(_runs(np.pad(stream, (0, width)), len(stream), width)))
        return cls(numbers, *(_merge(tables) if len(tables) > 1 else tables[0]))

    @classmethod
    def of_pairs(cls, symbols: Sequence[str], matrix: Sequence[Sequence[int]]) -> Self:
        """The table of width 2 that a count matrix stands for."""
        dense = np.array(matrix, np.int64)
        numbers = {symbol: number for number, symbol in enumerate([END, GAP, *symbols])}
        return cls(numbers, np.array(dense.nonzero(), np.uint32) + np.uint32(FIRST_REAL), dense[dense > 0])

    @property
    def width(self) -> int:
        return len(self.columns)

    @property
    def bytes(self) -> int:
        return self.columns.nbytes + self.counts.nbytes + _BYTES_A_SYMBOL * len(self.symbols)

    def has(self, sequence: Sequence[str]) -> bool:
        return len(self.counts[self._span(sequence)]) > 0

    def occurrences(self, sequence: Sequence[str]) -> int:
        return int(self.counts[self._span(sequence)].sum())

    def successors(self, context: Sequence[str]) -> dict[str, int]:
        """How often each symbol, END among them, followed a context that is shorter than the table's width."""
        span = self._span(context)
        column = self.columns[len(context), span]
        starts = _starts([column])
        found = zip(column[starts].tolist(), np.add.reduceat(self.counts[span], starts).tolist(), strict=True)
        return {self.symbols[number]: count for number, count in found if self.symbols[number] != GAP}

    def draw(self, context: Sequence[str], random: Random) -> str | None:
        """One of the successors, chosen in proportion to its count."""
        ways = self.successors(context)
        return random.choices(list(ways), list(ways.values()))[0] if ways else None

    def unbroken(self, length: int, *, may_end: bool = False) -> tuple[SymbolColumns, Integers]:
        """The sequences of that length with no GAP or END, and their counts. With `may_end`, END can come last."""
        real = self.columns[:length] >= FIRST_REAL
        if may_end:
            real[-1] |= self.columns[length - 1] == 0
        kept = real.all(axis=0)
        columns, counts = self.columns[:length].compress(kept, axis=1), self.counts[kept]
        if length == self.width:
            return columns, counts
        starts = _starts(columns)
        return columns.take(starts, axis=1), np.add.reduceat(counts, starts)

    def commonest(self, length: int) -> Iterator[tuple[list[str], int, float]]:
        """Unbroken sequences with their count and share, the most frequent first."""
        columns, counts = self.unbroken(length)
        total = int(counts.sum())
        for row in np.argsort(-counts, kind="stable"):
            yield [self.symbols[number] for number in columns[:, row]], int(counts[row]), int(counts[row]) / total

    def _span(self, beginning: Sequence[str]) -> slice:
        low, high = 0, len(self.counts)
        for column, symbol in zip(self._searchable, beginning, strict=False):
            number = self._numbers.get(symbol, -1)
            low, high = bisect_left(column, number, low, high), bisect_right(column, number, low, high)
        return slice(low, high)


def _starts(columns: SymbolColumns | Sequence[NDArray[np.integer]]) -> NDArray[np.intp]:
    """Where each stretch of equal runs begins, among some that are sorted."""
    differs = np.zeros(len(columns[0]), bool)
    differs[:1] = True
    for column in columns:
        differs[1:] |= column[1:] != column[:-1]
    return np.flatnonzero(differs)


def _numbered(piece: Sequence[str], number: Callable[[str], int]) -> NDArray[np.uint32]:
    """The number of each item. New items are asked for in the order in which they first appear."""
    if not isinstance(piece, str):
        return np.fromiter(map(number, piece), np.uint32, len(piece))
    codes = np.frombuffer(piece.encode("utf-32-le"), np.uint32)
    first_places = np.full(codes.max(initial=0) + 1, len(codes))
    np.minimum.at(first_places, codes, np.arange(len(codes)))
    numbers = np.zeros(len(first_places), np.uint32)
    for place in np.sort(first_places[first_places < len(codes)]).tolist():
        numbers[codes[place]] = number(piece[place])
    return numbers.take(codes)


def _runs(stream: SymbolColumns, how_many: int, width: int) -> SymbolColumns:
    runs = np.stack([stream[offset : offset + how_many] for offset in range(width)])
    for offset in range(2, width):
        runs[offset] *= runs[offset - 1] >= FIRST_REAL
    # An END that nothing follows would count as an empty sentence.
    return runs.compress((runs[0] >= FIRST_REAL) | ((runs[0] == 0) & (runs[min(1, width - 1)] >= FIRST_REAL)), axis=1)


def _tally(runs: SymbolColumns) -> tuple[SymbolColumns, Integers]:
    """Each different run, in sorted order, with its count."""
    keys, unpack = _packed(runs)
    keys.sort()
    starts = _starts([keys])
    return unpack(keys[starts]), np.diff(starts, append=len(keys))


def _merge(tables: list[tuple[SymbolColumns, Integers]]) -> tuple[SymbolColumns, Integers]:
    """The sum of some sorted tables. The list is emptied, to make room."""
    keys, unpack = _packed(np.hstack([columns for columns, _ in tables]))
    counts = np.concatenate([counts for _, counts in tables])
    tables.clear()
    order = np.argsort(keys, kind="stable")  # this kind makes use of the stretches that are in order already
    keys = keys[order]
    counts = counts[order]
    del order
    starts = _starts([keys])
    keys = keys[starts]
    counts = np.add.reduceat(counts, starts)
    return unpack(keys), counts


def _packed(runs: SymbolColumns) -> tuple[Integers, Callable[[Integers], SymbolColumns]]:
    """Each run as one number, which sorts several times faster than columns do, and a function that undoes that.

    Where another symbol wouldn't fit in 64 bits, the numbers so far are replaced with their ranks.
    """
    width, kind, bits = len(runs), runs.dtype, int(runs.max(initial=0)).bit_length()
    keys, used = np.zeros(runs.shape[1], np.int64), 0
    ranked: dict[int, Integers] = {}
    for place, column in enumerate(runs):
        if used + bits > 63:
            ranked[place], keys = np.unique(keys, return_inverse=True)
            used = len(ranked[place]).bit_length()
        keys <<= bits
        keys |= column
        used += bits

    def unpack(keys: Integers) -> SymbolColumns:
        columns = np.empty((width, len(keys)), kind)
        for place in reversed(range(width)):
            columns[place] = keys & (2**bits - 1)
            keys >>= bits
            if place in ranked:
                keys = ranked[place][keys]
        return columns

    return keys, unpack
