"""What the sentence and haiku writers are given, and what they give back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from bot.language.chain import Chain


@dataclass(kw_only=True)
class Brief:
    voice: Sequence[Chain]
    """One chain, or several to blend. Every word said is one of theirs."""
    grammar: Chain
    """The server's chain, which a small voice leans on."""
    seed: Sequence[str]
    """Folded words that the voice knows, and that the text must hold in this order."""
    about: Sequence[Sequence[str]]
    """The folded words of recent messages, newest first."""
    allows: Callable[[str], bool]
    random: Random
    said_lately: Callable[[str], bool] = lambda _: False


@dataclass(frozen=True)
class Draft:
    text: str
    note: str = ""
