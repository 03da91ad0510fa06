"""Sentences: several walks, and the choice of the best."""

from dataclasses import dataclass

from bot.errors import UserError
from bot.language import judging
from bot.language.chain import EDGE
from bot.language.phrasing import HANGING, closure
from bot.language.rendering import balance
from bot.language.tokens import join
from bot.language.walking import Walker
from bot.language.writing import Brief, Draft, seed_note

_FEWEST_CANDIDATES, _MOST_CANDIDATES = 8, 80
_MOST_WALKS = 320
_RISK = 0.015  # of being mostly a quote, above which a sentence counts as derivative
_SHORT = 0.45  # of the limit, below which an ending is drawn again

# What each fault costs. They are far apart, so that no fluency makes up for one.
_UNFINISHED, _CLUMSY, _DERIVATIVE = 400, 200, 20
_MOST_RESORTS = 12


@dataclass(frozen=True)
class _Candidate:
    score: float
    faults: float
    walk: list[int]


def write_sentence(brief: Brief, *, least: int, most: int) -> Draft:
    """The most fluent of several sentences that are new and complete; failing that, the least faulty."""
    walker = Walker(brief)
    candidates: list[_Candidate] = []
    # The less text there is, the more of its walks are junk, and the less each one costs.
    smallest = min(chain.size for chain in brief.voice)
    wanted = min(_FEWEST_CANDIDATES + 60_000_000 // (smallest + 200) ** 2, _MOST_CANDIDATES)
    sound, seen = 0, set()
    for walks in range(_MOST_WALKS):
        if walks >= 24 + 8 * sound:
            walker.daring = min(0.5, walker.daring + 0.03)
        walk, finished = _walk(walker, least=least, most=most, desperate=walks > _MOST_WALKS // 2 and not candidates)
        if walk and (key := tuple(walk)) not in seen:
            seen.add(key)
            candidates.append(candidate := _judge(brief, walker, walk, finished=finished))
            sound += not candidate.faults
        if sound >= wanted or (sound >= 2 and walks >= 4 * wanted):
            if draft := _choose(brief, candidates, 0):
                return draft
            sound = 0
    if draft := _choose(brief, candidates, float("inf")):
        return draft
    raise UserError("I can't make a sentence like that from what I may say here. Try another seed or length.")


def _walk(walker: Walker, *, least: int, most: int, desperate: bool) -> tuple[list[int], bool]:
    """A walk, or none, and whether it ends where a sentence did. In desperation, any words within the limits do."""
    anchor = walker.begin()
    walk = anchor and (walker.backward(anchor, min(most, len(anchor) + most // 2)) or anchor * desperate)
    if anchor and not walk:
        return [], False
    kept, words = max(len(walk), least), len(walk)
    previous, word = (EDGE, EDGE, *walk)[-2:]
    usual = max(least, most * _SHORT)
    while True:
        progress = 1.5 * words / most
        following = walker.forward(previous, word, progress)
        if following == EDGE and words < usual:
            following = walker.forward(previous, word, progress)
        elif following != EDGE and words > most * 0.75 and walker.ways(previous, word, progress)[1].count(EDGE):
            following = EDGE if words == most or walker.random.random() < 0.5 else following
        if following == EDGE and words >= least:
            return walk, True
        if following > EDGE and words < most:
            walk.append(following)
            previous, word, words = word, following, words + 1
        elif not desperate or word == EDGE:
            return [], False
        elif words < least:
            walk.append(EDGE)
            previous = word = EDGE
        else:
            chain = walker.grammar
            ends = [
                n
                for n in range(min(kept, len(walk)), len(walk) + 1)
                if n - walk[:n].count(EDGE) >= least and walk[n - 1]
            ]
            end = max(ends, key=lambda n: closure(chain, walk[n - 2] if n > 1 else EDGE, walk[n - 1]) + n / most / 2)
            return walk[:end], False


def _judge(brief: Brief, walker: Walker, walk: list[int], *, finished: bool) -> _Candidate:
    words = [walker.word(word) for word in walk if word != EDGE]
    folded = [word.folded for word in words]
    faults = 0.0 if finished else _UNFINISHED
    if (risk := max(judging.quoting(chain, walk) for chain in brief.voice)) > _RISK:
        faults += _DERIVATIVE * (1 + risk + max(judging.quoting(c, walk, whole=True) for c in brief.voice))
    last = words[-1]
    if judging.stutters(folded) or last.text[-1] in ",;:" or (last.folded in HANGING and not last.pauses):
        faults += _CLUMSY
    if len(brief.voice) > 1 and not judging.blended(brief.voice, walk):
        faults += 4 * _DERIVATIVE
    score = judging.merit(brief, walk)
    score += len(walker.wanted.intersection(folded)) * (5 if brief.seed else 0.5)
    return _Candidate(score - faults, faults, walk)


def _choose(brief: Brief, candidates: list[_Candidate], most_faults: float) -> Draft | None:
    """The best that may be said. A quote or a repeat of the last answer is a last resort."""
    resorts: list[Draft] = []
    for candidate in sorted(candidates, key=lambda candidate: -candidate.score):
        if candidate.faults > most_faults or (resorts and candidate.faults >= _CLUMSY):
            continue
        words = [brief.voice[0].word(one) for one in candidate.walk if one != EDGE]
        text = join(balance([one.text for one in words]))
        if not text or not brief.allows(text):
            continue
        note = seed_note(brief, [one.folded for one in words])
        quoted = any(judging.is_quote(chain, candidate.walk) for chain in brief.voice)
        draft = Draft(text, f"{note} I'm quoting until I have read more.".strip() if quoted else note, candidate.walk)
        if not quoted and not brief.repeats(text):
            return draft
        resorts.append(draft)
        if len(resorts) == _MOST_RESORTS:
            break
    return min(resorts, key=lambda draft: brief.repeats(draft.text)) if resorts and most_faults else None
