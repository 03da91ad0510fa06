"""`renga run`."""

import logging
import signal
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from bot.cli import options
from bot.errors import UserError

if TYPE_CHECKING:
    from bot.engine.engine import Engine


def _start_logging(level: str) -> None:
    # The level is for Renga's loggers alone: at debug, discord.py and aiosqlite log whole messages.
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    for name in ("bot", "storage"):
        logging.getLogger(name).setLevel(level.upper())


@click.command()
@options.shared_options
def run() -> None:
    """Run the bot on Discord, until Ctrl-C or SIGTERM."""
    import asyncio

    from bot.chat.running import PORTAL, serve

    config = options.config()
    if not (token := config.token.get_secret_value()):
        raise UserError(f"There is no token; make a bot at {PORTAL} and put its token in DISCORD_TOKEN.")
    _start_logging(config.log_level)

    async def job(engine: "Engine") -> None:
        loop, serving = asyncio.get_running_loop(), asyncio.create_task(serve(engine, token))
        for stop in (signal.SIGINT, signal.SIGTERM):  # the loop's own signal handlers don't exist on Windows
            signal.signal(stop, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(serving.cancel))
        with suppress(asyncio.CancelledError):
            await serving

    options.with_engine(job)
