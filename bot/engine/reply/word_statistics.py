"""The data behind `next`, `matrix`, `ngrams` and `style`."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice
from math import floor, log10

from bot.analysis.keywords import LONGEST_PHRASE, Habit, habits
from bot.analysis.matrix import Matrix, label, spoken
from bot.engine.reply.analyzer import MOST_CHARACTERS, Analysis, Analyzer
from bot.engine.reply.reader import NothingLearned
from bot.engine.reply.typed_seed import clean_seed
from bot.engine.scope import LECTURE, ReplyScope, Voice
from bot.errors import UserError
from bot.markov import lecture
from bot.markov.alphabets import Alphabet
from bot.text.cleaner import screen_stored
from bot.text.tokens import join
from storage.model import bulk_text, chains

MOST_SURVEYED = 50_000_000
"""Characters counted for a matrix or a list of sequences, which only the terminal asks for."""

_WORDS_SHOWN, _PHRASES_SHOWN = 10, 6


@dataclass(frozen=True)
class Share:
    text: str | None
    """None stands for the start or the end of a sentence."""
    count: int
    probability: float


@dataclass(frozen=True, kw_only=True)
class Neighbourhood:
    word: str
    after: list[Share]
    """The word's row of the transition matrix, likeliest first."""
    before: list[Share]
    voice: Voice


@dataclass(frozen=True, kw_only=True)
class Survey:
    voice: Voice
    whole: bool
    """Whether all the text fitted within MOST_SURVEYED."""


@dataclass(frozen=True, kw_only=True)
class MatrixSurvey(Survey):
    matrix: Matrix


@dataclass(frozen=True, kw_only=True)
class SequenceSurvey(Survey):
    commonest: list[Share]


@dataclass(frozen=True, kw_only=True)
class Portrait:
    words: list[Habit]
    phrases: list[Habit]
    compared: bool
    """False where there is nobody to compare with, and these are merely the most frequent."""


async def neighbourhood(
    analyzer: Analyzer, scope: ReplyScope, voice: Voice, typed: str, *, with_before: bool = True
) -> Neighbourhood:
    """What comes after a word and before it. Words that may not be said are left out, and the rest sum to 1."""

    def job(analysis: Analysis) -> Neighbourhood:
        words = clean_seed(typed, analysis.reader.gate).folded
        if len(words) != 1:
            raise UserError("Give me exactly one word, and I'll show what follows it.")
        [word] = words
        after = _neighbours(analysis, word, backwards=False)
        if not after and not analysis.voice and not analysis.reader.sizes():
            raise NothingLearned
        if not after:
            raise UserError(f"I haven't seen anything follow that word {'in that style' if voice else 'here'} yet.")
        before = _neighbours(analysis, word, backwards=True) if with_before else []
        return Neighbourhood(word=word, after=after, before=before, voice=analysis.voice)

    return await analyzer.read(scope, voice, job)


def _neighbours(analysis: Analysis, word: str, *, backwards: bool) -> list[Share]:
    reader = analysis.reader
    if analysis.voice == (LECTURE,):
        found = lecture.neighbours(word, backwards=backwards)
    else:
        styles = [style.id for style in analysis.voice] or [reader.server]
        spellings = [spelling for spelling, _, _ in chains.spellings(reader.snapshot, reader.guild, word)]
        found = bulk_text.neighbours(reader.snapshot, styles, reader.hidden, words=spellings, backwards=backwards)
    allows = analysis.allows
    counts = Counter({way: n for way, n in sorted(found) if allows(join((way, word) if backwards else (word, way)))})
    total = counts.total()
    return [Share(way or None, count, count / total) for way, count in counts.most_common()]


async def matrix(
    analyzer: Analyzer, scope: ReplyScope, voice: Voice, *, order: int, letters: bool, top: int | None = None
) -> MatrixSurvey:
    """The transition matrix over folded words, or over the paper's letters. A blend's counts are added together."""

    def job(analysis: Analysis) -> MatrixSurvey:
        counted = analysis.count(
            analysis.voice, Alphabet.PAPER if letters else Alphabet.WORDS, order + 1, most=MOST_SURVEYED
        )
        as_listed = analysis.voice == (LECTURE,) and not letters
        found = Matrix.of(counted.table, order, analysis.allows, letters=letters, as_listed=as_listed, top=top)
        if not len(found.contexts):
            raise UserError("Nothing that I have learned is long enough for that order; try a lower one.")
        return MatrixSurvey(voice=analysis.voice, whole=counted.whole, matrix=found)

    return await analyzer.read(scope, voice, job)


async def commonest(
    analyzer: Analyzer, scope: ReplyScope, voice: Voice, *, length: int, letters: bool, top: int
) -> SequenceSurvey:
    """The most frequent sequences of words or letters, each with its share of all that are as long."""

    def job(analysis: Analysis) -> SequenceSurvey:
        counted = analysis.count(
            analysis.voice, Alphabet.PAPER if letters else Alphabet.WORDS, length, most=MOST_SURVEYED
        )
        allowed = (one for one in counted.table.commonest(length) if analysis.allows(spoken(one[0], letters=letters)))
        found = [Share(label(run, letters=letters), count, part) for run, count, part in islice(allowed, top)]
        if not found:
            raise UserError("Nothing that I have learned is that long; try a smaller number.")
        return SequenceSurvey(voice=analysis.voice, whole=counted.whole, commonest=found)

    return await analyzer.read(scope, voice, job)


async def portrait(analyzer: Analyzer, scope: ReplyScope, voice: Voice) -> Portrait:
    """What sets a voice apart from the rest of the server's talk or, where there is none, from its other books."""

    def job(analysis: Analysis) -> Portrait:
        reader, most, built_in = analysis.reader, MOST_CHARACTERS // 2, analysis.voice == (LECTURE,)
        own = analysis.count(analysis.voice, Alphabet.WORDS, 2 if built_in else LONGEST_PHRASE, most=most).table
        others = None
        for books in () if built_in else (False, True):
            rest = bulk_text.of_server(
                reader.snapshot,
                reader.hidden,
                guild=reader.guild,
                server=reader.server,
                most=most,
                without=[style.id for style in analysis.voice],
                books=books,
            )
            table = analysis.count_pages(rest.pages(screen_stored), Alphabet.WORDS, LONGEST_PHRASE)
            if table.counts.any():
                others = table
                break
        words = habits(own, others, range(1, 2), most=_WORDS_SHOWN, allows=analysis.allows)
        phrases = habits(own, others, range(2, LONGEST_PHRASE + 1), most=_PHRASES_SHOWN, allows=analysis.allows)
        if not words and not phrases:
            raise UserError("Nothing stands out in that style yet; ask again when I have read more of it.")
        return Portrait(words=words, phrases=phrases, compared=others is not None)

    return await analyzer.read(scope, voice, job)


def percent(probability: float) -> str:
    """Two significant figures, without an exponent."""
    return f"{probability:.{max(0, -1 - floor(log10(probability)))}%}"
