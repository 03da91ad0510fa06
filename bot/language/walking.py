"""Single steps along a voice's chains, with smoothing and backoff. Sentences and haiku are both made of these."""

from bot.language.chain import EDGE, GAP_ID, Chain, Row
from bot.language.topics import phrases, spelled, telling_words
from bot.language.writing import Brief

SMALL_VOICE = 30_000
"""Transitions, below which order 2 mostly quotes, and a voice leans on the server's grammar."""
_FEW_WAYS = 3
_RARE = 300  # uses, up to which a word's whole range is quick to read
_TYPO = 5  # uses, below which a word that isn't in the dictionary is seldom taken
_EVENLY = 0.5  # how often a small voice ignores its counts, which would keep it to a few pet phrases
_LEAP = 0.75  # how often a small voice steps at order 1 where the server vouches for it
_LURE = 0.6  # how often a wanted word is taken where it can follow
_AVOID = 0.9  # how often a pair of words that was said lately is drawn again


class Walker:
    def __init__(self, brief: Brief) -> None:
        self.voice, self.grammar, self.random = list(brief.voice), brief.grammar, brief.random
        self.word = brief.voice[0].word
        self._worn, self._avoid = brief.memory.pairs, _AVOID * brief.freshness
        self.daring = 0.0
        """The chance of an order-1 step that nothing vouches for. A writer that finds only quotes raises it."""
        self._leaning = [
            chain
            for chain in self.voice
            if chain is not self.grammar and chain.size < min(SMALL_VOICE, self.grammar.size / 2)
        ]
        topics = [] if brief.seed else telling_words(self.voice, brief.about)
        self._anchors = [
            phrases(self.voice, seed) for seed in ([brief.seed] if brief.seed else [[t] for t in topics[:2]])
        ]
        self.wanted = frozenset(brief.seed or topics)
        """Folded words that a text is better for holding."""
        whole_seed = brief.seed and len(next(iter(self._anchors[0]))) == len(brief.seed)
        sought = [] if whole_seed else sorted(self.wanted)
        self._lures = [word for folded in sought for word in list(spelled(self.voice, folded))[:3]]

    @property
    def leaps(self) -> bool:
        """Whether a context with one way on may still lead somewhere else."""
        return bool(self.daring or self._leaning or len(self.voice) > 1)

    def begin(self) -> list[int]:
        """Start a text: the words that it is to be built around, if any."""
        self.random.shuffle(self.voice)
        if not self._anchors:
            return []
        paths = self._anchors[int(self.random.random() ** 2 * len(self._anchors))]
        return list(self.random.choices(list(paths), list(paths.values()))[0])

    def ways(self, previous: int, word: int, progress: float) -> tuple[Chain, Row]:
        """The row to go on from. The styles of a blend take equal turns, as `progress` goes from 0 to 1."""
        voice = self.voice
        if len(voice) > 1:
            turn = min(int(progress * len(voice)), len(voice) - 1)
            voice = voice[turn:] + voice[:turn]
        for chain in voice:
            if (row := chain.after(previous, word)).total:
                break
            if (chain is voice[-1] or self.random.random() < 0.5) and (row := chain.after(None, word)).total:
                break
        else:
            chain, row = next(((c, r) for c in voice if (r := c.after(None, word)).total), (chain, row))
        return chain, row

    def forward(self, previous: int, word: int, progress: float) -> int:
        """The next word: EDGE at a sentence's end, GAP_ID at a dead end."""
        chain, row = self.ways(previous, word, progress)
        if not row.total:
            return GAP_ID
        for lure in self._lures:
            if row.count(lure) and self.random.random() < _LURE:
                return lure
        for _ in range(min(3, len(row.words) + self.leaps)):
            way = self._propose(chain, row, previous, word)
            if (word, way) not in self._worn or self.random.random() > self._avoid:
                break
        return way

    def backward(self, words: list[int], most: int) -> list[int] | None:
        """The words with those before them, back to a sentence's start; None if that takes more than `most` in all."""
        words = words[::-1]
        while len(words) <= most:
            word, following = words[-1], words[-2] if len(words) > 1 else None
            for chain in self.voice:
                row = chain.before(word, following)
                if not row.total or (row.total <= _FEW_WAYS and self.random.random() < self.daring):
                    row = chain.before(word, None)
                if row.total:
                    break
            # The nearer the limit, the likelier it is that a start is taken where sentences often do start.
            starts = 10 * row.count(EDGE) > row.total and self.random.random() < len(words) / most
            previous = EDGE if starts else self._draw(row)
            if previous <= EDGE:
                return words[::-1] if previous == EDGE else None
            words.append(previous)
        return None

    def _propose(self, chain: Chain, row: Row, previous: int, word: int) -> int:
        chance, leaning = self.random.random, chain in self._leaning
        if row.total <= _FEW_WAYS and word != EDGE:
            if leaning and (leap := self._vouched_for(chain, previous, word)) is not None:
                return leap
            if self.daring and chance() < self.daring and (chain.size < SMALL_VOICE or self.word(word).count < _RARE):
                row = chain.after(None, word)
        return self.random.choice(row.words) if leaning and chance() < _EVENLY else self._draw(row)

    def _draw(self, row: Row) -> int:
        """Draw again, a few times, on a gap or on what looks like a typo."""
        if len(row.words) == 1:
            return row.words[0]
        for _ in range(4):
            drawn = row.words[row.draw(self.random)]
            if drawn == EDGE:
                break
            if drawn != GAP_ID:
                word = self.word(drawn)
                if word.english or word.count >= _TYPO or self.random.random() < 0.2:
                    break
        return drawn

    def _vouched_for(self, chain: Chain, previous: int, word: int) -> int | None:
        """Sometimes, one of the author's order-1 ways on that the server has also seen in this context."""
        if self.random.random() > _LEAP or not (usual := self.grammar.after(previous, word)).total:
            return None
        own = chain.after(None, word)
        ways = [way for way in own.words[:200] if way != GAP_ID and usual.count(way)]
        return self.random.choices(ways, [usual.count(way) ** 0.5 for way in ways])[0] if ways else None
