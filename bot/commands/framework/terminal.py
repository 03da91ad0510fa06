"""The commands in a terminal, where replies come from a made-up sample until enough has been learned."""

import re
import secrets
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path

import click

from bot.commands.framework.command import Arguments, Command, commands_in, modules_of
from bot.commands.framework.context import Context, Reply, joined_notes
from bot.commands.framework.parser import find, parse
from bot.engine.engine import Engine
from bot.engine.message import LOCAL_GUILD, Message
from bot.engine.reply.gate import Gate, load_gate
from bot.engine.reply.speaker import MOST_WORDS
from bot.engine.sample import Sample
from bot.engine.scope import ReplyScope
from bot.engine.settings import PREFIX, SETTINGS
from bot.engine.stats import by_channel
from bot.errors import UserError
from bot.text.bot_commands import is_command

LOCAL_MEMBER = 1
"""Whoever is at the keyboard. No Discord ID is so small."""
_ENOUGH = 3  # learned messages, after which the sample is used only when one of its authors is named
_LEAVING = ("quit", "exit", "q")
_HELP = re.compile(r"\?|help(?: (\w+))?[?!.]?", re.IGNORECASE)
_SPEAKING = ("say", "haiku", "talk", "quiz", "letters", "next", "style", "game")


class Terminal(Context):
    """The context of `renga chat`."""

    commands: dict[str, Command]

    def __init__(
        self,
        engine: Engine,
        sample: Sample,
        guild: int,
        emit: Callable[..., None],
        show_progress: Callable[[], AbstractContextManager[object]] = nullcontext,
    ) -> None:
        """`emit` prints a result, given its text and, as keywords, its fields."""
        self._show_progress, self._progress = show_progress, ExitStack()
        self.engine = self._own = engine
        self.sample, self._guild, self._emit = sample, guild, emit
        self.commands = commands_in(modules_of("bot.commands"))
        self.guild, self.channel, self.asker, self.is_admin = guild, 0, LOCAL_MEMBER, True
        self.failed = self.is_over = False

    async def start(self) -> None:
        self._sample = await self.sample.engine()

    async def enter(self, line: str) -> None:
        """Answer a command, or learn any other line. `help` needs no prefix, and `quit` sets `is_over`."""
        self.engine, self.guild = self._own, self._guild
        self.prefix = (await self.engine.settings.of(self.guild)).get(PREFIX)
        if line.lower().removeprefix(self.prefix).lstrip("/:").rstrip(".!()") in _LEAVING:
            self.is_over = True
            return
        if (asked := _HELP.fullmatch(line)) and (asked[1] or "help").lower() in (*self.commands, *SETTINGS):
            line = f"/help {asked[1] or ''}"
        if not (called := find(self.commands, line, self.prefix) or find(self.commands, line, "/")):
            if line.startswith(self.prefix) or is_command(line):
                await self.refuse(f"I don't have that command here; `{self.prefix}help` lists them.")
            elif line:
                key = -1 - secrets.randbits(62)
                said = Message(id=key, text=line, author_id=self.asker, author="you", sent=int(time.time()))
                await self.engine.learner.learn(self.guild, [said])
            return
        command, rest = called
        with suppress(UserError):  # `run` parses the line again and shows the error
            if command.name in _SPEAKING and await self._is_for_sample(parse(command, rest)):
                self.engine, self.guild = self._sample, LOCAL_GUILD
        with self._progress:
            self._progress.enter_context(self._show_progress())
            await command.run(self, lambda: parse(command, rest))

    @contextmanager
    def _without_progress(self) -> Iterator[None]:
        """Clear the line of progress while a command prints or waits for an answer."""
        self._progress.close()
        yield
        self._progress.enter_context(self._show_progress())

    async def _is_for_sample(self, arguments: Arguments) -> bool:
        if who := arguments.get("who"):
            return not await _knows(self._own, self.guild, who) and await _knows(self._sample, LOCAL_GUILD, who)
        learned = sum(messages for messages, _ in (await by_channel(self._own, await self.scope())).values())
        seed = arguments.get("seed") or arguments.get("word") or arguments.get("start")
        return learned < _ENOUGH and not (learned and seed and await self._has_said(seed))

    async def _has_said(self, seed: str) -> bool:
        try:
            await self._own.speaker.say(await self.scope(), seed=seed, mode="plain", most=MOST_WORDS)
        except UserError:
            return False
        return True

    async def scope(self) -> ReplyScope:
        return ReplyScope(guild=self.guild, audience=None, asker=self.asker)

    async def next_step(self) -> str:
        return "Type a few lines, or run `renga import FILE`."

    async def gate(self) -> Gate:
        """The gate of the user's own database, which applies to the sample too."""
        return await load_gate(self._own.database, self._guild)

    async def send(self, reply: Reply) -> None:
        reply = await self.censor(reply)
        saved, sampled = [str(_save(file.name, file.data)) for file in reply.files], self.engine is self._sample
        notes = [reply.note, "from the made-up sample" * sampled, *(f"saved as {path}" for path in saved)]
        with self._without_progress():
            self._emit(reply.text, text=reply.text, note=reply.note, sample=sampled, files=saved)
            if note := joined_notes(*notes):
                click.secho(f"  ({note})", dim=True, err=True)

    async def refuse(self, reason: str) -> None:
        self.failed = True
        self._progress.close()
        click.echo((await self.censor(Reply(reason))).text, err=True)

    async def choose(self, question: str, *labels: str, private: bool = False) -> str | None:
        typed = await self._prompt(question, labels, "Type a number, or anything else to cancel")
        if typed in labels or (len(labels) == 1 and typed.lower() in ("y", "yes")):
            return typed if typed in labels else labels[0]
        click.echo("Cancelled.", err=True)
        return None

    async def ask(self, question: str, *labels: str) -> str | None:
        return await self._prompt(question, labels, "Type a number, a word of your own, or stop") or None

    async def _prompt(self, question: str, labels: tuple[str, ...], hint: str) -> str:
        """The label whose number or text is typed, or else the line as it was typed."""
        shown = await self.censor(Reply(question, buttons=labels))
        listed = "".join(f"\n  {number}. {label}" for number, label in enumerate(shown.buttons, 1))
        with self._without_progress():
            click.echo(f"{shown.text}{listed}\n{hint}: ", nl=False, err=True)
            typed = sys.stdin.readline().strip()
        named = {label.lower(): label for label in labels} | {str(at): label for at, label in enumerate(labels, 1)}
        return named.get(typed.lower(), typed)


async def _knows(engine: Engine, guild: int, who: str) -> bool:
    try:
        await engine.voices.resolve(ReplyScope(guild=guild, audience=None, asker=LOCAL_MEMBER), who)
    except UserError:
        return False
    return True


def _save(name: str, data: bytes) -> Path:
    """Save a file in a new folder, so that nothing is overwritten."""
    path = Path(tempfile.mkdtemp(prefix="renga-"), name)
    path.write_bytes(data)
    return path
