"""Words and phrases that are never said, however they are spelled."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from bot.language.tokens import is_unspaced, join

# Published profanity lists mix slurs with everyday swearing and anatomy, so this one is kept by hand.
_SLURS = (
    "nigger, nigga, niggah, niggaz, nigguh, niglet, n1gger, n1gga, nigg3r, sandnigger, coon, darkie, darky, jigaboo,"
    "golliwog, pickaninny, porch monkey, jungle bunny, kaffir, wog, chink, chinaman, ching chong, gook, jap, slanteye,"
    "zipperhead, paki, raghead, towelhead, camel jockey, muzzie, spic, wetback, beaner, kike, yid, heeb, wop, dago,"
    "polack, gyppo, pikey, injun, redskin, squaw, abbo, faggot, faggy, fagot, fag, f4ggot, fagg0t, dyke, poofter,"
    "batty boy, tranny, trannie, troon, shemale, retard, retarded, tard, libtard, fucktard, mongoloid, spaz"
)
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


class Blocklist:
    """The default slurs and a server's own entries, less the defaults that it allows."""

    def __init__(self, blocked: Iterable[str] = (), allowed: Iterable[str] = ()) -> None:
        lifted = {form for entry in allowed for form in _forms(entry)}
        defaults = [slur for slur in _SLURS.split(",") if lifted.isdisjoint(_forms(slur))]
        self._phrases = {form for entry in (*defaults, *blocked) for form in _forms(entry)}
        self._first_words = {phrase[0] for phrase in self._phrases}
        self._lengths = {len(phrase) for phrase in self._phrases}

    def blocks(self, text: str) -> bool:
        """Whether the text holds an entry as whole words, or its plural or possessive."""
        if self._holds(_skeleton(text)):
            return True
        if not text.isascii() and self._holds(_skeleton(text.translate(_GREEK_CAPITALS))):
            return True
        # Emphasis inside a word vanishes when Discord shows it.
        return ("*" in text or "__" in text or "~~" in text) and self._holds(_skeleton(re.sub(r"[*_~\\]", "", text)))

    def _holds(self, words: list[str]) -> bool:
        return not self._first_words.isdisjoint(words) and any(
            tuple(words[start : start + length]) in self._phrases
            for start, word in enumerate(words)
            if word in self._first_words
            for length in self._lengths
        )


def normalise(phrase: str) -> str:
    """The readable form in which an entry is stored, the same for all its spellings; "" if it holds no word."""
    return join(word.translate(_LOOK_ALIKES) if _LATIN.search(word) else word for word in _words(phrase))


def _forms(entry: str) -> list[tuple[str, ...]]:
    words = _skeleton(entry)
    if not words:
        return []
    *head, last = words
    endings = [last]
    if len(last) > 2:  # "as" and "his" are not plurals
        endings.append(last + ("es" if last.endswith(("s", "x", "z", "ch", "sh")) else "s"))
        if last[-1] == "o":
            endings.append(last + "es")
        if last[-1] == "y" and last[-2] not in "aeiou":
            endings.append(last[:-1] + "ies")
    return [(*head, ending) for ending in endings]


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
