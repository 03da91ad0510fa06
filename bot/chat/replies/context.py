"""Running a command in Discord, whether it was typed, picked from the slash menu or repeated by a button."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import partial

import discord

from bot.chat.base_client import BaseClient
from bot.chat.places import home_id
from bot.chat.replies.buttons import Offer
from bot.chat.replies.checked_context import CheckedContext
from bot.chat.replies.delivery import ChannelSender, InteractionSender, Payload, can_post, payloads, permissions_in
from bot.chat.replies.freshness import checking
from bot.chat.replies.reply_buttons import buttons_for
from bot.commands.framework.command import DATABASE_AWAY, Arguments, Command
from bot.commands.framework.context import NO_GUILD, Outdated, Reply
from bot.engine.reply.gate import OwnWords
from bot.engine.settings import COMMANDS, LISTENING
from bot.errors import UserError
from storage.database import StorageError

log = logging.getLogger(__name__)

CHOOSE_WITHIN = 120.0  # seconds
_FILTERED = (200_000, 240_000)  # Discord's codes for AutoMod and for a harmful link
_MOST_ATTEMPTS = 4
TYPING_AFTER, _TYPING_LASTS = 1.5, 8.0  # seconds; Discord shows it for 10
_SLOW = 2.5  # seconds without an answer, after which the bot checks whether the database is locked
_CANCEL = OwnWords("Cancel")
_KEPT_CHANGING = OwnWords("Messages or permissions kept changing while I worked on that. Try again.")
_HELD_UP = OwnWords("My database is busy with other work. I'll answer here as soon as it is free.")
_WORKING = OwnWords("This takes a while. I'll answer below when it is done.")
_STOPPING = OwnWords("I'm shutting down, so I can't finish that. Try again when I'm back.")


class DiscordContext(CheckedContext):
    """Runs one command and sends its replies."""

    def __init__(
        self,
        client: BaseClient,
        command: Command,
        source: discord.Message | discord.Interaction | discord.abc.GuildChannel,
        *,
        prefix: str = "/",
    ) -> None:
        """The source is what asked for the reply. If nothing did, it is the channel to post in."""
        self.client, self.engine, self.commands = client, client.engine, client.catalogue
        self.command, self.source, self.prefix = command, source, prefix
        self.sample, self.arguments = client.sample, {}
        self._has_posted = False
        self._waiting_since: float | None = None
        """When the asker began to wait for an answer, if they are waiting."""
        self._watchers: list[asyncio.Task[None]] = []
        """They tell the asker of a delay, and are cancelled when the command ends."""
        self.place = source if isinstance(source, discord.abc.GuildChannel) else source.channel
        self.sender: ChannelSender
        if isinstance(source, discord.abc.GuildChannel):
            self.author, self.guild, self.is_admin = source.guild.me, source.guild.id, False
            self.sender = ChannelSender(self.place, self.author)
        elif isinstance(source, discord.Message):
            self.author, self.guild = source.author, source.guild.id if source.guild else NO_GUILD
            self.sender = ChannelSender(self.place, self.author, source)
            self.is_admin = isinstance(self.author, discord.Member) and self.author.guild_permissions.manage_guild
            self.is_moderator = permissions_in(self.place, self.author).manage_messages
        else:
            self.author, self.guild = source.user, source.guild_id or NO_GUILD
            self.sender = InteractionSender(source, private=command.private)
            self.is_admin, self.is_moderator = source.permissions.manage_guild, source.permissions.manage_messages
        self.channel, self.asker = home_id(self.place), self.author.id

    @property
    def asks_in_private(self) -> bool:
        return isinstance(self.sender, InteractionSender)

    async def run(self, arguments: Arguments | Callable[[], Arguments]) -> None:
        """Run the command, unless commands are off here or the asker is flooding."""
        if self.client.shutdown.is_over:
            return
        self.client.shutdown.wait_for_this_task()
        self._waiting_since = time.monotonic()
        self._watchers = [asyncio.create_task(watch()) for watch in (self._explain_delays, self._show_typing)]
        try:
            async with self.sender.in_time() if isinstance(self.sender, InteractionSender) else nullcontext():
                await self._run(arguments)
        except asyncio.CancelledError:
            if self.client.shutdown.has_begun:
                await self._notify(_STOPPING)
            raise
        finally:
            for watcher in self._watchers:
                watcher.cancel()

    async def _run(self, arguments: Arguments | Callable[[], Arguments]) -> None:
        typed = isinstance(self.source, discord.Message)
        if not await self.is_allowed():
            if not typed:
                await self.refuse("Commands are turned off in this channel. Try another.")
        elif excess := self.client.cooldown.excess(self.author.id):
            if excess == 1 or not typed:
                await self.refuse("That's too many commands at once. Try again in half a minute.")
        elif self.client.shutdown.has_begun:
            await self._notify(_STOPPING)
        else:
            await self.client.events.caught_up(self.guild)
            await self.until_current(partial(self.command.run, self, arguments))

    async def until_current(self, answer: Callable[[], Awaitable[None]]) -> None:
        """Make and post an answer, and start again if it is outdated by the time that it would go out."""
        self._has_posted = False
        for _ in range(_MOST_ATTEMPTS):
            self.rely_on_nothing()
            with suppress(Outdated):
                await answer()
                return
            if self._has_posted:
                break
        await self._notify(_KEPT_CHANGING)

    async def _explain_delays(self) -> None:
        """A command that writes may wait a minute for another process's lock, and the asker should know why."""
        while True:
            await asyncio.sleep(1)
            slow = self._waiting_since and time.monotonic() - self._waiting_since > _SLOW
            if slow and await self.engine.learner.is_held_up(self.guild) and self._waiting_since:
                self._waiting_since = None
                if isinstance(self.sender, InteractionSender) or await self.is_allowed():
                    await self._notify(_HELD_UP)

    async def _show_typing(self) -> None:
        """A slash command shows "thinking…" instead."""
        while isinstance(self.source, discord.Message):
            await asyncio.sleep(TYPING_AFTER / 4)
            slow = self._waiting_since and time.monotonic() - self._waiting_since > TYPING_AFTER
            if slow and can_post(self.place) and await self.is_allowed():
                with suppress(discord.HTTPException):  # the answer will meet the same failure, and log it
                    await self.source.channel.typing()
                await asyncio.sleep(_TYPING_LASTS)

    async def is_allowed(self) -> bool:
        if self.is_admin or self.command.always or not self.in_server or (self.command.moderator and self.is_moderator):
            return True
        return (await self.engine.settings.of(self.guild)).get(COMMANDS, self.channel)

    async def next_step(self) -> str:
        prefix, who = self.prefix, "You" if self.is_admin else "An admin"
        if (await self.engine.settings.of(self.guild)).get(LISTENING, self.channel):
            return f"I'm listening here, so say a few things first. {who} can add the history with `{prefix}train`."
        return (
            f"I'm not listening in this channel. {who} can start that with `{prefix}train`, "
            f"or with `{prefix}train all` for every channel."
        )

    async def post(self, reply: Reply, offer: Offer | None = None) -> discord.Message | None:
        """Send a reply and return its last message, or None without permission to post.

        Editing an answer to a slash command works for 15 minutes.
        """
        try:
            return await self._deliver(reply, offer, partial(self.sender.send, private=reply.private))
        except discord.HTTPException as error:
            if error.code not in _FILTERED:
                raise
            raise UserError("This server's message filter stopped my answer. Try again.") from None

    async def _deliver(
        self, reply: Reply, offer: Offer | None, send: Callable[[Payload], Awaitable[discord.Message | None]]
    ) -> discord.Message | None:
        """Send a reply. Every new message passes the gate here, and is sent only if its sources may still be used."""
        sent = None
        for payload in payloads(await self.censor(replace(reply, buttons=offer.labels if offer else ())), offer):
            async with checking(self.check_sources):
                self._waiting_since = None
                sent = await send(payload)
            self._has_posted = True
            if sent and not reply.private:
                self._record_sources(sent, reply)
        return sent

    def _record_sources(self, sent: discord.Message, reply: Reply) -> None:
        pressed = self.source.message if isinstance(self.source, discord.Interaction) else None
        if reply.sources or (pressed and pressed.id == sent.id):  # a redrawn reply loses its earlier sources
            self.engine.source_log.record(self.guild, sent.id, reply.sources)

    async def closing_edit(self, reply: Reply) -> Payload:
        """The edit that takes the buttons off a message and leaves this reply, or its last page, in its place."""
        return {"content": payloads(await self.censor(reply))[-1]["content"], "view": None}

    async def send(self, reply: Reply) -> None:
        await self.post(reply, await buttons_for(reply, self, partial(DiscordContext, self.client)))

    async def refuse(self, reason: str) -> None:
        try:
            with self._logging_refusals():
                await self._deliver(Reply(reason), None, self.sender.refuse)
        except StorageError:
            await self._notify(DATABASE_AWAY)

    async def _notify(self, notice: OwnWords) -> None:
        """Send fixed wording, which needs no database."""
        with self._logging_refusals():
            await self.sender.refuse(payloads(Reply(notice))[0])

    @contextmanager
    def _logging_refusals(self) -> Iterator[None]:
        try:
            yield
        except discord.HTTPException as error:
            log.warning("Discord refused an answer in channel %d with code %d.", self.place.id, error.code)

    async def choose(self, question: str, *labels: str, private: bool = False) -> str | None:
        choice: asyncio.Future[str | None] = asyncio.get_running_loop().create_future()

        async def pressed(interaction: discord.Interaction, index: int) -> None:
            if interaction.user.id != self.author.id:
                await interaction.response.send_message("Only the person who asked can choose.", ephemeral=True)
                return
            if self.command.admin:
                await self.refresh_asker(interaction.user)
            if self.command.admin and not self.is_admin:
                await interaction.response.send_message("That needs the Manage Server permission.", ephemeral=True)
            else:
                self.client.buttons.withdraw(offer)
                label = [*labels, None][index]
                try:
                    await interaction.response.edit_message(**await closed(label or OwnWords("Cancelled.")))
                finally:
                    self._waiting_since = time.monotonic()
                    if not choice.done():
                        choice.set_result(label)
                        if label and self.asks_in_private:
                            self._watchers.append(asyncio.create_task(show_work(interaction)))

        async def show_work(interaction: discord.Interaction) -> None:
            """A slash command's "thinking…" ended with the question, and typing would show to the whole channel."""
            await asyncio.sleep(TYPING_AFTER)
            if self._waiting_since:
                with suppress(discord.HTTPException, StorageError):
                    await interaction.edit_original_response(**await closed(_WORKING))

        async def closed(outcome: str) -> Payload:
            return await self.closing_edit(Reply(question, note=outcome))

        offer = self.client.buttons.offer([*labels, _CANCEL], pressed)
        private = private or self.asks_in_private
        try:
            asked = await self.post(Reply(question, private=private), offer)
            if asked is None:
                return None
            if await self.client.shutdown.comes_in_time(choice, CHOOSE_WITHIN):
                return choice.result()
            self.client.buttons.withdraw(offer)
            why = "I had to shut down" if self.client.shutdown.has_begun else "No answer came"
            with suppress(discord.HTTPException):
                await asked.edit(**await closed(OwnWords(f"{why}, so nothing was changed.")))
            return None
        finally:
            self.client.buttons.withdraw(offer)
