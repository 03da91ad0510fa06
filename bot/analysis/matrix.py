"""The transition matrix of a table of sequences, for people and their tools."""

import csv
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import IO, Self

import numpy as np
from numpy.typing import NDArray

from bot.markov.ngrams import END, FIRST_REAL, NgramTable, SymbolColumns
from bot.markov.transitions import Integers

# Folding strips angle brackets, so no word can be taken for one of these.
END_LABEL, OTHER_LABEL = "<end>", "<other>"
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def label(symbols: list[str], *, letters: bool) -> str:
    """A sequence as it is shown. Among letters a space is made visible."""
    return "".join(symbols).replace(" ", "␣") if letters else " ".join(symbols).replace(END, END_LABEL)


def spoken(symbols: Iterable[str], *, letters: bool) -> str:
    """A sequence as the text that it stands for."""
    return ("" if letters else " ").join(symbols).strip()


def _begins_context(runs: SymbolColumns) -> NDArray[np.bool_]:
    """Which of some sorted runs differ from the one before in more than their last symbol."""
    begins = np.ones(runs.shape[1], bool)
    begins[1:] = (runs[:-1, 1:] != runs[:-1, :-1]).any(axis=0)
    return begins


def _allowed_runs(
    table: NgramTable, runs: SymbolColumns, allows: Callable[[str], bool], *, letters: bool
) -> NDArray[np.bool_]:
    """Each symbol, each context and each whole run is asked about once."""

    def allows_each(some: SymbolColumns) -> NDArray[np.bool_]:
        texts = (spoken(run, letters=letters) for run in zip(*symbols[some], strict=True))
        return np.fromiter(map(allows, texts), bool, some.shape[1])

    symbols = np.array(table.symbols, object)
    is_allowed, used = np.zeros(len(symbols), bool), np.unique(runs)
    is_allowed[used] = list(map(allows, symbols[used]))
    begins = _begins_context(runs)
    allowed = allows_each(runs)
    allowed &= allows_each(runs[:-1, begins])[np.cumsum(begins) - 1] & is_allowed[runs].all(axis=0)
    return allowed


@dataclass(frozen=True, kw_only=True)
class Matrix:
    """Counts in compressed sparse rows: a row for each context and a column for each symbol, commonest first."""

    vocabulary: list[str]
    contexts: Integers
    """Each row's symbols, as places in the vocabulary. At order 1, row n is symbol n."""
    indptr: Integers
    indices: Integers
    counts: Integers
    letters: bool

    @classmethod
    def of(
        cls,
        table: NgramTable,
        order: int,
        allows: Callable[[str], bool],
        *,
        letters: bool,
        as_listed: bool = False,
        top: int | None = None,
    ) -> Self:
        """A cell is left out unless its row, its column and the two read together are all allowed.

        With `as_listed`, rows and columns keep the table's own order of symbols. With `top`, rows that aren't among
        that many commonest may be left out, which saves checking their cells.
        """
        columns, counts = table.unbroken(order + 1, may_end=not letters)
        if top and not as_listed and len(counts):
            context_of = np.cumsum(_begins_context(columns)) - 1
            totals = np.bincount(context_of, counts)
            common = totals[context_of] >= np.sort(totals)[-top:][0]
            columns, counts = columns[:, common], counts[common]
        kept = _allowed_runs(table, columns, allows, letters=letters)
        columns, counts = columns[:, kept], counts[kept]
        outgoing = np.bincount(columns[order - 1], counts, len(table.symbols))
        used = np.unique(columns).astype(np.int64)
        if not as_listed:
            used = used[np.lexsort((used < FIRST_REAL, -outgoing[used]))]
        place = np.zeros(len(table.symbols), np.int64)
        place[used] = np.arange(len(used))
        begins = _begins_context(columns)
        contexts, context_of = place[columns[:order, begins]].T, np.cumsum(begins) - 1
        ranking = np.argsort(contexts[:, 0] if order == 1 else -np.bincount(context_of, counts), kind="stable")
        row, column = np.argsort(ranking)[context_of], place[columns[order]]
        cells = np.argsort(row * len(used) + column)
        return cls(
            vocabulary=[table.symbols[number] for number in used.tolist()],
            contexts=contexts[ranking],
            indptr=np.append(0, np.cumsum(np.bincount(row))),
            indices=column[cells],
            counts=counts[cells],
            letters=letters,
        )

    def corner(self, top: int) -> "Corner":
        """The `top` commonest contexts, against as many of the commonest symbols that come next."""
        rows = list(range(min(top, len(self.contexts))))
        if self.contexts.shape[1] == 1:
            columns = list(range(min(top, len(self.vocabulary))))
        else:
            cells = slice(self.indptr[min(top, len(self.contexts))])
            totals = np.bincount(self.indices[cells], self.counts[cells])
            columns = [at for at in np.argsort(-totals, kind="stable")[:top].tolist() if totals[at]]
        if self.letters:
            rows.sort(key=self.context)
            columns.sort(key=self.vocabulary.__getitem__)
        elif self.vocabulary[-1] == END:
            columns = [at for at in columns if self.vocabulary[at] != END] + [len(self.vocabulary) - 1]
        return Corner(self, rows, columns)

    def context(self, row: int) -> str:
        return label([self.vocabulary[at] for at in self.contexts[row]], letters=self.letters)

    def save(self, file: IO[bytes], *, counts: bool) -> None:
        """As `scipy.sparse.save_npz` would, with `vocabulary` and `contexts` beside it, and nothing pickled."""
        totals = np.repeat(np.add.reduceat(self.counts, self.indptr[:-1]), np.diff(self.indptr))
        np.savez_compressed(
            file,
            format=np.array(b"csr"),
            shape=np.array([len(self.contexts), len(self.vocabulary)]),
            data=self.counts if counts else self.counts / totals,
            indices=self.indices,
            indptr=self.indptr,
            vocabulary=np.array([END_LABEL if symbol == END else symbol for symbol in self.vocabulary]),
            contexts=self.contexts,
        )


class Corner:
    """Some rows of a matrix, written out in full. The columns left out are summed in a last one."""

    def __init__(self, matrix: Matrix, rows: list[int], columns: list[int]) -> None:
        self._matrix, self._rows = matrix, rows
        self._place = np.full(len(matrix.vocabulary), len(columns))
        self._place[columns] = np.arange(len(columns))
        self.header = [label([matrix.vocabulary[at]], letters=matrix.letters) for at in columns]
        if any((self._place[matrix.indices[self._cells(row)]] == len(columns)).any() for row in rows):
            self.header.append(OTHER_LABEL)

    def rows(self, *, counts: bool) -> Iterator[tuple[str, list[float]]]:
        """Each context with its counts, or its probabilities, which sum to 1."""
        for row in self._rows:
            cells = self._cells(row)
            sums = np.bincount(self._place[self._matrix.indices[cells]], self._matrix.counts[cells], len(self.header))
            values: list[float] = [0] * len(sums)
            total = int(sums.sum())
            for at in sums.nonzero()[0].tolist():
                values[at] = int(sums[at]) if counts else round(int(sums[at]) / total, 10)
            yield self._matrix.context(row), values

    def write_csv(self, file: IO[str], *, counts: bool) -> None:
        """Labels are quoted, and an apostrophe goes before any that a spreadsheet would run as a formula."""
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
        writer.writerow(["", *map(_inert, self.header)])
        writer.writerows([_inert(context), *values] for context, values in self.rows(counts=counts))

    def _cells(self, row: int) -> slice:
        return slice(*self._matrix.indptr[row : row + 2])


def _inert(text: str) -> str:
    return "'" + text if text.startswith(_FORMULA_STARTS) else text
