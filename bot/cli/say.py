"""`renga say`, `haiku`, `talk`, `syllables` and `stats`."""

import sys
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from bot.cli import options
from bot.cli.output_files import png_option, save_picture
from bot.cli.progress import progress
from bot.pictures.card import Card

if TYPE_CHECKING:
    from bot.engine.engine import Engine
    from bot.engine.reply.speaker import Speech
    from bot.engine.scope import ReplyScope, Voice

_seed = click.argument("seed", nargs=-1)
_number = click.option("-n", "number", type=click.IntRange(1, 1_000_000), default=1, metavar="N", help="How many.")


def _speak(
    who: str | None,
    number: int,
    speak: Callable[["Engine", "ReplyScope", "Voice"], Awaitable["Speech"]],
    *,
    png: Path | None,
    gap: str = "",
    poem: bool = False,
) -> None:
    if png and number > 1:
        raise click.UsageError("--png draws one result; leave out -n.")

    async def job(engine: "Engine") -> None:
        scope, notes = options.scope(), {""}
        voice = await engine.voices.resolve(scope, who)
        for made in range(number):
            with progress("Writing"):
                speech = await speak(engine, scope, voice)
            options.emit((gap if made else "") + speech.text, text=speech.text)
            if speech.note not in notes:
                notes.add(speech.note)
                options.note(speech.note)
            if png:
                imitated = [_name(speech.voice)] if speech.voice else []
                _save_card(Card(lines=speech.text.split("\n"), imitated=imitated, poem=poem), png)

    options.with_engine(job)


def _name(voice: "Voice") -> str:
    return " + ".join(style.name for style in voice)


def _save_card(card: Card, path: Path) -> None:
    with progress("Drawing"):
        from bot.pictures.typesetter import draw_card

        save_picture(draw_card(card, options.gate()), path)


@click.command()
@_seed
@options.as_option
@_number
@click.option("--min-words", type=click.IntRange(1), default=1, metavar="N", help="At least this many words.")
@click.option("--max-words", type=click.IntRange(1), metavar="N", help="At most this many; 17 unless given.")
@click.option("--plain", is_flag=True, help="The textbook chain: no smoothing and no ranking.")
@click.option("--order", type=click.IntRange(1, 5), metavar="K", help="Words of context. Implies --plain.")
@click.option("--sentences", type=click.IntRange(1), default=1, metavar="N", help="This many on one topic.")
@png_option
@options.shared_options
def say(
    seed: tuple[str, ...],
    who: str | None,
    number: int,
    min_words: int,
    max_words: int | None,
    plain: bool,
    order: int | None,
    sentences: int,
    png: Path | None,
) -> None:
    """Make up a sentence, around SEED if given."""
    from bot.engine.play.passages import write_passage
    from bot.engine.reply.speaker import USUAL_WORDS

    if sentences > 1 and (plain or order or min_words > 1):
        raise click.UsageError("--sentences can't be used with --plain, --order or --min-words.")
    start, most = " ".join(seed), max_words or max(USUAL_WORDS, min_words)

    def speak(engine: "Engine", scope: "ReplyScope", voice: "Voice") -> Awaitable["Speech"]:
        if sentences > 1:
            return write_passage(engine.speaker, scope, voice, start, sentences=sentences, most=most)
        return engine.speaker.say(
            scope, voice, start, least=min_words, most=most, mode="plain" if plain else "best", order=order
        )

    _speak(who, number, speak, png=png, gap="\n" * (sentences > 1))


@click.command()
@_seed
@options.as_option
@_number
@click.option(
    "--form",
    type=click.Choice(["syllables", "words"], case_sensitive=False),
    default="syllables",
    help="What the 5, 7 and 5 count; syllables unless given.",
)
@png_option
@options.shared_options
def haiku(
    seed: tuple[str, ...], who: str | None, number: int, form: Literal["syllables", "words"], png: Path | None
) -> None:
    """Write a haiku, around SEED if given."""

    def speak(engine: "Engine", scope: "ReplyScope", voice: "Voice") -> Awaitable["Speech"]:
        return engine.speaker.haiku(scope, voice, " ".join(seed), form=form)

    _speak(who, number, speak, png=png, gap="\n", poem=True)


@click.command()
@click.argument("who", nargs=2, metavar="WHO WHO")
@_seed
@png_option
@options.shared_options
def talk(who: tuple[str, str], seed: tuple[str, ...], png: Path | None) -> None:
    """Make up a dialogue between two members or styles, starting from SEED if given."""
    from bot.engine.play.passages import write_dialogue

    async def job(engine: "Engine") -> list["Speech"]:
        scope = options.scope()
        first, second = [await engine.voices.resolve(scope, name) for name in who]
        with progress("Writing"):
            return await write_dialogue(engine.speaker, scope, first, second, " ".join(seed))

    lines = options.with_engine(job)
    speakers = [_name(line.voice) for line in lines]
    for name, line in zip(speakers, lines, strict=True):
        options.emit(f"{name}: {line.text}", voice=name, text=line.text)
    for note in dict.fromkeys(line.note for line in lines if line.note):
        options.note(note)
    if png:
        _save_card(Card.of_dialogue(speakers, [line.text for line in lines]), png)


@click.command()
@click.argument("text", nargs=-1)
@options.shared_options
def syllables(text: tuple[str, ...]) -> None:
    """Count the syllables of TEXT, or of each line of standard input."""
    from bot.text.syllables.counter import count

    for line in [" ".join(text)] if text else sys.stdin:
        options.emit(str(found := count(line)), text=line.rstrip("\r\n"), syllables=found)


@click.command()
@options.shared_options
def stats() -> None:
    """Show how much has been learned."""
    from bot.engine.stats import totals

    figures = asdict(options.with_engine(lambda engine: totals(engine, options.guild())))
    options.emit("\n".join(f"{name:12}{figure:>12,}" for name, figure in figures.items()), **figures)
    options.note_if_missing()
