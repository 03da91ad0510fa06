"""Text made letter by letter, by count or by the procedure of Szymanski and Ciota's paper."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

from bot.errors import UserError
from bot.markov.alphabets import Alphabet, is_letter
from bot.markov.ngrams import END, NgramTable
from bot.markov.plain import draw
from bot.text.tokens import GAP, is_unspaced, join

HIGHEST_ORDER = 6
SHORTENED = "I used your start only as far as I have seen it."

_USUAL_LENGTHS = range(140, 280)  # it stops at the first sentence end among these
_PAPER_CHOICES = 3
_LOOK_BACK = 60  # characters in which a new word may complete a blocked phrase
_TRIES = 5


@dataclass(frozen=True, kw_only=True)
class LetterChain:
    voice: Sequence[NgramTable]
    """One table of letters, or several to blend, wider than the order."""
    order: int
    paper: bool
    allows: Callable[[str], bool]
    random: Random

    def write(self, start: Sequence[str] = (), length: int | None = None) -> tuple[str, str]:
        """Text that goes on from the learned part of `start`, and a note if that wasn't all of it."""
        begun, whole = self._learned(start)
        for _ in range(_TRIES):
            text = self._run(begun, length or _USUAL_LENGTHS.stop)
            text = (text[:length] if length else _rounded_off(text)).replace(END, " ").strip()
            if begun and start[0][:1].isupper():
                text = text[:1].upper() + text[1:]
            if text and self.allows(text):
                return text, ("" if whole else SHORTENED)
        raise UserError("I couldn't make any text that is allowed here. Try another start or order.")

    def _run(self, text: str, length: int) -> str:
        """At least `length` characters, unless nearly every word that comes up is refused."""
        checked = text.rfind(" ") + 1
        for _ in range(20 * length):
            letter = self._by_the_paper(text) if self.paper else self._by_count(text)
            if letter in (" ", END):
                if not self.allows(text[-_LOOK_BACK - len(text) + checked :]):
                    text = text[:checked]
                    continue
                if letter == END and is_letter(text[-1:] or " "):
                    letter = "." + END  # chat often has no full stops, so its sentences would run together
                checked = len(text) + len(letter)
            text += "" if letter == text[-1:] == " " else letter
            if len(text) > length:
                break
        return text

    def _by_count(self, text: str) -> str:
        context = (END + text[-self.order :])[-self.order :]
        context = context[max(context.rfind(END), 0) :]
        for skipped in range(len(context) + 1):
            if letter := draw(self.voice, context[skipped:], self.random):
                return letter
        return END

    def _by_the_paper(self, text: str) -> str:
        for table in self.random.sample(self.voice, len(self.voice)):
            ways = table.successors(text[-self.order :] or " ")
            ways.pop(END, None)
            if ways:
                return self.random.choice(sorted(ways, key=lambda way: (-ways[way], way))[:_PAPER_CHOICES])
        # A random letter of the text. Drawn evenly from the alphabet, it would hardly ever meet a known context again.
        return self._any_letter()

    def _any_letter(self) -> str:
        ways = self.random.choice(self._letter_counts)
        return self.random.choices(list(ways), list(ways.values()))[0]

    @cached_property
    def _letter_counts(self) -> list[dict[str, int]]:
        return [{way: n for way, n in table.successors("").items() if way != END} for table in self.voice]

    def _learned(self, start: Sequence[str]) -> tuple[str, bool]:
        """The start up to its first letter that was never seen there in a word, and whether that is all of it."""
        alphabet = Alphabet.PAPER if self.paper else Alphabet.PROSE
        words = join(map(alphabet.form, start)).split()
        kept: list[str] = []
        for place, word in enumerate(words, 1):
            spellings = (word, word.lower(), word.capitalize())
            known = max((self._known_part(spelling) for spelling in spellings), key=len)
            kept.append(known)
            if len(known) < len(word) or (place < len(words) and not self._may_end(known)):
                return join(kept), False
        return join(kept), bool(words or not start)

    def _known_part(self, word: str) -> str:
        before = ("",) if is_unspaced(word[0]) else (" ", END)
        for end, letter in enumerate(word, 1):
            runs = [(edge + word[:end])[-HIGHEST_ORDER - 1 :] for edge in before]
            if letter == GAP or not any(table.has(run) for table in self.voice for run in runs):
                return word[: end - 1]
        return word

    def _may_end(self, word: str) -> bool:
        contexts = {(edge + word)[-HIGHEST_ORDER:] for edge in (" ", END)}
        return any(not is_letter(way) for table in self.voice for one in contexts for way in table.successors(one))


def _rounded_off(text: str) -> str:
    """Cut at a sentence's end, or failing that a word's."""
    least = _USUAL_LENGTHS.start
    for end in (text.find(END, least), text.rfind(END, least // 2), text.rfind(" ", least)):
        if end > 0:
            return text[:end]
    return text
