"""The textbook chain: each word is drawn in proportion to how often it followed the last few."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from random import Random
from typing import Protocol

from bot.errors import UserError
from bot.markov.ngrams import END
from bot.text.tokens import join

HIGHEST_ORDER = 5
_TRIES = 300


class Counts(Protocol):
    """One style's counts of folded words, or of letters."""

    def has(self, sequence: Sequence[str]) -> bool: ...

    def draw(self, context: Sequence[str], random: Random) -> str | None:
        """A random successor, which is END where a sentence ends. None if the context has no successor."""


def draw(voice: Sequence[Counts], context: Sequence[str], random: Random) -> str | None:
    """A successor, or None if there is none. Each style of a blend that has one is equally likely to provide it."""
    for counts in random.sample(voice, len(voice)):
        if successor := counts.draw(context, random):
            return successor
    return None


def has_seen(voice: Sequence[Counts], words: Sequence[str]) -> bool:
    return any(counts.has(words) for counts in voice)


def learned_start(voice: Sequence[Counts], words: Sequence[str], *, order: int = 1) -> list[str]:
    """The words up to the first that never followed the one before it, so that a seed can't dictate the reply.

    It is cut further until its last `order` words are a context that the chain has seen.
    """
    unseen = (place for place, pair in enumerate(pairwise(words), 1) if not has_seen(voice, pair))
    start = list(words[: next(unseen, len(words))])
    while len(start) > 1 and not has_seen(voice, start[-order:]):
        start.pop()
    return start


def walk(voice: Sequence[Counts], start: Sequence[str], *, order: int = 1, most: int, random: Random) -> list[str]:
    """Folded words, from `start` until a sentence ends or there are `most`.

    A start may come from the middle of a sentence, so until there are enough words the context is all of them.
    """
    words, edge = list(start), [] if start else [END]
    while len(words) < most and (word := draw(voice, (edge + words[-order:])[-order:], random)) and word != END:
        words.append(word)
    return words


def sentence(
    voice: Sequence[Counts],
    start: Sequence[str],
    *,
    order: int,
    least: int,
    most: int,
    allows: Callable[[str], bool],
    random: Random,
) -> str:
    """The first walk that is long enough and may be said."""
    for _ in range(_TRIES):
        words = walk(voice, start, order=order, most=most, random=random)
        if allows(text := join(words)) and len(words) >= least:  # in this order, as `allows` also checks the time
            return text
    raise UserError("The plain chain found no sentence like that. Try another seed, or fewer words.")
