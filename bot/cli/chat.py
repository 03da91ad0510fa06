"""`renga chat`."""

import signal
import sys
from contextlib import aclosing
from typing import TYPE_CHECKING

import click

from bot.cli import options
from bot.cli.progress import progress

if TYPE_CHECKING:
    from bot.engine.engine import Engine

_WELCOME = """\
Try  !haiku   !say goose   !haiku as:captain   !say as:nana+dex   !say as:lecture   help
Any other line is learned, for  !say as:me.  Until I have three of yours, a made-up conversation
among Captain, Nana, Dex and Raven speaks; they always answer to their names. Type  quit  to leave."""


@click.command()
@options.shared_options
def chat() -> None:
    """Use the bot without Discord: commands answer, and other lines are learned."""
    from bot.commands.framework.terminal import Terminal
    from bot.engine.sample import Sample

    typing = sys.stdin.isatty()

    async def job(engine: "Engine") -> bool:
        signal.signal(signal.SIGINT, signal.default_int_handler)  # asyncio's would wait for the next line
        async with aclosing(Sample(options.random_seed())) as sample:
            terminal = Terminal(engine, sample, options.guild(), options.emit, lambda: progress("Working"))
            await terminal.start()
            while not terminal.is_over and (line := _read(typing)):
                await terminal.enter(line.strip().lstrip("\ufeff"))
            return terminal.failed

    if typing:
        options.note(_WELCOME)
    if options.with_engine(job, if_missing="create") and not typing:
        sys.exit(1)


def _read(typing: bool) -> str:
    """The next line, or nothing at the end."""
    try:
        click.echo("\n> " * typing, nl=False, err=True)
        return sys.stdin.readline()
    except KeyboardInterrupt:
        return ""
