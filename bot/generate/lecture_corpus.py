"""The lecture's nine words as a corpus. The lecture has counts but no text, so its sentences are walks of its chain."""

from collections.abc import Sequence
from random import Random

from bot.generate.corpus import Trigram
from bot.grammar.sentence import Sentence
from bot.markov import lecture, plain

_WALKS, _WORDS_EACH = 6, 12
_CHAIN = [lecture.Lecture()]


def _is_learned(folded: Sequence[str]) -> bool:
    return plain.has_seen(_CHAIN, folded[:1]) and len(plain.learned_start(_CHAIN, folded)) == len(folded)


class LectureCorpus:
    size = lecture.Lecture.size

    def __init__(self, random: Random) -> None:
        self._random = random

    def sample(self, words: int, random: Random) -> list[Sentence]:
        return self._walks([])

    def with_phrase(self, folded: Sequence[str], *, near: str, most: int) -> list[Sentence]:
        return self._walks(folded) if _is_learned(folded) else []

    def uses(self, folded: Sequence[str]) -> dict[str, int]:
        return {word: 1 for word in folded if word in lecture.WORDS}

    def with_pairs(self, trigrams: Sequence[Trigram], *, each: int, most: int) -> list[Sentence]:
        return []

    def with_words(self, pairs: Sequence[tuple[str, str]], *, each: int, most: int) -> list[Sentence]:
        return []

    def near(self, sentences: Sequence[Sentence], *, reach: int) -> list[Sentence]:
        return []

    def favourite_words(self, random: Random) -> set[str]:
        return set()

    def may_quote(self, tokens: Sequence[str]) -> bool:
        return False

    def _walks(self, start: Sequence[str]) -> list[Sentence]:
        walks = (plain.walk(_CHAIN, start, most=_WORDS_EACH, random=self._random) for _ in range(_WALKS))
        return [Sentence(" ".join(words), key=-1 - self._random.getrandbits(60)) for words in walks]
