"""Haiku, by a depth-first search of the chain that remembers its dead ends."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from bot.errors import UserError
from bot.language import judging
from bot.language.chain import EDGE, Word
from bot.language.phrasing import FILLER, closure
from bot.language.rendering import balance
from bot.language.syllables import LINE_ENDS, count, sure_count
from bot.language.tokens import is_face, join
from bot.language.walking import Walker
from bot.language.writing import Brief, Draft, seed_note

_LINE_END = [next(end for end in LINE_ENDS if at < end) for at in range(17)]
_POEMS = 3
_SUBSTANCE, _BREAKS = 0.8, 0.25  # added to merit: for words that aren't filler, and for lines that end well
_PLAINLY_ENGLISH = frozenset("the and you that it is with this have what for of are not but my your can be".split())


@dataclass(frozen=True)
class _Standard:
    """How much a search demands. The standards are tried in turn, and the last takes any 5-7-5 that exists."""

    searches: int
    steps: int
    closure: float
    """The least at the end of a line."""
    daring: float = 0.0
    exhaustive: bool = False
    ends: bool = True
    """The poem must end where a sentence did."""
    restarts: bool = False
    """A sentence may break off anywhere."""


_STANDARDS = (
    _Standard(searches=30, steps=150, closure=0.15),
    _Standard(searches=10, steps=400, closure=0.08, daring=0.4),
    _Standard(searches=4, steps=10_000, closure=1e-9, exhaustive=True),
    _Standard(searches=4, steps=10_000, closure=1e-9, exhaustive=True, ends=False),
    _Standard(searches=17, steps=10_000, closure=1e-9, exhaustive=True, ends=False, restarts=True),
    _Standard(searches=17, steps=10_000, closure=0, exhaustive=True, ends=False, restarts=True),
)


def write_haiku(brief: Brief, *, by_words: bool) -> Draft:
    """Lines of 5, 7 and 5 syllables; or of words, if asked or if the text can't be counted."""
    poet = _Poet(brief, by_words=by_words)
    if not by_words and any(is_face(word) or not any(map(str.isalnum, word)) for word in brief.seed):
        return _in_words(brief, "That seed has no syllables")
    for standard in _STANDARDS:
        draft = poet.best(standard)
        plainly_english = draft and len(_PLAINLY_ENGLISH.intersection(draft.text.lower().split())) >= 2
        if standard is _STANDARDS[0] and not by_words and not plainly_english and not _is_english(brief):
            return _in_words(brief, "I can only count English syllables")
        if draft:
            return draft
    raise UserError("The words that I may use don't make a 5-7-5 yet. Teach me more, or try another seed.")


def _in_words(brief: Brief, reason: str) -> Draft:
    draft = write_haiku(brief, by_words=True)
    return Draft(draft.text, f"{reason}, so this one counts words. {draft.note}".strip(), draft.walk)


def _is_english(brief: Brief) -> bool:
    """Judged by letters, since the short words of many languages happen to be in an English dictionary."""
    english = letters = 0
    for sentences in range(1, 151):
        chain, previous, word = brief.random.choice(brief.voice), EDGE, EDGE
        for _ in range(4):
            row = chain.after(previous, word)
            previous, word = word, row.at_rank(brief.random.randrange(row.total)) if row.total else EDGE
            if word <= EDGE:
                break
            if (spelled := chain.word(word)).folded.isalpha():
                english += len(spelled.folded) * spelled.english
                letters += len(spelled.folded)
        if sentences >= 10 and english > 0.8 * letters:  # only a doubtful case is worth the whole sample
            break
    return english > 0.6 * letters


class _Poet:
    def __init__(self, brief: Brief, *, by_words: bool) -> None:
        self._brief, self._by_words = brief, by_words
        self._walker = Walker(brief)
        self._standard = _STANDARDS[0]
        self._steps = 0
        self._dead: set[tuple[int, int, int, int]] = set()

    def best(self, standard: _Standard) -> Draft | None:
        self._standard, self._walker.daring = standard, standard.daring
        poems = []
        for attempt in range(standard.searches):
            self._steps = standard.steps
            self._dead.clear()
            if (walk := self._search(attempt)) and (poem := self._judge(walk)):
                poems.append(poem)
                if len(poems) == _POEMS:
                    break
        return max(poems, key=lambda poem: poem[0])[1] if poems else None

    def _size(self, word: Word) -> int | None:
        if self._by_words:
            return 1 if any(map(str.isalnum, word.text)) or word.folded in self._brief.seed else None
        size = sure_count(word.text)
        return count(word.folded) if size is None and word.folded in self._brief.seed else size

    def _search(self, attempt: int) -> list[int] | None:
        """Set the seed's words somewhere, with the start of their sentence if possible, and fill in around them."""
        if not (fixed := self._walker.begin()):
            return self._fill(EDGE, EDGE, 0, 17)
        random = self._brief.random
        if self._standard.restarts:
            starts = [attempt]
        else:
            starts = random.sample((0, 5, 12), 3)
            lead = self._walker.backward(fixed, len(fixed) + 6)
            if not self._standard.exhaustive or (lead and attempt % 2):
                fixed = lead or []
        sizes = [self._size(self._walker.word(word)) or 99 for word in fixed]
        context = [EDGE, EDGE, *fixed]
        for start in starts if fixed else ():
            places = list(accumulate(sizes, initial=start))
            if all(self._fits(context[n + 1], word, places[n], sizes[n]) for n, word in enumerate(fixed)):
                tail = self._fill(context[-2], context[-1], places[-1], 17)
                if tail is not None and (head := self._fill(EDGE, EDGE, 0, start)) is not None:
                    return [*head, *[EDGE] * bool(head), *fixed, *tail]
        return None

    def _fits(self, previous: int, word: int, place: int, size: int) -> bool:
        if place >= 17 or place + size > _LINE_END[place]:
            return False
        if place + size < _LINE_END[place]:
            return True
        return closure(self._brief.judge, previous, word) >= self._standard.closure

    def _fill(self, previous: int, word: int, place: int, goal: int) -> list[int] | None:
        """The words that lead from here to the end of a sentence at `goal`."""
        standard, walker = self._standard, self._walker
        if place == goal:
            return [] if word == EDGE or not standard.ends or self._can_end(previous, word) else None
        state = (EDGE if standard.exhaustive else previous, word, place, goal)
        if state in self._dead:
            return None
        self._dead.add(state)
        tried = set()
        for way in self._ways(previous, word, place):
            self._steps -= 1
            if self._steps < 0:
                return None
            if way in tried or way < EDGE or (way == word and (way == EDGE or standard.closure)):
                continue
            tried.add(way)
            if way == EDGE:
                if self._may_start_anew(word, place) and (rest := self._fill(EDGE, EDGE, place, goal)) is not None:
                    return [EDGE, *rest]
                continue
            spelled = walker.word(way)
            size = self._size(spelled)
            if not (size and place + size <= goal and self._fits(word, way, place, size)):
                continue
            if standard.exhaustive and not self._brief.allows(spelled.text):
                continue
            if (rest := self._fill(word, way, place + size, goal)) is not None:
                return [way, *rest]
        return None

    def _may_start_anew(self, word: int, place: int) -> bool:
        """A reader must see where one sentence stops: by punctuation or a line's end, and at best by both."""
        signs = self._walker.word(word).pauses + (place in LINE_ENDS)
        return self._standard.restarts or signs >= (2 if self._standard is _STANDARDS[0] else 1)

    def _can_end(self, previous: int, word: int) -> bool:
        if self._walker.word(word).text[-1] in ",;:":
            return False
        context = None if self._standard.exhaustive else previous
        return any(chain.after(context, word).count(EDGE) for chain in self._walker.voice)

    def _ways(self, previous: int, word: int, place: int) -> Iterator[int]:
        walker = self._walker
        row = walker.ways(previous, word, place / 17)[1]
        if len(row.words) == 1 and not walker.leaps and not self._standard.exhaustive:
            yield row.words[0]
            return
        # The choice of a line's last words decides whether it scans, so that is where trying again pays.
        draws = 12 if word == EDGE else 5 if _LINE_END[place] - place <= 3 else 2
        for _ in range(min(draws, len(row.words) + walker.leaps)):
            yield walker.forward(previous, word, place / 17)
        if self._standard.exhaustive:
            for chain in walker.voice:
                ways = chain.after(None if word else EDGE, word).words
                turn = self._brief.random.randrange(len(ways) or 1)
                yield from ways[turn:] + ways[:turn]
            if self._standard.restarts:
                yield EDGE

    def _judge(self, walk: list[int]) -> tuple[float, Draft] | None:
        brief, standard = self._brief, self._standard
        words = [self._walker.word(word) for word in walk if word != EDGE]
        folded = [word.folded for word in words]
        faulty = (
            judging.stutters(folded)
            or any(judging.quoting(chain, walk) > 0.03 for chain in brief.voice)
            or (len(brief.voice) > 1 and not judging.blended(brief.voice, walk))
        )
        if faulty and not standard.exhaustive:
            return None
        lines: list[list[str]] = [[], [], []]
        place, breaks = 0, 0.0
        steps = [step for step in judging.trigrams(walk) if step[2] != EDGE]
        for word, text, (_, previous, number) in zip(words, balance([word.text for word in words]), steps, strict=True):
            lines[LINE_ENDS.index(_LINE_END[place])].append(text)
            place += self._size(word) or 0
            if place in LINE_ENDS:
                breaks += closure(self._brief.judge, previous, number) ** 0.5
        text = "\n".join(map(join, lines))
        if not brief.allows(text) or ((repeated := brief.repeats(text)) and not standard.exhaustive):
            return None
        score = judging.merit(brief, walk) - 10 * (faulty + repeated)
        score += _SUBSTANCE * sum(word not in FILLER for word in folded) / len(folded) + _BREAKS * breaks
        score += 5 * len(self._walker.wanted.intersection(folded))
        note = seed_note(brief, folded)
        if not self._by_words and any(sure_count(word.text) is None for word in words):
            note = f"{note} I had to guess the seed's syllables.".strip()
        return score, Draft(text, note, walk)
