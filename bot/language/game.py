"""The rules of the haiku game: which words may come next, so that 5-7-5 can always still be finished."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice
from math import sqrt
from random import Random

from bot.language import lecture
from bot.language.chain import EDGE, Chain, Row, sole_source
from bot.language.syllables import sure_count

LINE_ENDS = (5, 12, 17)
CHOICES = 9

_SPELLINGS = 3  # of each folded word, the commonest
_WAYS = 80  # from each spelling, the commonest
_ENDING_SHARE = 0.15  # in chat even "the" ends a message now and then
_MOST_DEAD_ENDS = 2_000
_START = ""


def _length(word: str) -> int:
    """A word's syllables, or 0 if readers would differ. The lecture's words have one each."""
    return 1 if word in lecture.WORDS else sure_count(word) or 0


def syllables(words: Sequence[str]) -> int:
    return sum(map(_length, words))


def lines(words: Sequence[str]) -> list[str]:
    """The three lines as far as they go."""
    rows: list[list[str]] = [[] for _ in LINE_ENDS]
    for place, word in enumerate(words):
        rows[sum(syllables(words[:place]) >= end for end in LINE_ENDS)].append(shown(word))
    return [" ".join(row) for row in rows]


def shown(word: str) -> str:
    return re.sub(r"^i(?=$|')", "I", word)


class Rules:
    """The moves of one turn, over folded words. It remembers what it has read, so make a new one for each turn."""

    def __init__(self, voice: Sequence[Chain], allows: Callable[[str], bool], random: Random) -> None:
        self._voice, self._allows, self._random = voice, cache(allows), random
        self._spellings, self._ways, self._can_end = cache(self._spelled), cache(self._ways_on), cache(self._ends)
        self._finishes: dict[tuple[str, int, bool], bool] = {}
        self._patience = 0

    def knows(self, words: Sequence[str]) -> bool:
        """Whether all these words may still be said."""
        return all(map(self._spellings, words)) and self._allows(" ".join(words))

    def offer(self, words: Sequence[str]) -> list[str]:
        """Up to nine words, likelier ones first. Where possible, all lead to a last word that can end a sentence."""
        so_far = syllables(words)
        weights = self._weights(words, so_far)
        # Sorting by these keys draws without replacement, in proportion to weight.
        drawn = sorted(weights, key=lambda word: self._random.expovariate(weights[word]))
        for neatly in (True, False):
            self._patience = _MOST_DEAD_ENDS
            fitting = (
                word
                for word in drawn
                if self._can_finish(word, so_far, neatly) and self._allows(" ".join([*words, word]))
            )
            if offered := list(islice(fitting, CHOICES)):
                return sorted(offered, key=weights.__getitem__, reverse=True)
        return []

    def _weights(self, words: Sequence[str], so_far: int) -> dict[str, float]:
        """Roots flatten the counts, so that "the" and "a" leave room. What followed the last two words gains most."""
        last = words[-1] if words else _START
        weights: dict[str, float] = {}
        for source in self._sources(last, so_far):
            ways = self._ways(source)
            total = ways.total()
            weights |= {word: weights.get(word, 0) + sqrt(count / total) for word, count in ways.items()}
        if len(words) > 1:
            earlier = self._spellings(words[-2])
            ways = _folded(
                [(chain, chain.after(a, b)) for chain, b in self._spellings(last) for own, a in earlier if own is chain]
            )
            total = ways.total()
            weights |= {word: weights.get(word, 0) + 6 * sqrt(count / total) for word, count in ways.items()}
        return {word: weight / 8 ** words.count(word) for word, weight in weights.items()}

    def _can_finish(self, word: str, before: int, neatly: bool) -> bool:
        """Whether the word fits after `before` syllables and some walk from it fills the rest."""
        after = before + _length(word)
        if after == before or any(before < end < after for end in LINE_ENDS):
            return False
        if after == LINE_ENDS[-1]:
            return not neatly or self._can_end(word)
        if (known := self._finishes.get((word, after, neatly))) is None:
            known = self._finishes[word, after, neatly] = self._patience > 0 and any(
                self._can_finish(way, after, neatly) and self._allows(f"{word} {way}")
                for source in self._sources(word, after)
                for way in self._ways(source)
            )
            self._patience -= not known
        return known

    def _sources(self, word: str, so_far: int) -> Iterator[str]:
        """The word, and a new sentence if it can end one: at a line's end, or where it has few ways on."""
        yield word
        if word != _START and (so_far in LINE_ENDS or len(self._ways(word)) < CHOICES // 2) and self._can_end(word):
            yield _START

    def _spelled(self, word: str) -> list[tuple[Chain, int]]:
        found: list[tuple[Chain, int]] = []
        for chain in self._voice:
            spellings = sorted(chain.spellings(word), key=lambda one: -chain.word(one).count)
            found += islice(((chain, one) for one in spellings if chain.after(None, one).total), _SPELLINGS)
        return found

    def _ways_on(self, word: str) -> Counter[str]:
        if word == _START:
            return _folded([(chain, chain.after(EDGE, EDGE)) for chain in self._voice])
        return _folded([(chain, chain.after(None, one)) for chain, one in self._spellings(word)])

    def _ends(self, word: str) -> bool:
        rows = [chain.after(None, one) for chain, one in self._spellings(word)]
        return sum(row.count(EDGE) for row in rows) >= _ENDING_SHARE * sum(row.total for row in rows)


def _folded(rows: Sequence[tuple[Chain, Row]]) -> Counter[str]:
    """The likelier words of some rows whose syllables are sure. A sentence that was spammed counts once."""
    ways: Counter[str] = Counter()
    for chain, row in rows:
        for way in row.commonest(_WAYS):
            if way > EDGE and _length(word := chain.word(way).folded):
                at = row.find(way)
                ways[word] += row.counts[at] if sole_source(row.counts[at], row.marks[at]) is None else 1
    return ways
