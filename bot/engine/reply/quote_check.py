"""Whether a draft may quote a stored message, judged from the counts of its trigrams."""

from collections.abc import Sequence
from itertools import pairwise
from math import prod

from bot.generate.quotes import is_quote, longest_quote
from bot.grammar.sentence import Sentence
from storage.model.sources import Row, StyleSources, TrigramRows

_SMALL = 100_000
"""Words, up to which a scan takes a few milliseconds."""
_STOPS = ".!?"
_NEGLIGIBLE = 0.01
"""The number of messages that can be expected to hold a stretch, below which none is taken to hold it."""


def may_quote(sources: StyleSources, tokens: Sequence[str], *, size: int) -> bool:
    """The tokens are those of a jump, whose own two sources have been checked. `size` is the style's, in words."""
    run = longest_quote(len(tokens)) + 1
    rows = _rows(sources, tokens)
    counts = [sum(row.uses for row in by_channel.values()) for by_channel in rows]
    named: set[int] = set()
    doubtful = []
    for start in range(len(tokens) - run + 1):
        # Three words that were learned once are from one of the sources, so no other message has a stretch with them.
        if min(counts[start : start + run - 2], default=0) > 1:
            ids, has_others = _possible_holders(rows[start : start + run - 2])
            named |= ids
            if has_others:
                doubtful.append(start)
    messages = sources.near(sorted(named)) if named else []
    if is_quote(tokens, (Sentence(text) for message in messages for text in message.text.split("\n"))):
        return True
    if size <= _SMALL:
        stretches = (" ".join(tokens[at : at + run]).rstrip(_STOPS) for at in doubtful)
        return any(sources.containing(stretch, among=_SMALL, limit=1) for stretch in stretches)
    if not doubtful:
        return False
    # After each pair of words, the stretch goes on as a share of the pair's other uses do.
    pairs = sources.pair_counts(list(pairwise(tokens[1:-1])))
    shares = [min(1, (count - 1) / max(1, pair - 1)) for count, pair in zip(counts[1:], pairs, strict=True)]
    return any((counts[at] - 1) * prod(shares[at : at + run - 3]) > _NEGLIGIBLE for at in doubtful)


def _rows(sources: StyleSources, tokens: Sequence[str]) -> list[TrigramRows]:
    """Each trigram's rows. The last also counts its uses without a full stop, since a quote may end in mid-sentence."""
    trigrams = list(zip(tokens, tokens[1:], tokens[2:], strict=False))
    if not trigrams or (bare := tokens[-1].rstrip(_STOPS)) in ("", tokens[-1]):
        return sources.rows(trigrams)
    *rows, unstopped = sources.rows([*trigrams, (tokens[-3], tokens[-2], bare)])
    for channel, row in unstopped.items():
        own = rows[-1].get(channel, Row(0, 0))
        rows[-1][channel] = Row(own.uses + row.uses, own.source + row.source)
    return rows


def _possible_holders(trigrams: Sequence[TrigramRows]) -> tuple[set[int], bool]:
    """The IDs of messages that may hold all of these trigrams, and whether messages that no row names may too.

    Such a message is counted in its channel's row of each trigram, so it is the one that any count of 1 there names.
    """
    ids: set[int] = set()
    has_others = False
    for channel in set(trigrams[0]).intersection(*trigrams):
        named = {rows[channel].source for rows in trigrams if rows[channel].uses == 1}
        has_others |= not named
        if len(named) == 1:
            ids |= named
    return ids, has_others
