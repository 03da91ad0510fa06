"""`import`, with a file attached."""

import asyncio
import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import aiohttp
import discord

from bot.chat.history.rate_limiter import shared_limiter
from bot.chat.history.reader import FAILURES
from bot.chat.history.roles import RoleLookup
from bot.chat.places import talking_channels
from bot.chat.replies.context import DiscordContext
from bot.commands.framework.command import Option, command
from bot.commands.framework.parser import is_all
from bot.engine.history.progress import HistoryProgress
from bot.engine.message import EVERYWHERE
from bot.errors import UserError
from bot.importers.destination import Destination
from bot.importers.examples import example_lines
from bot.importers.exports.chat_choice import ALL, ChoiceNeeded
from bot.importers.importer import import_paths
from bot.importers.limits import MAX_ATTACHMENT_BYTES, MB

_SLOW_BYTES = 2 * MB
_LONGEST_NAME = 100
_CHATS_LISTED = 13  # With the buttons for all and Cancel, that makes three rows.
_TIMEOUT = aiohttp.ClientTimeout(sock_connect=30, sock_read=60)


@command(
    "import",
    Option("file", "A chat export, a book, or a zip of them", file=True, required=True),
    Option("as", "For a book: the name of its style, which the whole server can use"),
    Option("channel", "For chat that doesn't say where it is from: the #channel to treat it as coming from, or all"),
    Option("chat", "For an export of several chats: their names or numbers, with commas between them"),
    admin=True,
)
async def import_(
    context: DiscordContext, file: discord.Attachment, who: str = "", channel: str = "", chat: str = ""
) -> str | None:
    """Learn from an attached chat export, or from a book as a named style."""
    files = context.source.attachments if isinstance(context.source, discord.Message) else [file]
    if (size := sum(one.size for one in files)) > MAX_ATTACHMENT_BYTES:
        raise UserError(f"I take up to {MAX_ATTACHMENT_BYTES // MB} MB at a time; zip it, or send it in parts.")
    if re.search(r"<[@#]", who) or not (await context.gate()).allows(who):
        raise UserError("`as:` takes a plain name that I may say here, such as `as:wilde`.")
    roles = RoleLookup(context.client, context.guild, shared_limiter(context.client))
    destination = Destination(
        guild=context.guild,
        channel=_channel(context, channel),
        author=" ".join(who.split()),
        chats=[chat] if chat.strip() else [],
        locate=(await _channels_by_place(context)).get,
        me=context.client.me,
        roles_of=partial(_roles_of, roles, asyncio.get_running_loop()),
        how_to_place="add channel:#name for that channel's readers, or channel:all for the whole server",
        how_to_name="as:name",
        how_to_choose="chat:",
    )
    if size > _SLOW_BYTES or await roles.is_needed():
        await context.reply("Importing. I'll say here when it's done.")
    with TemporaryDirectory(prefix="renga-") as folder:
        paths = [await _download(one, Path(folder, str(number))) for number, one in enumerate(files)]
        learn = partial(import_paths, context.engine, paths, within_bot=True)
        try:
            summary = await learn(destination)
        except ChoiceNeeded as choice:
            if (answer := await _ask_which(context, choice)) is None:
                return None
            summary = await learn(replace(destination, chats=[answer]))
    audience = (await context.scope()).channels
    lines = summary.lines(example_lines(summary.examples, await context.gate(), audience))
    for path in paths:
        lines = [line.replace(str(path), path.name) for line in lines]
    return "\n".join(map(context.escape, lines))


async def _ask_which(context: DiscordContext, choice: ChoiceNeeded) -> str | None:
    """The number of the chat that the admin picks, or ALL, or None if they don't pick."""
    listed = choice.lines[:_CHATS_LISTED]
    answers = {str(number): str(number) for number in range(1, len(listed) + 1)}
    if choice.all_label:
        answers[choice.all_label.capitalize()] = ALL
    more = [f"And {len(choice.lines) - len(listed):,} more."] if len(choice.lines) > len(listed) else []
    question = 'Which should I learn? To pick several, or by name, import again with `chat:1,2` or `chat:"a name"`.'
    label = await context.choose("\n".join([choice.heading, *map(context.escape, listed), *more, question]), *answers)
    return None if label is None else answers[label]


def _channel(context: DiscordContext, text: str) -> int | None:
    if not text.strip():
        return None
    if is_all(text):
        return EVERYWHERE
    if len(found := context.channels(text)) != 1:
        raise UserError("`channel:` takes one #channel, or all.")
    return found[0]


def _roles_of(roles: RoleLookup, loop: asyncio.AbstractEventLoop, member: int) -> tuple[int, ...] | None:
    """It runs on the thread that reads the files."""
    try:
        return asyncio.run_coroutine_threadsafe(roles.of(member), loop).result()
    except FAILURES:
        raise UserError("I couldn't check an author's roles, so I stopped. Import the file again.") from None


async def _channels_by_place(context: DiscordContext) -> dict[int, int]:
    """The server's channels, and its public threads that are active or have been read, each with its channel."""
    server = context.server
    homes = await HistoryProgress(context.engine, server.id).parents()
    homes |= {thread.id: thread.parent_id for thread in server.threads if not thread.is_private()}
    homes |= {channel.id: channel.id for channel in talking_channels(server)}
    return {source: home for source, home in homes.items() if server.get_channel(home)}


async def _download(file: discord.Attachment, folder: Path) -> Path:
    """Save an attachment under its own name, which errors mention, with unsafe characters replaced."""
    folder.mkdir()  # noqa: ASYNC240 (one local call)
    path = folder / (re.sub(r"[^\w.-]", "_", file.filename)[-_LONGEST_NAME:].strip(".") or "file")
    try:
        # `Attachment.save` would hold the whole file in memory.
        async with aiohttp.ClientSession(raise_for_status=True, timeout=_TIMEOUT) as web, web.get(file.url) as answer:
            with path.open("wb") as target:
                async for chunk in answer.content.iter_chunked(MB):
                    await asyncio.to_thread(target.write, chunk)
    except FAILURES:
        raise UserError("I couldn't download and save that file. Attach it again.") from None
    return path
