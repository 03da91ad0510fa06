"""What the sentence and haiku writers are given, and what they give back."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from random import Random

from bot.language.chain import EDGE, Chain

_AMPLE = 1_200  # transitions


class Memory:
    """What the bot has said lately on one server, so that it doesn't fall back on the same phrases."""

    MOST_PAIRS = 4_000

    def __init__(self) -> None:
        self.pairs: OrderedDict[tuple[int, int], None] = OrderedDict()
        self._last: dict[int, int] = {}

    def remember(self, draft: "Draft", channel: int) -> None:
        self.pairs.update(dict.fromkeys(pair for pair in pairwise(draft.walk) if EDGE not in pair))
        while len(self.pairs) > self.MOST_PAIRS:
            self.pairs.popitem(last=False)
        if len(self._last) > self.MOST_PAIRS:
            self._last.clear()
        self._last[channel] = hash(draft.text)

    def just_said(self, text: str, channel: int) -> bool:
        return self._last.get(channel) == hash(text)


@dataclass(frozen=True, kw_only=True)
class Brief:
    voice: Sequence[Chain]
    """One chain, or several to blend. Every word said is one of theirs."""
    grammar: Chain
    """The server's chain, which a small voice leans on."""
    seed: Sequence[str]
    """Folded words that the voice knows, for the text to hold."""
    about: Sequence[Sequence[str]]
    """The folded words of recent messages, newest first."""
    allows: Callable[[str], bool]
    random: Random
    memory: Memory
    channel: int

    @cached_property
    def judge(self) -> Chain:
        """The chain that knows best what reads well: the server's, unless the voice is the larger."""
        return self.grammar if self.grammar.size > self.voice[0].size else self.voice[0]

    @cached_property
    def freshness(self) -> float:
        """From 0 to 1: how far to avoid what was said lately. A voice with little text has little else to say."""
        return min(1.0, min(chain.size for chain in self.voice) / _AMPLE)

    def repeats(self, text: str) -> bool:
        return self.memory.just_said(text, self.channel)


@dataclass(frozen=True)
class Draft:
    text: str
    note: str = ""
    walk: Sequence[int] = ()


def seed_note(brief: Brief, folded: Sequence[str]) -> str:
    """A seed is never ignored in silence."""
    return "" if set(brief.seed) <= set(folded) else "I haven't seen those words side by side, so I used some of them."
