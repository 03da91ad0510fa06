"""A style's stored messages, as the generators see them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random
from statistics import median

from bot.engine.reply import quote_check
from bot.generate.corpus import Trigram
from bot.grammar.sentence import Sentence
from storage.model.sources import Match, SourceMessage, StyleSources

_SPELLINGS = 8
"""How many of the commonest ways to write a word are looked for."""
_MOST_SCANNED = 50_000
"""Messages. A scan is needed only for words that occur in nothing but repeated phrases."""
_WORDS_COMPARED, _FAVOURED = 1500, 2.5
"""How much of a style is read for its favourite words, and how many times the usual share of their uses it has."""


class StoredCorpus:
    def __init__(self, sources: StyleSources, *, size: int, place: int = 0) -> None:
        """`place` is the style's place in a blend."""
        self._sources, self.size, self._place = sources, size, place
        self._favourites: set[str] | None = None

    def sample(self, words: int, random: Random) -> list[Sentence]:
        share = words / max(1, self.size)
        while True:
            found = self._sources.sample(start=random.random(), share=share, limit=words)
            got = sum(message.text.count(" ") + 2 for message in found)
            if share >= 1 or got > words / 3:
                return self._sentences(found)
            share *= 4  # much of the text is repeats

    def with_pairs(self, trigrams: Sequence[Trigram], *, each: int, most: int) -> list[Sentence]:
        return self._matching(self._sources.with_pairs(trigrams, each=each, most=most))

    def with_words(self, pairs: Sequence[tuple[str, str]], *, each: int, most: int) -> list[Sentence]:
        return self._matching(self._sources.with_words(pairs, each=each, most=most))

    def with_phrase(self, folded: Sequence[str], *, near: str, most: int) -> list[Sentence]:
        def holding(sentences: Iterable[Sentence]) -> list[Sentence]:
            return [sentence for sentence in sentences if sentence.find(folded) >= 0]

        if len(folded) == 1:
            matches = self._sources.with_spellings(folded[0], near=near, ways=_SPELLINGS, each=2 * most // 3, most=most)
            found = holding(self._matching(matches))
            pairs = self._rarest_pairs(folded) if len(found) < 2 else []
        else:
            pairs = self._rarest_pairs(folded)
            found = holding(self.with_pairs([(*pair, near) for pair in pairs], each=most, most=most))
        # Rows that were counted more than once name no message, so words that only such rows hold take a scan.
        for pair in self._sources.repeated(pairs)[:2] if pairs and len(found) < 2 else ():
            messages = self._sources.containing(" ".join(pair).strip(), among=_MOST_SCANNED, limit=4 * most)
            found += holding(self._sentences(messages))
        return found

    def uses(self, folded: Sequence[str]) -> dict[str, int]:
        return {word: sum(uses for _, uses in found) for word, found in self._sources.spellings(folded).items()}

    def near(self, sentences: Sequence[Sentence], *, reach: int) -> list[Sentence]:
        rows = {one.row + step for one in sentences if one.style == self._place for step in range(-reach, reach + 1)}
        return self._sentences(self._sources.near(sorted(rows))) if rows else []

    def favourite_words(self, random: Random) -> set[str]:
        if self._favourites is None:
            self._favourites = self._find_favourites(random) if self._sources.channels is None else set()
        return self._favourites

    def may_quote(self, tokens: Sequence[str]) -> bool:
        return quote_check.may_quote(self._sources, tokens, size=self.size)

    def _find_favourites(self, random: Random) -> set[str]:
        own = Counter(word for sentence in self.sample(_WORDS_COMPARED, random) for word in set(sentence.folded))
        uses = self.uses([word for word, count in own.items() if count > 1])
        shares = {word: (own[word] - 1) / count for word, count in uses.items() if count}
        usual = median(shares.values()) if shares else 0
        return {word for word, share in shares.items() if share > _FAVOURED * usual}

    def _rarest_pairs(self, folded: Sequence[str]) -> list[tuple[str, str]]:
        """The ways to write a phrase's rarest word with the word before it, which is "" for a word alone."""
        spellings = self._sources.spellings(folded)
        if not all(map(spellings.get, folded)):
            return []
        at = min(range(1, len(folded)), key=lambda at: spellings[folded[at]][0][1], default=0)
        before = [text for text, _ in spellings[folded[at - 1]][: _SPELLINGS // 2]] if at else [""]
        return [(first, second) for first in before for second, _ in spellings[folded[at]][:_SPELLINGS]]

    def _matching(self, matches: Iterable[Match]) -> list[Sentence]:
        return [
            Sentence(text, key=key, row=row, style=self._place)
            for row, key, message, wanted in matches
            for text in message.split("\n")
            if wanted in text
        ]

    def _sentences(self, messages: Iterable[SourceMessage]) -> list[Sentence]:
        return sentences_of(messages, place=self._place)


def sentences_of(messages: Iterable[SourceMessage], *, place: int = 0) -> list[Sentence]:
    return [
        Sentence(text, key=message.key, row=message.id, style=place)
        for message in messages
        for text in message.text.split("\n")
        if text
    ]
