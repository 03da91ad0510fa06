"""A corpus of sentences that are held in memory, such as one day's talk."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from random import Random

from bot.generate.corpus import Trigram
from bot.generate.quotes import longest_quote
from bot.grammar.sentence import Sentence
from bot.text.tokens import fold


class MemoryCorpus:
    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._sentences = list({one.text: one for one in sentences}.values())
        self.size = sum(len(one.tokens) + 1 for one in self._sentences)
        self._holding: defaultdict[str, list[Sentence]] = defaultdict(list)
        self._uses: Counter[str] = Counter()
        for sentence in self._sentences:
            self._uses.update(words := list(map(fold, sentence.tokens)))
            for word in dict.fromkeys(words):
                self._holding[word].append(sentence)

    def sample(self, words: int, random: Random) -> list[Sentence]:
        total = len(self._sentences)
        return random.sample(self._sentences, min(total, 1 + total * words // max(1, self.size)))

    def with_pairs(self, trigrams: Sequence[Trigram], *, each: int, most: int) -> list[Sentence]:
        pairs = ([fold(word) for word in trigram[:2] if word] for trigram in trigrams)
        return [one for pair in pairs for one in self.with_phrase(pair, near="", most=each)][:most]

    def with_words(self, pairs: Sequence[tuple[str, str]], *, each: int, most: int) -> list[Sentence]:
        return [one for _, word in pairs for one in self._holding.get(fold(word), [])[:each]][:most]

    def with_phrase(self, folded: Sequence[str], *, near: str, most: int) -> list[Sentence]:
        return list(islice((one for one in self._holding.get(folded[0], []) if one.find(folded) >= 0), most))

    def near(self, sentences: Sequence[Sentence], *, reach: int) -> list[Sentence]:
        rows = {one.row + step for one in sentences for step in range(-reach, reach + 1)}
        return [one for one in self._sentences if one.row in rows]

    def uses(self, folded: Sequence[str]) -> dict[str, int]:
        return {word: self._uses[word] for word in folded if word in self._uses}

    def favourite_words(self, random: Random) -> set[str]:
        return set()

    def may_quote(self, tokens: Sequence[str]) -> bool:
        run = longest_quote(len(tokens)) + 1
        stretches = (list(map(fold, tokens[start : start + run])) for start in range(len(tokens) - run + 1))
        return any(self.with_phrase(stretch, near="", most=1) for stretch in stretches)
