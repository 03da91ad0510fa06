"""Finding one jump that reads well, with as little reading as will do."""

from collections.abc import Collection, Iterator, Sequence
from heapq import nlargest
from itertools import islice
from typing import NamedTuple

from bot.generate.pool import Pool
from bot.generate.quotes import is_quote
from bot.generate.request import Draft, Request
from bot.generate.seeds import Seed
from bot.generate.sentence.fit import colour, fit, place_promise, promise
from bot.generate.sentence.jumps import Context, Jump, find_jumps, places
from bot.generate.sentence.partners import Partners, WeighedPlace
from bot.grammar.images import concrete_words
from bot.grammar.sentence import Sentence, is_english
from bot.text.renderer import balance
from bot.text.tokens import is_emoji, join

SHORTEST = 4
"""Words. A shorter sentence has no room for two shared words with a word on either side."""
LONGEST_AT_ONE_JUMP = 30
FIRST_SAMPLE = 240
"""Words."""
_USUAL_LONGEST = 17
"""Words. Someone who allows more than this wants a longer sentence than the voice usually has."""
_EACH_FAVOURITE = 0.4
_EXCELLENT = 0.5
"""A jump that is this much better than good enough is taken at once."""
_VIVID_SHARE, _SHORTEST_VIVID = 0.5, 7
_WANTED_MESSAGES = 40
"""That are fetched for an emoji or for concrete words."""
_VIVID_WORDS, _FEWEST_VIVID = 64, 5
"""How many concrete words are looked for, and how many sentences with one make a search worth while."""


class _Round(NamedTuple):
    words: int
    """To sample."""
    messages: int
    """To fetch, that share two words with those sampled."""
    jumps: int
    """To guess the score of."""
    judged: int
    good_enough: float
    """The score at which no further round is needed. Long sentences are held to a little less."""
    everywhere: bool = False
    """Whether to look for jumps at any shared words, and not only at those that were fetched."""


_LAST_ROUND = _Round(1500, 300, 900, 30, 0.8, everywhere=True)
_ROUNDS = _Round(0, 90, 270, 12, 1.4), _Round(300, 140, 420, 16, 1.1), _LAST_ROUND
_SEEDED_ROUNDS = _Round(0, 160, 480, 16, 1.4), _Round(0, 0, 420, 16, 1.1), _LAST_ROUND
"""Finding a seed's sentences takes a query, so one fetch serves two rounds."""
_THOROUGH_ROUNDS = (
    _Round(0, 200, 600, 24, 1.9),
    _Round(1200, 400, 1200, 40, 1.6),
    _Round(3000, 700, 2100, 70, 0.8, everywhere=True),
)
"""A sentence that may not get shorter has to be found by reading more."""


class JumpSearch:
    """Gathers sentences in rounds, until one of the jumps among them is good enough."""

    def __init__(self, request: Request, sample: Sequence[Sentence], seed: Seed) -> None:
        self._request, self._random, self._sample = request, request.random, sample
        self._english = is_english([*seed.sentences, *sample])
        self._pool = Pool(request)
        self._partners = Partners(request, self._pool)
        self._kept = {one: _stretch(one.find(seed.words), len(seed.words)) for one in self._pool.add(seed.sentences)}
        """If there are any, the reply must hold this stretch of one of these sentences."""
        self._seed_allowance = 0.25 * bool(seed.words)  # far fewer jumps hold a seed
        self._hosts = self._pool.add(sample)
        self._guesses: dict[Jump, float] = {}
        """The jumps that haven't been judged."""
        self._scores: dict[Jump, float | None] = {}
        self._favourites = {word for corpus in request.voice for word in corpus.favourite_words(self._random)}
        self._emoji: list[str] = []
        """If the reply should have an emoji, those of the sentence that it takes after."""

    def best(self, allowed: range, *, least_score: float = float("-inf")) -> Draft | None:
        """The best jump, or None if there is none. Where the text is thin, it gets shorter before it gets worse."""
        lengths = self._natural_lengths(allowed)
        rounds = _THOROUGH_ROUNDS if allowed.start > SHORTEST else _SEEDED_ROUNDS if self._kept else _ROUNDS
        words = [] if self._kept else self._wanted_words(lengths)
        if words and (draft := self._holding_one_of(words, rounds[1]._replace(words=0), lengths)):
            return draft
        for one_round in rounds:
            if draft := self._run(one_round, lengths):
                return draft
            lengths = range(max(allowed.start, min(lengths.start, SHORTEST), lengths.start - 2), lengths.stop)
        self._partners.add(self._places(lengths, 1), most=_LAST_ROUND.messages, width=1)
        self._find(lengths, width=1)
        self._judge(2 * _LAST_ROUND.judged)
        if draft := self._choose(max(0, least_score)):
            return draft
        for width in (2, 1):
            self._find(range(max(3, allowed.start), min(allowed.stop, LONGEST_AT_ONE_JUMP + 10)), width=width)
        self._judge(4 * _LAST_ROUND.judged)
        return self._choose(least_score)

    def _wanted_words(self, lengths: range) -> list[str]:
        """An emoji if one is due; or now and then concrete words, which readers like best if there is room for more."""
        if self._emoji:
            return self._emoji
        is_vivid = self._english and lengths.start >= _SHORTEST_VIVID and self._random.random() < _VIVID_SHARE
        return self._random.sample(concrete_words(), _VIVID_WORDS) if is_vivid else []

    def _holding_one_of(self, words: Sequence[str], this: _Round, lengths: range) -> Draft | None:
        found = self._pool.add_holding(words, each=max(4, _WANTED_MESSAGES // len(words)), most=_WANTED_MESSAGES)
        for one in found:
            if not self._request.recent.uses(one.text):
                self._kept[one] = _stretch(next(at for at, token in enumerate(one.tokens) if token in words), 1)
        draft = self._run(this, lengths) if self._emoji or len(self._kept) >= _FEWEST_VIVID else None
        self._kept = {}
        return draft

    def _run(self, this: _Round, lengths: range) -> Draft | None:
        if this.words and not self._kept:
            self._hosts += self._pool.add(self._request.sample(this.words))
        contexts = self._partners.add(self._places(lengths, 2), most=this.messages, width=2) if this.messages else ()
        self._find(lengths, width=2, most=this.jumps, at=() if this.everywhere else contexts)
        good_enough = this.good_enough - 0.06 * max(0, lengths.start - 7) - self._seed_allowance
        return self._judge(this.judged, enough=good_enough + _EXCELLENT) or self._choose(good_enough)

    def _natural_lengths(self, allowed: range) -> range:
        """Lengths near that of a random sentence of the voice, which also decides whether an emoji is wanted."""
        longest = min(allowed[-1], max(allowed.start + 5, LONGEST_AT_ONE_JUMP))
        shortest = max(allowed.start, round(0.45 * longest) if longest > _USUAL_LONGEST else 1)
        models = [one for one in self._sample if shortest <= len(one.tokens) <= longest]
        length = shortest
        if models:
            model = self._random.choice(models)
            length, self._emoji = len(model.tokens), list(filter(is_emoji, model.tokens))
        start = min(longest, max(shortest, SHORTEST, length - 1))
        return range(start, min(longest, max(length, start) + 2) + 1)

    def _places(self, lengths: range, width: int) -> Iterator[WeighedPlace]:
        """The places to jump from or to, each with a weight. What is kept has to be on the side that is said."""
        for host in self._kept or self._hosts[-150:]:
            beginnings, endings = places(host, lengths, width)
            if kept := self._kept.get(host):
                beginnings = range(max(beginnings.start, kept.stop), beginnings.stop)
                endings = range(endings.start, min(endings.stop, kept.start + width + 1))
            weight = -0.4 * host.is_question - self._request.recent.uses(host.text)
            for end in {*beginnings, *endings}:
                yield weight + place_promise(host, end), host, end

    def _find(self, lengths: range, *, width: int, most: int = 600, at: Collection[Context] = ()) -> None:
        random, sentences = self._random.random, self._pool.sentences.values()
        jumps = find_jumps(sentences, lengths, width=width, at=at, through=self._kept)
        new = (jump for jump in jumps if jump not in self._guesses and jump not in self._scores)
        for jump in islice(filter(self._keeps, new), most):
            self._guesses[jump] = promise(jump) + 0.3 * random()

    def _judge(self, most: int, *, enough: float = float("inf")) -> Draft | None:
        """Score the most promising jumps. It stops at one that scores enough and may be said, and returns that."""
        guesses, is_blend = self._guesses, len(self._request.voice) > 1
        mixed = [jump for jump in guesses if jump.first.style != jump.second.style] if is_blend else []
        likings = {jump: self._liking(jump) for jump in nlargest(2 * most, mixed or guesses, key=guesses.__getitem__)}
        for jump in nlargest(most, likings, key=lambda jump: guesses[jump] + likings[jump]):
            del guesses[jump]
            if (score := fit(jump, english=self._english)) is not None:
                score += likings[jump] + 0.3 * self._random.random() - 0.15
            self._scores[jump] = score
            if score is not None and score >= enough and (draft := self._choose(score)):
                return draft
        return None

    def _keeps(self, jump: Jump) -> bool:
        before, after = self._kept.get(jump.first), self._kept.get(jump.second)
        return (
            not self._kept
            or (before is not None and before.stop <= jump.leaves)
            or (after is not None and after.start >= jump.lands - jump.shared)
        )

    def _liking(self, jump: Jump) -> float:
        """What counts besides reading well: variety, colour, the author's habits, a blend's two voices and an emoji."""
        first, second, uses = jump.first, jump.second, self._request.recent.uses
        liking = -0.6 * min(6, uses(first.text) + uses(second.text)) - 0.15 * min(6, uses(jump.context))
        if len(self._request.voice) > 1 and first.style == second.style:
            liking -= 8
        if self._emoji and any(map(is_emoji, jump.tokens)):
            liking += 0.6
        if self._favourites:
            said = first.folded[: jump.leaves] + second.folded[jump.lands :]
            liking += _EACH_FAVOURITE * (min(3, len(self._favourites.intersection(said))) - 1)
        return liking + (colour(jump) if self._english else 0)

    def _choose(self, least_score: float) -> Draft | None:
        """The best jump that may be said and is no quote. One that was said lately is the last resort."""
        repeats = []
        for draft in self._drafts(least_score):
            if not self._request.recent.uses(draft.text):
                return draft
            repeats.append(draft)
        if least_score > float("-inf"):
            return None
        return min(repeats, key=lambda draft: self._request.recent.uses(draft.text), default=None)

    def _drafts(self, least_score: float) -> Iterator[Draft]:
        request = self._request
        ranked = [(score, jump) for jump, score in self._scores.items() if score is not None and score >= least_score]
        for _, jump in sorted(ranked, key=lambda entry: -entry[0]):
            tokens, sources = jump.tokens, [jump.first, jump.second]
            text = join(shown := balance(tokens))
            if (
                all(shown)
                and not is_quote(tokens, [*sources, *self._pool.sentences.values()])
                and request.allows(text)
                and not any(corpus.may_quote(tokens) for corpus in request.voice)
            ):
                yield Draft(text, "", sources, [jump.context])
            else:
                self._scores[jump] = None


def _stretch(start: int, size: int) -> range:
    return range(start, start + size)
