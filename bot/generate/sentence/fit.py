"""How likely a jump is to read as something that a person wrote.

A score is roughly the log-odds that a blind reader calls the sentence sound, so 0 is an even chance and 2 is nine in
ten. The weights are rounded from a regression on model-labelled jumps, which docs/quality.md describes.
"""

from functools import lru_cache

from bot.generate.sentence.jumps import Jump
from bot.grammar.images import has_concrete_word
from bot.grammar.lexicon import look_up
from bot.grammar.sentence import ClauseState, Sentence, stem
from bot.grammar.tagger import FINITE, tag
from bot.text.tokens import GAP

_BASE, _EACH_WORD = 1.25, -0.13
_SAME_ROLE = dict(zip("DJNS#YOIbhm", "NNNNNNNIIII", strict=True))
"""Tags that can take each other's place after the jump: any start of a noun phrase, and any subject pronoun."""
# After these, a clause is complete by itself. After "what" or "which" it lacks the thing that was asked about.
_COMPLETE_CLAUSE_OPENERS = frozenset(
    ["", *"if because cause though although while when since as unless after before once until like".split()]
)
_LIGHT_VERBS = frozenset(
    map(stem, "be been being get got getting have make made take took give gave go do put".split())
)
_NEED_A_NEGATIVE = frozenset("any yet either much all anything anymore ever nor".split())
_PREPOSITIONS = frozenset("of in on at for with from by about as into".split())
_UNFINISHED = ",;:-—–("
_CLAUSE_MARKS = str.maketrans("", "", ".DRXO")
"""Leaves of an outline the subjects, auxiliaries and conjunctions."""


def promise(jump: Jump) -> float:
    """A first guess at the score, for choosing which of hundreds of jumps are worth judging. It tags no sentence."""
    first, leaves, second, lands, shared = jump
    ours, theirs, start = first.outline, second.outline, leaves - shared
    head, tail = ours[:start], theirs[lands:]
    return (
        0.6 * (shared > 2)
        + 0.1 * min(20, len("".join(first.lowered[start:leaves])))
        + 0.3 * (first.lowered[0] == second.lowered[0])
        + 0.2 * (ours[leaves] == tail[0])
        + 0.7 * (_role(first.tokens[leaves]) == _role(second.tokens[lands]))
        + 0.25 * (head.translate(_CLAUSE_MARKS) == theirs[: lands - shared].translate(_CLAUSE_MARKS))
        + 0.4 * ("the" in second.lowered[lands:])
        - 0.15 * head.count(".")
        - 0.1 * start
        - 0.05 * min(8, lands - shared)
        - 0.7 * (("W" in head) != ("W" in theirs[: lands - shared]))
        - 0.3 * (("U" in head) != ("U" in theirs[: lands - shared]))
        - 0.6 * ("C" in tail)
        - 0.4 * ("B" in tail or "M" in tail or "H" in tail)
        - 0.8 * (second.text[-1] in _UNFINISHED or tail[-1] in "DCUIbhm")
        - 0.6 * second.is_question
        - 1.0 * (first.is_question != second.is_question)
    )


def colour(jump: Jump) -> float:
    """Whether it is worth reading. A sentence of light words alone is dull, and someone has probably written it."""
    first, leaves, second, lands, _ = jump
    topics = set(first.topics[:leaves] + second.topics[lands:]) - {""}
    return 0.25 * has_concrete_word(first.lowered[:leaves] + second.lowered[lands:]) - 0.5 * max(0, 2 - len(topics))


def place_promise(sentence: Sentence, end: int) -> float:
    """The same for any jump at a place. The best are at a telling word, before the sentence has said anything else.

    Few good jumps are made inside a noun phrase, as at "of the" or "a good", or where a new clause begins.
    """
    joint = sentence.outline[end - 2 : end]
    return (
        0.3 * (joint.count(".") == 1 and joint != "D.")
        + 0.08 * min(12, len(sentence.lowered[end - 2]) + len(sentence.lowered[end - 1]))
        - 0.7 * (sentence.lowered[end - 2] in _PREPOSITIONS or joint[0] == "D" or joint[1] in "IW")
        - 0.4 * min(3, sentence.outline.count(".", 0, end - 2))
    )


@lru_cache(maxsize=1 << 14)
def _role(token: str) -> str:
    usual = look_up(token).tag
    return _SAME_ROLE.get(usual, usual)


def fit(jump: Jump, *, english: bool) -> float | None:
    """The score, or None if the two halves can't be joined."""
    first, leaves, second, lands, shared = jump
    if GAP in jump.tokens or first.open_brackets(leaves) != second.open_brackets(lands):
        return None
    if english and not _grammar_agrees(jump):
        return None
    head, tail = set(first.topics[: leaves - shared]) - {""}, set(second.topics[lands:]) - {""}
    return (
        _BASE
        + _EACH_WORD * jump.length
        # The more that the sentences share, the likelier it is that they are about the same thing.
        + 0.07 * min(25, sum(map(len, first.folded[leaves - shared : leaves])))
        + 0.4 * (shared > 2)
        + 0.18 * min(2, len(first.topic_set & second.topic_set))
        # Each subject that the first half brings up is one that the second half may not suit.
        - 0.17 * min(3, len(head))
        - 0.7 * bool(head & tail)
        - 1.0 * (second.tokens[-1][-1] in _UNFINISHED)
        + (_english_fit(jump) if english else _fit_by_endings(jump))
    )


def _grammar_agrees(jump: Jump) -> bool:
    first, leaves, second, lands, _ = jump
    old, new = first.tags[leaves:].lstrip("R")[:1], second.tags[lands:].lstrip("R")[:1]
    if (
        first.tags[leaves - 1] != second.tags[lands - 1]
        or new in ("", "X")
        or _SAME_ROLE.get(old, old) != _SAME_ROLE.get(new, new)
        or first.unmatched_verbs[leaves] != second.unmatched_verbs[lands]
    ):
        return False
    ours, theirs = first.state(leaves), second.state(lands)
    return (
        (ours.owed, ours.asks, bool(ours.clauses)) == (theirs.owed, theirs.asks, bool(theirs.clauses))
        and (ours.opener == theirs.opener or {ours.opener, theirs.opener} <= _COMPLETE_CLAUSE_OPENERS)
        and (ours.subject == theirs.subject or not (ours.owed and ours.subject and theirs.subject))
    )


def _english_fit(jump: Jump) -> float:
    first, leaves, second, lands, _ = jump
    ours, theirs = first.state(leaves), second.state(lands)
    return _joint(jump, ours, theirs) + _subjects(jump, ours, theirs) + _ending(jump, ours, theirs) + _wholeness(jump)


def _joint(jump: Jump, ours: ClauseState, theirs: ClauseState) -> float:
    """Whether the two sentences were doing the same thing where they meet."""
    first, leaves, second, lands, shared = jump
    joint, tail = first.tags[leaves - shared : leaves], second.tags[lands:]
    same_verb = bool(ours.verb) and stem(ours.verb) == stem(theirs.verb)
    awaiting = ours.shape.rstrip("N")[-1:]
    awaits_object = awaiting in tuple("FVGE") and tail[0] in "DJNSYO#" and stem(ours.verb) not in _LIGHT_VERBS
    same_pronoun = ours.subject == theirs.subject and ours.subject not in ("", "N", "S", "Y")
    return (
        0.22 * same_verb
        + 0.35 * (same_verb and awaits_object)
        + 0.3 * (ours.subject == theirs.subject)
        + 0.1 * (same_pronoun and tail.lstrip("R")[0] in "VF")
        - 0.25 * (ours.subject in ("N", "S") or (ours.verb_tag in tuple("BHMbhm") and not same_pronoun))
        + 0.1 * min(3, _common_start(first.tags[: leaves - shared][::-1], second.tags[: lands - shared][::-1]))
        + 0.16 * min(3, _common_start(first.tags[leaves:], tail))
        + 0.15 * ("C" in joint or "U" in joint)
        - 0.5 * ("J" in joint)
        - 0.22 * (awaiting == "P")
        - 0.2 * (tail[0] in "NS" and joint[-1] in "NSJ")
        - 0.2 * (ours.opener != theirs.opener)
        + 0.25 * any(one in "FVGE" for one in joint)
        + 0.3 * (joint[-1] in "TBHMbhm")
        - 0.15 * (joint[-1] in "FVGE")
        - 0.25 * bool(ours.opener)
        - 0.3 * (ours.opener == "that")
        - 0.2 * bool(ours.owed)
        - 0.1 * (ours.past != theirs.past)
    )


def _subjects(jump: Jump, ours: ClauseState, theirs: ClauseState) -> float:
    """What it costs if the second half was about someone else, as in "she started to his feet"."""
    if ours.subject == theirs.subject:
        return 0.0
    _, _, second, lands, _ = jump
    persons, subjects = second.persons(lands), (ours.subject, theirs.subject)
    return (
        -0.6 * (theirs.subject in persons)
        - 0.6 * (ours.subject in second.persons(lands, lands + 2))
        - 0.8 * any(word.endswith(("self", "selves")) for word in second.folded[lands:])
        - 0.6 * ("there" in subjects)
        - 0.35 * ("it" in subjects)
    )


def _ending(jump: Jump, ours: ClauseState, theirs: ClauseState) -> float:
    """Whether the second half leans on something that only its own first half had."""
    first, leaves, second, lands, shared = jump
    tail, words, persons = second.tags[lands:], second.folded[lands:], second.persons(lands)
    has_subject = any(one in "Ibhm" for one in tail)
    return (
        0.3 * ("the" in words)
        - 0.5 * ("C" in tail)
        - 0.25 * (not has_subject and any(one in FINITE for one in tail.lstrip("R")[1:]))
        - 0.1 * any(word.pauses for word in second.words[lands:-1])
        - 0.4 * (("W" in first.tags[:leaves]) != ("W" in second.tags[:lands]))
        - 0.3 * (_has_noun(first.tags[: leaves - shared]) and _has_noun(tail))
        - 0.3 * (ours.subject != theirs.subject and bool(persons & {"i", "you", "we"}) and not has_subject)
        - 0.2 * bool((persons & theirs.persons) - ours.persons)
        - 0.3 * bool(persons & {"he", "she", "they"} - ours.persons)
        - 0.2 * (ours.promise != theirs.promise)
        - (0.25 + 0.5 * (not _NEED_A_NEGATIVE.isdisjoint(words))) * (ours.negative != theirs.negative)
    )


def _wholeness(jump: Jump) -> float:
    """Whether the result is a whole sentence of talk. Either source may have been a fragment, code or a paste."""
    first, leaves, second, lands, _ = jump
    words, tags = first.words[:leaves] + second.words[lands:], first.tags[:leaves] + second.tags[lands:]
    last = tags.rstrip("X")[-1:]
    return (
        -0.6 * (tag(words) != tags)
        - 0.8 * (not any(one in FINITE for one in tags))
        - 0.3 * (last in tuple("PTMBH"))
        - 0.8 * (last in tuple("DCUIbhm") and not words[-1].pauses)
        - 0.3 * (tags[0] in "PT")
        - 0.2 * ("#" in tags)
        - 0.3 * any(token.endswith(("—", "--")) for token in jump.tokens)
        - 0.3 * max(0, sum(not word.known and word.tag != "X" for word in words) - 1)
        - 0.3 * (first.is_question != second.is_question)
        - 0.4 * second.is_question
    )


def _fit_by_endings(jump: Jump) -> float:
    """For another language: words that end alike are mostly in the same form, and a short word stands for itself."""
    first, leaves, second, lands, shared = jump
    ours, theirs = first.endings, second.endings
    pauses = [sum(word.pauses for word in one.words[:end]) for one, end in ((first, leaves), (second, lands))]
    return (
        0.6 * min(2, _common_start(ours[leaves:], theirs[lands:]))
        + 0.4 * (ours[leaves][-1:] == theirs[lands][-1:])
        + 0.4 * min(2, _common_start(ours[: leaves - shared][::-1], theirs[: lands - shared][::-1]))
        + 0.8 * any(word.pauses for word in first.words[leaves - shared : leaves])
        - 0.3 * min(2, abs(pauses[0] - pauses[1]))
        - 0.8 * (first.is_question != second.is_question)
        - 0.6
    )


def _has_noun(tags: str) -> bool:
    return "N" in tags or "S" in tags


def _common_start(ours: "str | list[str]", theirs: "str | list[str]") -> int:
    for at, (one, other) in enumerate(zip(ours, theirs, strict=False)):
        if one != other:
            return at
    return min(len(ours), len(theirs))
