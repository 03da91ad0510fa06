"""`renga letters`, `next`, `matrix`, `ngrams` and `style`."""

import os
import stat
import sys
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from bot.cli import options
from bot.cli.output_files import FILE, png_option, save_picture, writing
from bot.cli.progress import progress
from bot.plurals import counted

if TYPE_CHECKING:
    from bot.engine.engine import Engine
    from bot.engine.reply.analyzer import Analyzer
    from bot.engine.reply.word_statistics import Share, Survey
    from bot.engine.scope import ReplyScope, Voice

T = TypeVar("T")

_SCREENFUL = 20
_MOST_CELLS, _USUAL_SIDE, _LONGEST_SIDE = 4_000_000, 1_000, 20_000

_letters = click.option("--letters", is_flag=True, help="Count letters and spaces in place of words.")


def _ask(who: str | None, question: Callable[["Analyzer", "ReplyScope", "Voice"], Awaitable[T]]) -> T:
    async def job(engine: "Engine") -> T:
        scope = options.scope()
        with progress("Counting"):
            return await question(engine.analyzer, scope, await engine.voices.resolve(scope, who))

    return options.with_engine(job)


def _is_printing_to_a_file() -> bool:
    try:
        return stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    except OSError:
        return False


def _whose(voice: "Voice") -> str:
    return " + ".join(style.name for style in voice) or "the whole server"


def _note_if_truncated(survey: "Survey") -> None:
    from bot.engine.reply.word_statistics import MOST_SURVEYED

    if not survey.whole:
        options.note(f"Counted only the newest text, up to {MOST_SURVEYED:,} characters.")


def _list(shares: Sequence["Share"], key: str) -> None:
    from bot.analysis.matrix import END_LABEL

    if options.wants_json():
        for share in shares:
            options.emit("", **{key: share.text}, count=share.count, probability=share.probability)
        return
    # Only the words pass the gate, which takes several times as long over a line with figures.
    digits, censor = len(f"{shares[0].count:,}"), options.gate().censor
    lines = (f"{one.count:>{digits},}  {one.probability:.4f}  {censor(one.text or END_LABEL)}" for one in shares)
    click.echo("\n".join(lines))


@click.command()
@click.argument("start", nargs=-1)
@options.as_option
@click.option("--order", type=click.IntRange(1, 6), metavar="K", help="Letters of context, 1 to 6; 4 unless given.")
@click.option("--length", type=int, metavar="N", help="This many characters, in place of a few lines.")
@click.option("--paper", is_flag=True, help="The paper's rule: any of the three commonest successors.")
@options.shared_options
def letters(start: tuple[str, ...], who: str | None, order: int | None, length: int | None, paper: bool) -> None:
    """Make up text letter by letter, from START if given."""
    from bot.engine.reply.letters import USUAL_LETTER_ORDER, write_letters

    speech = _ask(
        who,
        partial(write_letters, start=" ".join(start), order=order or USUAL_LETTER_ORDER, length=length, paper=paper),
    )
    options.emit(speech.text, text=speech.text)
    if speech.note:
        options.note(speech.note)


@click.command("next")
@click.argument("word", nargs=-1, required=True, metavar="WORD")
@options.as_option
@click.option("--top", type=click.IntRange(1), metavar="N", help="Only the N likeliest; 20 on a screen, else all.")
@png_option
@options.shared_options
def next_(word: tuple[str, ...], who: str | None, top: int | None, png: Path | None) -> None:
    """Show what follows WORD: count, probability and word."""
    from bot.engine.reply.word_statistics import neighbourhood

    found = _ask(who, partial(neighbourhood, typed=" ".join(word), with_before=bool(png)))
    if png:
        from bot.pictures.charts import chain_around

        save_picture(chain_around(found, _whose(found.voice), options.gate()), png)
    shown = found.after[: top or (_SCREENFUL if sys.stdout.isatty() and not options.wants_json() else None)]
    _list(shown, "word")
    if len(shown) < len(found.after):
        options.note(f"The likeliest {len(shown):,} of {len(found.after):,}; --top shows more.")


@click.command()
@options.as_option
@_letters
@click.option("--order", type=click.IntRange(1, 6), default=1, metavar="K", help="Words or letters in a context.")
@click.option("--top", type=click.IntRange(1, _LONGEST_SIDE), metavar="N", help="The N commonest rows and columns.")
@click.option("--counts", is_flag=True, help="Counts in place of probabilities.")
@png_option
@click.option("--npz", type=FILE, help="Also save the whole sparse matrix, for numpy or scipy.")
@options.shared_options
def matrix(
    who: str | None, letters: bool, order: int, top: int | None, counts: bool, png: Path | None, npz: Path | None
) -> None:
    """Print the transition matrix as CSV: a row for each context.

    A matrix of more than four million cells is cut to its 1,000 commonest rows and columns unless --top says otherwise.
    With --png, only what is drawn is printed, unless the output is redirected to a file.
    """
    from bot.engine.reply import word_statistics

    survey = _ask(who, partial(word_statistics.matrix, order=order, letters=letters, top=None if npz else top))
    whole = survey.matrix
    rows, columns = len(whole.contexts), len(whole.vocabulary)
    _note_if_truncated(survey)
    if npz:
        with writing(npz) as file:
            whole.save(file, counts=counts)
    if png:
        from bot.pictures.charts import MOST_CELLS, heat_map

        drawn = whole.corner(min(top or MOST_CELLS, MOST_CELLS))
        save_picture(heat_map(drawn.header, list(drawn.rows(counts=False)), _whose(survey.voice), options.gate()), png)
        if not top and max(rows, columns) > MOST_CELLS and not _is_printing_to_a_file():
            top = MOST_CELLS
            options.note(f"Printing only what is drawn in {png}, of {counted(rows, 'row')}; --top shows more.")
    if not top and rows * columns > _MOST_CELLS:
        top = _USUAL_SIDE
        options.note(f"Printing the {top:,} commonest of {rows:,} rows and {columns:,} columns; --npz saves them all.")
    corner = whole.corner(top or max(rows, columns))
    if not options.wants_json():
        corner.write_csv(sys.stdout, counts=counts)
        return
    for context, values in corner.rows(counts=counts):
        ways = {way: value for way, value in zip(corner.header, values, strict=True) if value}
        options.emit("", context=context, next=ways)


@click.command()
@click.argument("length", metavar="N", type=click.IntRange(1, 7))
@options.as_option
@_letters
@click.option("--top", type=click.IntRange(1), default=_SCREENFUL, metavar="N", help="How many; 20 unless given.")
@png_option
@options.shared_options
def ngrams(length: int, who: str | None, letters: bool, top: int, png: Path | None) -> None:
    """List the commonest runs of N words: count, share and run."""
    from bot.engine.reply.word_statistics import commonest

    survey = _ask(who, partial(commonest, length=length, letters=letters, top=top))
    _note_if_truncated(survey)
    if png:
        from bot.pictures.charts import bars

        unit = "letters" if letters else "words"
        title = f"The commonest {unit}" if length == 1 else f"The commonest runs of {length} {unit}"
        save_picture(bars(survey.commonest, title, _whose(survey.voice), options.gate()), png)
    _list(survey.commonest, "text")


@click.command()
@click.argument("who", nargs=-1)
@options.shared_options
def style(who: tuple[str, ...]) -> None:
    """List the largest styles, or show what sets WHO apart."""
    from bot.engine.reply.word_statistics import portrait

    if not (name := " ".join(who).strip()):
        for one in options.with_engine(lambda engine: engine.voices.on_offer(options.scope())):
            size = counted(one.messages, "message") if one.messages else ""
            kind = "member" if one.member else "imported" if one.messages else "built in"
            line = f"{one.name:<24}{size:>18}  {kind}{one.handle and f', {one.handle}'}"
            options.emit(line, name=one.name, messages=one.messages, kind=kind, username=one.handle)
        options.note_if_missing()
        return
    found = _ask(name, portrait)
    if not found.compared:
        options.note("There is nobody to compare with, so these are simply the most frequent.")
    for habit in [*found.words, *found.phrases]:
        against = f"{habit.ratio:,.1f} times the others' rate" if habit.ratio else "not seen from the others"
        options.emit(f"{habit.text:<28}{habit.count:>7,}  {against * found.compared}".rstrip(), **asdict(habit))
