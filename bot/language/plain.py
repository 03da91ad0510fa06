"""The textbook chain and nothing more: each word drawn in proportion to how often it followed the last."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from bot.language.chain import EDGE, GAP_ID, Chain, Row


def _rows(chain: Chain, folded: str | None) -> list[Row]:
    """A folded word's row is the sum of its spellings' rows. None is the start of a sentence."""
    return (
        [chain.after(EDGE, EDGE)] if folded is None else [chain.after(None, word) for word in chain.spellings(folded)]
    )


def knows(voice: Sequence[Chain], folded: str) -> bool:
    return any(chain.after(None, word).total for chain in voice for word in chain.spellings(folded))


def successors(chain: Chain, folded: str) -> Counter[str | None]:
    """A word's row of the transition matrix. None is the end of the sentence."""
    found: Counter[str | None] = Counter()
    for row in _rows(chain, folded):
        for word, count in zip(row.words, row.counts, strict=True):
            if word != GAP_ID:
                found[None if word == EDGE else chain.word(word).folded] += count
    return found


def _step(voice: Sequence[Chain], folded: str | None, random: Random) -> str | None:
    # Each style of a blend that has a way on is as likely to be asked, however large it is.
    for chain in random.sample(voice, len(voice)) if len(voice) > 1 else voice:
        rows = _rows(chain, folded)
        total = sum([row.total for row in rows])
        while total:
            rank = random.randrange(total)
            for row in rows:
                if rank < row.total:
                    break
                rank -= row.total
            if (word := row.at_rank(rank)) != GAP_ID:
                return None if word == EDGE else chain.word(word).folded
            if total == sum(row.count(GAP_ID) for row in rows):
                break
    return None


def walk(voice: Sequence[Chain], start: Sequence[str], *, most: int, random: Random) -> list[str]:
    """Folded words, from `start` until a sentence ends or there are `most`."""
    words = list(start)
    while len(words) < most and (word := _step(voice, words[-1] if words else None, random)):
        words.append(word)
    return words
