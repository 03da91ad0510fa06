"""The `renga` command, and the one place where the terminal's errors are shown."""

import errno
import gc
import io
import os
import sys
from difflib import get_close_matches
from importlib import import_module

import click

from bot.cli import options
from bot.errors import UserError

SWITCH_INTERVAL = 0.00002
"""The database's threads give up the GIL at every step, and by default wait 5 ms to get it back."""
GC_THRESHOLDS = 10_000, 5, 100
"""Few full passes, and young ones too short to stall a reply."""

# Each command, and the module of bot.cli that holds it. A module is imported only when it is needed.
_COMMANDS = {
    "run": "run",
    "chat": "chat",
    "import": "import_files",
    "say": "say",
    "haiku": "say",
    "talk": "say",
    "letters": "explore",
    "syllables": "say",
    "next": "explore",
    "matrix": "explore",
    "ngrams": "explore",
    "style": "explore",
    "stats": "say",
    "forget": "admin",
    "check": "admin",
    "backup": "admin",
    "doctor": "host",
    "copy-to": "host",
}


class _Renga(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            if not ctx.resilient_parsing and (close := get_close_matches(cmd_name, _COMMANDS, 1)):
                ctx.fail(f"There is no such command; did you mean `renga {close[0]}`?")
            return None
        members = vars(import_module(f"bot.cli.{_COMMANDS[cmd_name]}")).values()
        return next(one for one in members if isinstance(one, click.Command) and one.name == cmd_name)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except Exception as error:
            from storage.database import StorageError

            if isinstance(error, UserError | StorageError):
                options.note(str(error).replace("`as:", "`--as "))  # the engine words its advice for the chat
            elif isinstance(error, OSError) and error.errno == errno.ENOSPC:
                options.note("The disk is full; free some space and try again.")
            else:
                raise
            ctx.exit(1)


@click.group(cls=_Renga, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="renga-bot")
@options.shared_options
@click.pass_context
def renga(context: click.Context) -> None:
    """A Discord bot that learns how a server talks and talks back.

    With no command: runs the bot if there is a token, and opens the terminal chat if there is none.
    """
    if context.invoked_subcommand:
        return
    name = "run" if options.config().token.get_secret_value() else "chat"
    if name == "chat":
        options.note(
            "To run on Discord, make a bot at https://discord.com/developers/applications and put its token in "
            "DISCORD_TOKEN.\nUntil then, here is the same bot in your terminal.\n"
        )
    command = renga.get_command(context, name)
    assert command
    context.invoke(command)


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # whatever the locale
    sys.setswitchinterval(SWITCH_INTERVAL)
    gc.set_threshold(*GC_THRESHOLDS)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy would start a thread for each core, and none is used
    try:
        renga(prog_name="renga")
    finally:
        gc.freeze()  # or Python searches every module for garbage on its way out
