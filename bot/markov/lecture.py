"""The built-in `lecture` style: the nine-word count matrix of Ernst C. Wit and Martina Boschi's lecture."""

from collections.abc import Sequence
from random import Random

from bot.markov.ngrams import END

WORDS = ("prof", "kid", "maths", "sky", "is", "flies", "down", "weird", "cool")
COUNTS = (
    (0, 2, 170, 5, 6, 0, 3, 1, 17),
    (2, 0, 6, 98, 22, 306, 192, 14, 145),
    (117, 37, 0, 4, 12, 0, 7, 1, 6),
    (10, 162, 4, 0, 116, 27, 157, 44, 400),
    (2, 34, 1, 10, 0, 1, 258, 3880, 1090),
    (1, 2, 2, 36, 15, 0, 666, 3, 8),
    (23, 123, 12, 260, 492, 155, 0, 181, 170),
    (1280, 713, 6, 22, 85, 4, 44, 0, 115),
    (24, 2740, 96, 221, 115, 14, 60600, 655, 0),
)


def neighbours(word: str, *, backwards: bool) -> list[tuple[str, int]]:
    """The words after a word, or before it, with their counts."""
    if word not in WORDS:
        return []
    at = WORDS.index(word)
    counts = [row[at] for row in COUNTS] if backwards else COUNTS[at]
    return [(other, count) for other, count in zip(WORDS, counts, strict=True) if count]


class Lecture:
    """A chain of order 1 that may start on any word and never ends."""

    size = sum(map(sum, COUNTS))

    def has(self, sequence: Sequence[str]) -> bool:
        """One word or a pair."""
        row = dict(neighbours(sequence[0], backwards=False))
        return sequence[1] in row if len(sequence) > 1 else bool(row)

    def draw(self, context: Sequence[str], random: Random) -> str | None:
        if context[-1] == END:
            return random.choice(WORDS)
        return random.choices(WORDS, COUNTS[WORDS.index(context[-1])])[0] if context[-1] in WORDS else None
