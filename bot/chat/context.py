"""A command's dealings with Discord, whether it was typed, picked from the slash menu or repeated by a button."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import discord

from bot.chat.delivery import InteractionOutlet, Outlet, payloads
from bot.chat.places import channels_named, home_id, scene_of
from bot.commands.command import Arguments, Command
from bot.commands.context import NO_GUILD, Context, Reply
from bot.engine.scene import Scene
from bot.engine.settings import COMMANDS
from bot.errors import UserError
from bot.language.rendering import escape

if TYPE_CHECKING:
    from bot.chat.client import Renga

log = logging.getLogger(__name__)

CHOOSE_WITHIN = 120.0  # seconds
_FILTERED = (200_000, 240_000)  # Discord's codes for AutoMod and for a harmful link


class DiscordContext(Context):
    def __init__(
        self, client: "Renga", command: Command, source: discord.Message | discord.Interaction, *, prefix: str = "/"
    ) -> None:
        self.client, self.engine, self.commands = client, client.engine, client.catalogue
        self.command, self.source, self.prefix = command, source, prefix
        self.arguments = {}
        place: Any = source.channel
        self.place = place
        """The channel, thread or DM."""
        self.outlet: Outlet
        if isinstance(source, discord.Message):
            self.author, self.guild = source.author, source.guild.id if source.guild else NO_GUILD
            self.outlet = Outlet(self.place, self.author, source)
            self.is_admin = isinstance(self.author, discord.Member) and self.author.guild_permissions.manage_guild
        else:
            self.author, self.guild = source.user, source.guild_id or NO_GUILD
            self.outlet = InteractionOutlet(source, private=command.private)
            self.is_admin = source.permissions.manage_guild
        self.channel, self.asker = home_id(self.place), self.author.id
        self.how_to_teach = (
            f"An admin can start me off with `{prefix}train` or `{prefix}listen`. "
            f"Until then, try `{prefix}say as:lecture`."
        )

    @property
    def server(self) -> discord.Guild:
        if guild := self.client.get_guild(self.guild):
            return guild
        raise UserError("That works only in a server that I have joined.")

    @property
    def member(self) -> discord.Member:
        """The asker, in a server."""
        if isinstance(self.author, discord.Member):
            return self.author
        raise UserError("That works only in a server that I have joined.")

    async def run(self, arguments: Arguments | Callable[[], Arguments]) -> None:
        """Run the command, unless commands are off here or the asker is flooding."""
        if isinstance(self.outlet, InteractionOutlet):
            async with self.outlet.in_time():
                await self._run(arguments)
        else:
            await self._run(arguments)

    async def _run(self, arguments: Arguments | Callable[[], Arguments]) -> None:
        typed = isinstance(self.source, discord.Message)
        if not await self.is_allowed():
            if not typed:
                await self.refuse("Commands are turned off in this channel. Try another.")
        elif excess := self.client.cooldown.excess(self.author.id):
            if excess == 1 or not typed:
                await self.refuse("That's a lot at once. Give me half a minute.")
        else:
            await self.client.intake.caught_up(self.guild)
            await self.command.run(self, arguments)

    async def is_allowed(self) -> bool:
        if self.is_admin or self.command.always or not self.in_server:
            return True
        return (await self.engine.settings.of(self.guild)).get(COMMANDS, self.channel)

    async def scene(self) -> Scene:
        await self.client.intake.caught_up(self.guild)
        settings = await self.engine.settings.of(self.guild)
        scene = scene_of(self.server, self.place, settings, asker=self.asker)
        return replace(scene, audience=frozenset(scene.audience or ()) - self.client.intake.unfit_channels)

    def escape(self, text: str) -> str:
        return escape(text)

    def mention(self, channel: int) -> str:
        return f"<#{channel}>"

    def channels(self, where: str, *, readable: bool = False) -> list[int]:
        named = self.channels_named(where)
        allowed = [one.permissions_for(self.member) for one in named]
        if readable and not all(may.view_channel and may.read_message_history for may in allowed):
            raise UserError("Only an admin who can read that channel can decide that.")
        return [one.id for one in named]

    def channels_named(self, where: str) -> list[discord.abc.GuildChannel]:
        """The channels that some text names, or this one for none."""
        here = where.strip().lower() in ("", "here")
        if found := channels_named(self.server, self.mention(self.channel) if here else where.strip(), self.member):
            return found
        raise UserError("That holds no channels. Type # and pick one from the list.")

    def place_named(self, text: str) -> int | None:
        if text.isdecimal() and len(text) < 20 and self.server.get_channel_or_thread(int(text)):
            return int(text)
        if not text.startswith("#"):
            return None
        if len(named := self.channels(text)) != 1:
            raise UserError("Name one channel at a time.")
        return named[0]

    def server_name(self, guild: int) -> str:
        return getattr(self.client.get_guild(guild), "name", "")

    async def is_present(self, member: int) -> bool:
        if member != self.author.id:
            try:
                await self.server.fetch_member(member)  # without the members intent, no event tells who leaves
            except discord.NotFound:
                return False
        return True

    async def post(self, reply: Reply, view: discord.ui.View | None = None) -> discord.Message | None:
        """Send a reply and return its last message, or None without permission to post.

        Editing an answer to a slash command works for 15 minutes.
        """
        sent = None
        for payload in payloads(reply, view):
            try:
                sent = await self.outlet.send(payload, private=reply.private)
            except discord.HTTPException as error:
                if error.code not in _FILTERED:
                    raise
                raise UserError("This server's message filter stopped my answer. Try again.") from None
        return sent

    async def send(self, reply: Reply) -> None:
        again = partial(_again, self.client, self.command, self.arguments, self.asker, self.prefix)
        await self.post(reply, self.client.buttons.offer(["Again"], again) if reply.again else None)

    async def refuse(self, reason: str) -> None:
        try:
            for payload in payloads(Reply(reason)):
                await self.outlet.refuse(payload)
        except discord.HTTPException as error:
            log.warning("Discord refused an answer in channel %d with code %d.", self.place.id, error.code)

    async def choose(self, question: str, *labels: str) -> str | None:
        choice: asyncio.Future[str | None] = asyncio.get_running_loop().create_future()

        async def pressed(interaction: discord.Interaction, index: int) -> None:
            if interaction.user.id != self.author.id:
                await interaction.response.send_message("Only the person who asked can choose.", ephemeral=True)
            elif self.command.admin and not interaction.permissions.manage_guild:
                await interaction.response.send_message("That needs the Manage Server permission.", ephemeral=True)
            else:
                self.client.buttons.withdraw(view)
                label = [*labels, None][index]
                try:
                    await interaction.response.edit_message(content=closed(label or "Cancelled."), view=None)
                finally:
                    if not choice.done():
                        choice.set_result(label)

        def closed(outcome: str) -> str:
            return str(payloads(Reply(question, note=outcome))[-1]["content"])

        view = self.client.buttons.offer([*labels, "Cancel"], pressed)
        try:
            asked = await self.post(Reply(question, private=isinstance(self.outlet, InteractionOutlet)), view)
            if asked is None:
                return None
            try:
                return await asyncio.wait_for(choice, CHOOSE_WITHIN)
            except TimeoutError:
                with suppress(discord.HTTPException):
                    await asked.edit(content=closed("No answer came, so nothing was changed."), view=None)
                return None
        finally:
            self.client.buttons.withdraw(view)


async def _again(
    client: "Renga",
    command: Command,
    arguments: Arguments,
    asker: int,
    prefix: str,
    interaction: discord.Interaction,
    _index: int,
) -> None:
    """The asker's press redraws the reply. Anyone else gets a new one, so that nobody's favourite is wiped."""
    context = DiscordContext(client, command, interaction, prefix=prefix)
    context.outlet = InteractionOutlet(interaction, redraw=interaction.user.id == asker)
    context.asker = asker  # `me` stays who it was
    await context.run(arguments)
