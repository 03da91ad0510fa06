"""The stretches of a sentence that can stand alone, and the places in them where a reader would breathe."""

import re
from enum import Enum, auto

from bot.grammar.sentence import Sentence
from bot.grammar.tagger import FINITE


class PhraseKind(Enum):
    IMAGE = auto()
    """A thing in a time or place: "cold coffee at dawn"."""
    THING = auto()
    """A noun phrase: "the smell of warm bread"."""
    PLACE = auto()
    """A prepositional phrase: "under the old bridge"."""
    STATEMENT = auto()
    QUESTION = auto()
    SEQUEL = auto()
    """A clause that follows another: "but nobody came"."""
    SCRAP = auto()
    """Any other run of words."""


_NOUN = r"(?:D{0,2}#?R?J*(?:CJ)?[NS]{1,2})"
_THING = re.compile(rf"{_NOUN}(?:[PC]{_NOUN}|[GE]R?P{{1,2}}{_NOUN})*")
_PLACE = re.compile(rf"PP?{_THING.pattern}")
_SUBJECT = re.compile(rf"R{{0,2}}(?:[bhm]|(?:[IY]|{_THING.pattern})R*[FBHM])")
_ASKING = re.compile(r"C?(?:W|[BHM][IYD])")
_PARTICLES = frozenset("up out off down away back over around along about through".split())
PLACES = frozenset(
    "in on at under over into through across beneath behind beside above below by near among after before without like"
    " from inside outside upon against beyond during between".split()
)
LOOSE_ENDS = "DPTCUWIbhm"
"""The tags of words that can't end a line."""


def starts(sentence: Sentence, at: int) -> float:
    """From 0 to 1: how surely a phrase can begin at a word."""
    if not at or sentence.words[at - 1].pauses:
        return 1.0
    before, own = sentence.tags[at - 1], sentence.tags[at]
    if own in "CU" or sentence.folded[at] == "when":
        return 0.9
    if own in "Ibhm" or (own in "YD" and before in "CU"):
        return 0.9 if before in "CU" else 0.0 if before in "NSWBHMPD" else 0.5
    if own == "P":
        return 0.7 * (before != "P")
    return 0.7 * (own in "DJNS" and before in "PFVGEBHbC")


def ends(sentence: Sentence, end: int) -> float:
    """From 0 to 1: how surely a phrase can end before a place."""
    word, own, token = sentence.words[end - 1], sentence.tags[end - 1], sentence.tokens[end - 1]
    if own in LOOSE_ENDS and not (own == "P" and word.folded in _PARTICLES):
        return 0.0
    if end == len(sentence.tokens):
        return 0.0 if token[-1] in ":-" else 1.0 if word.pauses or own not in "BHM" else 0.3
    following = sentence.tags[end]
    if word.pauses or following == "X":
        return 0.3 if own in "BHM" or (own == "J" and following in "JNS") else 0.9
    if own in "BHM":
        return 0.0
    if following in "CU":
        return 0.7 if own not in "FVGE" or following == "C" else 0.0
    if own in "NS" and following in "PFBHMWI":
        return 0.0 if sentence.folded[end] in ("of", "than") else 0.5
    return 0.0


def breathes(sentence: Sentence, at: int) -> float:
    """From 0 to 1: how well a line can break before a word, if the next line goes on with it."""
    before, own, word = sentence.tags[at - 1], sentence.tags[at], sentence.folded[at]
    if before in LOOSE_ENDS and not (sentence.folded[at - 1] in _PARTICLES and own in "PCUT"):
        return 0.0
    if sentence.words[at - 1].pauses:
        return 1.0
    if before in "BHM" or sentence.folded[at - 1] in ("not", "just", "so", "very", "too", "really", "only"):
        return 0.0
    if own in "CUW":
        return 1.0
    if own == "P":
        return 0.0 if word in _PARTICLES and before in "FVGEOY" else 0.5 if word == "of" else 0.9
    if own in "Ibhm" or (own in "FBHMGE" and before in "NS"):
        return 0.8
    if own == "T":
        return 0.7 if before in "NSJOY" else 0.4
    return 0.5 * (own == "D" and before in "FVGE")


def kind(sentence: Sentence, start: int, end: int) -> PhraseKind | None:
    """What a stretch of an English sentence is, if it is a whole phrase."""
    tags, first = sentence.tags[start:end], sentence.folded[start]
    if _THING.fullmatch(tags):
        return PhraseKind.THING if tags[0] in "DJS#" or len(tags) > 2 else None
    if _PLACE.fullmatch(tags):
        return PhraseKind.PLACE if first in PLACES else None
    if ends(sentence, end) <= 0.5 and not (tags[-1] in "NS" and sentence.tags[end : end + 1] == "P"):
        return None
    if sentence.tokens[end - 1].endswith("?") and _ASKING.match(tags):
        return PhraseKind.QUESTION
    if not (found := _clause(tags, first)):
        return None
    state = sentence.state(end)
    return None if state.owed or state.asks else found


def _clause(tags: str, first: str) -> PhraseKind | None:
    opened = tags[1:].count("U") + tags[1:].count("W")
    if sum(one in FINITE for one in tags) <= opened:
        return None
    if _SUBJECT.match(tags):
        return PhraseKind.STATEMENT
    return PhraseKind.SEQUEL if first in ("and", "but", "so") and _SUBJECT.match(tags, 1) else None
