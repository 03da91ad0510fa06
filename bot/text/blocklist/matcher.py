"""Words and phrases that are never said, however they are spelled."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from itertools import islice, product
from typing import Self

from bot.text.blocklist.defaults import SELF_HARM, SLURS
from bot.text.blocklist.inflection import inflections, plurals
from bot.text.tokens import is_unspaced, join

_LOOK_ALIKES = str.maketrans(
    "авгеһніјкморԛѕтухсԁԝпьӏαβεζηικμνορτυχγωϲσıɡɑոսօ", "abrehhijkmopqstyxcdwnblabeznikmvoptuxywcoiganuo"
)
# These capitals look like other Latin letters than their own small forms do.
_GREEK_CAPITALS = str.maketrans("ΗΝΥϹ", "HNYC")
_LATIN_NAME = re.compile(r"(?:LATIN .*?LETTER|INDICATOR SYMBOL LETTER) (?:SMALL CAPITAL )?([A-Z])(?: WITH .*)?$")
_LATIN = re.compile("[a-z]")
_ACCENT = re.compile(
    "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe00-\ufe2f\u115f\u1160\U000e0100-\U000e01ef]"
)
_ASCII_WORDS = bytes(code if chr(code).isalnum() else ord(" ") for code in range(256))
_LETTERS_FOR = {"0": "o", "1": "il", "3": "e", "4": "a", "5": "s", "6": "g", "7": "t", "8": "b", "9": "g"}
_MAY_BE_DISGUISED = re.compile(r"[0-9$@!](?:[A-Za-z]|(?<=[A-Za-z][0-9$@]))")
_SIGN_FOR_LETTER = re.compile(r"[$@]|(?<=[\w$@])!(?=[\w$@])")
_DIGIT_FOR = {"$": "5", "@": "4", "!": "1"}
_QUANTITY = re.compile(r"\d{2,}(?:[a-z]|st|th|nd|rd|[kmg]b)|.{1,2}|\d+")  # 45s, 4s and 455 spell no word
_MOST_READINGS = 16
_LIST_SEPARATOR = re.compile(r"(?<!\d),|,(?!\d{3}\b)|[;，、；\n]")

_Phrase = tuple[str, ...]


class Blocklist:
    """The defaults and a server's own entries, less the defaults that it allows."""

    def __init__(self, blocked: Iterable[str] = (), allowed: Iterable[str] = ()) -> None:
        lifted = {form for entry in allowed for form in _forms(entry, plurals)}
        self._phrases = {form for group in _default_groups() if lifted.isdisjoint(group) for form in group}
        self._fragments: list[str] = []
        for entry in blocked:
            if has_wildcard(entry):
                start, end = ("" if edge == "*" else " " for edge in (entry[0], entry[-1]))
                self._fragments.append(start + " ".join(_skeleton(entry)) + end)
            else:
                self._phrases.update(_forms(entry, inflections))
                if " " in entry:  # a phrase may start with its verb, as "pissed off" does
                    self._phrases.update(_forms(entry, inflections, position=0))
        self._vocabulary = {word for phrase in self._phrases for word in phrase}
        self._lifted_words = {word for phrase in lifted for word in phrase}
        self._openings = {phrase[:2] for phrase in self._phrases}
        self._first_words = {phrase[0] for phrase in self._phrases}
        self._lengths = {len(phrase) for phrase in self._phrases}

    @classmethod
    def of(cls, entries: Mapping[str, bool]) -> Self:
        """The list of a server that has blocked (True) these phrases or lifted (False) them from the defaults."""
        return cls([one for one in entries if entries[one]], [one for one in entries if not entries[one]])

    def blocks(self, text: str) -> bool:
        """Whether the text holds an entry as whole words, inflected or not, or a word that a wildcard covers."""
        if self._matches(text):
            return True
        if not text.isascii() and (latin := text.translate(_GREEK_CAPITALS)) != text and self._matches(latin):
            return True
        # Emphasis inside a word vanishes when Discord shows it.
        return ("*" in text or "__" in text or "~~" in text) and self._matches(re.sub(r"[*_~\\]", "", text))

    def _matches(self, text: str) -> bool:
        words = _skeleton(text)
        if self._holds(words):
            return True
        if not _MAY_BE_DISGUISED.search(text if text.isascii() else f"{text} {' '.join(words)}"):
            return False
        with_digits = _skeleton(_SIGN_FOR_LETTER.sub(lambda sign: _DIGIT_FOR[sign[0]], text))
        return any(self._holds(list(map(self._undisguise, one))) for one in (words, with_digits))

    def _undisguise(self, word: str) -> str:
        """The word with letters for its digits, if that makes it part of an entry."""
        if word.isalpha() or word in self._lifted_words:
            return word
        return next((one for one in _readings(word) if one in self._vocabulary or self._holds([one])), word)

    def _holds(self, words: list[str]) -> bool:
        if self._fragments:
            spaced = f" {' '.join(words)} "
            if any(fragment in spaced for fragment in self._fragments):
                return True
        if self._first_words.isdisjoint(words):
            return False
        for start, word in enumerate(words):
            if word not in self._first_words:
                continue
            if (word,) in self._phrases:
                return True
            if tuple(words[start : start + 2]) in self._openings and any(
                tuple(words[start : start + length]) in self._phrases for length in self._lengths
            ):
                return True
        return False


def split_list(text: str) -> list[str]:
    """The items of a typed list such as "crap, damn"."""
    return [item.strip() for item in _LIST_SEPARATOR.split(text) if item.strip()]


def normalise(phrase: str) -> str:
    """The readable form in which an entry is stored, the same for all its spellings; "" if it holds no word.

    One star at either end is kept, as a wildcard. Two are taken for bold type.
    """
    entry = join(word.translate(_LOOK_ALIKES) if _LATIN.search(word) else word for word in _words(phrase))
    bare = phrase.strip(" \"'“”`").replace("\\*", "*")
    if not entry or (bare.startswith("**") and bare.endswith("**")):
        return entry
    return "*" * bare.startswith("*") + entry + "*" * bare.endswith("*")


def has_wildcard(entry: str) -> bool:
    return entry.startswith("*") or entry.endswith("*")


@cache
def _default_groups() -> list[frozenset[_Phrase]]:
    """The defaults take only plurals, because "retarding" and "chinked" are innocent."""
    groups = [*([slur] for slur in SLURS), *SELF_HARM]
    return [frozenset(form for entry in group for form in _forms(entry, plurals)) for group in groups]


def _forms(entry: str, inflect: Callable[[str], list[str]], position: int = -1) -> list[_Phrase]:
    """The entry's words, with each form of the word at `position`."""
    words = _skeleton(entry)
    if not words:
        return []
    position %= len(words)
    word = words[position]
    return [(*words[:position], form, *words[position + 1 :]) for form in (word, *inflect(word))]


@lru_cache(maxsize=4096)
def _readings(word: str) -> list[str]:
    """What a word may spell if its digits stand for letters."""
    if _QUANTITY.fullmatch(word):
        return []
    letters = product(*(_LETTERS_FOR.get(character, character) for character in word))
    return list(map("".join, islice(letters, _MOST_READINGS)))


def _skeleton(text: str) -> list[str]:
    return _words(text) if text.isascii() else " ".join(_words(text)).translate(_LOOK_ALIKES).split()


def _words(text: str) -> list[str]:
    # "Don't" holds no "don", while "Don's" does.
    text = unicodedata.normalize("NFKC", text).replace("’", "'").casefold().replace("n't", "nt")
    if text.isascii() and "+" not in text and "#" not in text:
        return text.encode().translate(_ASCII_WORDS).decode().split()
    return unicodedata.normalize("NFC", "".join(map(_plain, text))).split()


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    """A character bare of accents and decoration. Emoji and letters of unspaced scripts are words by themselves."""
    if latin := _LATIN_NAME.search(unicodedata.name(character, "")):
        return latin[1].lower()
    if is_unspaced(character):
        return f" {character} "
    if (parts := unicodedata.normalize("NFD", character)) != character:
        return "".join(map(_plain, parts))
    category = unicodedata.category(character)
    if category in ("Cf", "Me") or _ACCENT.match(character):
        return ""
    if category == "So" or character in "+#":
        return f" {character} "
    return character if category[0] in "LMN" else " "
