"""What a text should be about: the seed, or the telling words of the talk before it."""

from collections import Counter
from collections.abc import Sequence
from math import log

from bot.language.chain import COMMON_SPELLINGS, Chain
from bot.language.phrasing import FILLER

_MOST_TOPICS = 4
_WORDS_READ = 60  # of each message
_EVERYDAY = 1 / 150  # a word used more often than this tells nothing, in any language


def spelled(voice: Sequence[Chain], folded: str) -> dict[int, int]:
    """The commoner ways in which a voice writes a folded word, and how often."""
    found: dict[int, int] = {}
    for chain in voice:
        enough = len(found) + COMMON_SPELLINGS
        for word in chain.spellings(folded):
            if uses := chain.before(word, None).total:
                found[word] = found.get(word, 0) + uses
            if len(found) == enough:
                break
    return found


def phrases(voice: Sequence[Chain], seed: Sequence[str]) -> dict[tuple[int, ...], int]:
    """The longest stretch of a seed that can be said with learned word pairs alone: its spellings, and their weights.

    Setting any known words side by side would let a seed put any sentence in the bot's mouth.
    """
    best: dict[tuple[int, ...], int] = {}
    best_rank = (False, 0, 0)
    paths: dict[tuple[int, ...], int] = {}
    for folded in seed:
        spellings = spelled(voice, folded)
        longer = Counter(
            {
                (*path, word): sum(chain.after(path[-1], word).total for chain in voice)
                for path in paths
                for word in spellings
            }
        )
        paths = dict((+longer).most_common(COMMON_SPELLINGS)) or {(word,): uses for word, uses in spellings.items()}
        if paths:
            path = next(iter(paths))
            meaningful = any(voice[0].word(word).folded not in FILLER for word in path)
            if (rank := (meaningful, len(path), -sum(paths.values()))) > best_rank:
                best, best_rank = paths, rank
    return best


def telling_words(voice: Sequence[Chain], talk: Sequence[Sequence[str]]) -> list[str]:
    """The rarest words of recent messages that the voice knows, favouring the newest message, which comes first."""
    chain, size = voice[0], max(chain.size for chain in voice)
    scores: dict[str, float] = {}
    for age, words in enumerate(talk):
        for folded in dict.fromkeys(words[:_WORDS_READ]):
            if folded in FILLER or not any(map(str.isalpha, folded)):
                continue
            uses = sum(chain.word(word).count for word in chain.spellings(folded)[:COMMON_SPELLINGS])
            if uses and (uses < 20 or uses < size * _EVERYDAY):
                scores[folded] = scores.get(folded, 0) + log(2 + size / (uses + 5)) * (0.3 * 0.7**age if age else 1)
    known = (folded for folded in sorted(scores, key=scores.__getitem__, reverse=True) if spelled(voice, folded))
    return [folded for folded, _ in zip(known, range(_MOST_TOPICS), strict=False)]
