"""The three ways to read stored text as symbols: folded words, letters as written, and the paper's bare letters."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from functools import cache

from bot.markov.ngrams import END, NgramTable
from bot.text.tokens import GAP, fold, is_face, join

_WRAPPING = "\"'“”„‘’«»()[]{}*_~-–—「」『』（）"
_CLAUSE_MARKS = ".,!?;:…。、，！？।"


class Alphabet(Enum):
    WORDS = "folded words, in sentences"
    PROSE = "letters with their case, spaces and the marks that end a clause, in sentences"
    PAPER = "small letters and spaces, as one running text"

    def count(self, pages: Iterable[str], width: int, allows: Callable[[str], bool]) -> NgramTable:
        """Count the runs of symbols in cleaned text. A word that isn't allowed leaves a GAP."""

        def form(token: str) -> str:
            if token in (END, GAP):
                return "" if token == END and self is Alphabet.PAPER else token
            return self.form(token) if allows(token) else GAP

        tokens = ((page.replace("\n", " \n ") + " \n").split(" ") for page in pages)
        if self is Alphabet.WORDS:
            return NgramTable.count(tokens, width, form)
        return NgramTable.count(self._texts(tokens, form), width)

    def _texts(self, pages: Iterable[list[str]], form: Callable[[str], str]) -> Iterator[str]:
        known_form = cache(form)
        for number, tokens in enumerate(pages):
            text = join(map(known_form, tokens))
            yield text.replace(" \n", END).replace("\n ", END) if self is Alphabet.PROSE else " " * bool(number) + text

    def form(self, token: str) -> str:
        """What this alphabet keeps of a token, which may be nothing."""
        if self is Alphabet.WORDS:
            return fold(token)
        if is_face(token.rstrip(".,!?")):
            return ""
        if token.isalpha():
            return token.lower() if self is Alphabet.PAPER else token
        if self is Alphabet.PAPER:
            return "".join(filter(is_letter, token)).lower() if any(map(str.isalpha, token)) else ""
        return _as_prose(token)


def is_letter(character: str) -> bool:
    """Vowel signs and accents count, as Hindi and Thai can't be spelled without them."""
    return character.isalpha() or unicodedata.category(character)[0] == "M"


def _as_prose(token: str) -> str:
    if not any(map(str.isalnum, token)):
        return ""
    word = token.rstrip(_WRAPPING + _CLAUSE_MARKS)
    marks = "".join(mark for mark in token[len(word) :] if mark in _CLAUSE_MARKS)
    word = word.lstrip(_WRAPPING).replace("’", "'")
    # Numbers, paths and code would make the letter chain produce noise.
    return word + marks if word.isalpha() or all(is_letter(one) or one in "'-" for one in word) else GAP
