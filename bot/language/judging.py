"""How well a walk reads, and whether it is new."""

from collections.abc import Sequence
from itertools import pairwise
from math import log

from bot.language.chain import EDGE, Chain, Word, sole_source
from bot.language.phrasing import FILLER, is_mispunctuated
from bot.language.writing import Brief

_QUOTED_SHARE = 0.68

# What `merit` adds up. The weights began as a regression on a language model's losses; docs/quality.md has the method.
_LIKELIHOOD = 0.38
_CHARACTER = 2.35  # a word that the author uses more than the server does
_CAPITAL = 3.0  # on a sentence's first word
_PAUSE = 2.5
_SENTENCE = -8.0  # so that one long sentence beats several short ones
_MISPUNCTUATED = -7.0
_UNSEEN = -2.5
_SEEN_ONCE = -0.4
_WORN = -2.0  # a pair of words that the bot has said lately
_NAME = -0.8
_ODD = -0.5  # not in the dictionary


def trigrams(walk: Sequence[int]) -> list[tuple[int, int, int]]:
    """Each step of a walk, with the two words before it. A walk may hold several sentences, parted by EDGE."""
    steps, previous, word = [], EDGE, EDGE
    for following in (*walk, EDGE):
        steps.append((previous, word, following))
        previous, word = (EDGE, EDGE) if following == EDGE else (word, following)
    return steps


def merit(brief: Brief, walk: Sequence[int]) -> float:
    """How well a walk reads, per word.

    The likelihood leaves each step's own occurrence out of the counts. Left in, it makes one-off junk look certain.
    """
    after, lookup, size = brief.judge.after, brief.judge.word, brief.judge.size
    authors = [(chain, chain.size / brief.grammar.size) for chain in brief.voice if 2 * chain.size < brief.grammar.size]
    total, uses, worn = 0.0, size / 10, brief.memory.pairs
    sentence: list[Word] = []
    for previous, word, following in trigrams(walk):
        row = after(previous, word)
        seen = row.counts[at] if (at := row.find(following)) >= 0 else 0
        own = seen if seen > 1 and sole_source(seen, row.marks[at]) is not None else 1  # spam is all one occurrence
        if following == EDGE:
            paired = 0.9 if lookup(word).pauses else 0.05
            total += _SENTENCE + _MISPUNCTUATED * is_mispunctuated(sentence)
            sentence = []
            uses = size / 10
        else:
            spelled = lookup(following)
            sentence.append(spelled)
            pairs = max(after(word, following).total - own, 0)
            paired = (pairs + 30 * (max(spelled.count - own, 0) + 0.3) / size) / (max(uses - own, 0) + 30)
            uses = spelled.count
            if word == EDGE:
                total += _CAPITAL * spelled.text[0].isupper()
            else:
                total += _WORN * brief.freshness * ((word, following) in worn)
                total += _NAME * (spelled.text[0].isupper() and spelled.folded not in FILLER)
            total += _PAUSE * spelled.pauses + _ODD * (not spelled.english)
            total += _UNSEEN if not seen else _SEEN_ONCE if seen == own else 0
            for chain, share in authors:
                if said := chain.after(None, following).total:
                    total += _CHARACTER * log((said - 0.6) / (spelled.count * share + 0.5) + 0.35)
                    break
        ways = 1.5 * len(row.words) + 1
        total += _LIKELIHOOD * log((max(seen - own, 0) + ways * paired) / (max(row.total - own, 0) + ways))
    return total / (len(walk) + 1)


def blended(voice: Sequence[Chain], walk: Sequence[int]) -> bool:
    """Whether every style has put in steps of its own."""
    own = [0] * len(voice)
    for previous, word, following in trigrams(walk):
        known = [at for at, chain in enumerate(voice) if chain.after(previous, word).count(following)]
        if len(known) == 1:
            own[known[0]] += 1
    return min(own) >= (2 if len(voice) == 2 else 1)


def stutters(folded: Sequence[str]) -> bool:
    pairs = list(pairwise(folded))
    return any(a == b for a, b in pairs) or len(set(pairs)) < len(pairs) - len(pairs) // 20


def quoting(chain: Chain, walk: Sequence[int], *, whole: bool = False) -> float:
    """The chance that most of a walk stands in a learned sentence; or, with `whole`, that it is one.

    A stretch is new for certain if a step of it was never seen, or if two steps each come from one sentence, and not
    the same one. Otherwise the chain's own probabilities say how many times the stretch should have occurred.
    """
    counts, totals, sources = [], [], []
    for previous, word, following in trigrams(walk) if whole else trigrams(walk)[2:-1]:
        row = chain.after(previous, word)
        at = row.find(following) if whole or EDGE not in (previous, word, following) else -1
        counts.append(row.counts[at] if at >= 0 else 0)
        totals.append(row.total)
        sources.append(sole_source(row.counts[at], row.marks[at]) if at >= 0 else None)
    if not counts:
        return 1.0
    span = len(counts) if whole else max(1, min(round(_QUOTED_SHARE * len(walk)) - 1, len(counts)))
    worst = 0.0
    for start in range(len(counts) - span + 1):
        expected, source = float(counts[start]), sources[start]
        for at in range(start + 1, start + span):
            if not counts[at] or (source is not None and sources[at] not in (None, source)):
                expected = 0.0
                break
            if sources[at] is not None and sources[at] == source:
                expected = 1.0
            else:
                expected *= counts[at] / totals[at]
                source = sources[at] if source is None else source
        worst = max(worst, expected)
    return min(worst, 1.0)


def is_quote(chain: Chain, walk: Sequence[int]) -> bool:
    """Whether a walk is a learned sentence. The messages are searched only where the counts leave a doubt."""
    if (chance := quoting(chain, walk, whole=True)) < 0.001:
        return False
    found = chain.has_sentence(walk)
    return chance > 0.9 if found is None else found
