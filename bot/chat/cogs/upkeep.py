"""Following deleted channels and lost servers, and running housekeeping by the clock."""

import asyncio
import logging
from collections.abc import Awaitable
from contextlib import suppress

import discord
from discord.ext import commands

from bot.chat.client import Renga
from bot.chat.delivery import permissions_in
from bot.engine import housekeeping
from bot.engine.forgetting import read
from storage import forgetting
from storage.database import StorageError
from storage.forgetting import Erasure, Scope

log = logging.getLogger(__name__)

_UNKNOWN_CHANNEL = 10003
_ASK_EVERY = 0.2  # seconds between requests, which leaves nearly all of the rate limit to replies
_REPLY_PATIENCE = 2.0  # seconds that replies wait for a deleted thread's words to go


class Upkeep(commands.Cog):
    def __init__(self, client: Renga) -> None:
        self.client, self._engine = client, client.engine
        self._tasks: set[asyncio.Task[None]] = set()
        self._ready_shards: set[int] = set()
        self._unswept: set[int] = set()
        self._unforgotten: set[tuple[int, int]] = set()  # deleted places, until their erasure has succeeded
        # discord.py's cache keeps a server that was lost between two sessions, and a channel deleted in an outage.
        self._announced: set[int] = set()
        self._had_outage: set[int] = set()
        self._sweep_due, self._round_due = asyncio.Event(), asyncio.Event()

    async def cog_load(self) -> None:
        self._start(self._keep_house())
        self._start(self._keep_sweeping())

    async def cog_unload(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._deleted(channel.guild.id, channel.id)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self._deleted(event.guild_id, event.thread_id)

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.on_guild_available(guild)
        await housekeeping.note_presence(self._engine, guild.id, bot=self.client.me, present=True)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await housekeeping.note_presence(self._engine, guild.id, bot=self.client.me, present=False)

    @commands.Cog.listener()
    async def on_guild_available(self, guild: discord.Guild) -> None:
        self._announced.add(guild.id)
        self._unswept.add(guild.id)
        self._sweep_due.set()

    @commands.Cog.listener()
    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        self._had_outage.add(guild.id)

    @commands.Cog.listener()
    async def on_shard_connect(self, shard: int) -> None:
        self._ready_shards.discard(shard)
        self._announced = {guild for guild in self._announced if self._shard_of(guild) != shard}

    @commands.Cog.listener()
    async def on_shard_ready(self, shard: int) -> None:
        self._ready_shards.add(shard)
        self._round_due.set()

    async def make_round(self) -> None:
        for guild, place in list(self._unforgotten):
            await self._forget(guild, place)
        await housekeeping.roll_call(self._engine, bot=self.client.me, present=self._present, judges=self._judges)
        await housekeeping.tidy(self._engine)

    async def sweep(self, guild: discord.Guild) -> None:
        """Forget the channels and threads that were deleted unseen. Only Discord's word that one is unknown counts."""
        trusted = guild.id not in self._had_outage
        self._had_outage.discard(guild.id)
        places = await read(self._engine.database, forgetting.places, guild.id)
        for place in sorted(places, key=lambda place: (places[place] != place, -place)):
            parent = guild.get_channel(places[place])
            unseen = parent and not permissions_in(parent).view_channel
            if trusted and (guild.get_channel_or_thread(place) or unseen):
                continue
            try:
                await self.client.fetch_channel(place)
            except discord.HTTPException as error:
                if error.code == _UNKNOWN_CHANNEL:
                    await self._forget(guild.id, place)
            await asyncio.sleep(_ASK_EVERY)

    def _present(self) -> list[int]:
        return [guild.id for guild in self.client.guilds if guild.unavailable or guild.id in self._announced]

    def _shard_of(self, guild: int) -> int:
        return (guild >> 22) % (self.client.shard_count or 1)

    def _judges(self, guild: int) -> bool:
        number = self._shard_of(guild)
        shard = self.client.get_shard(number)
        return number in self._ready_shards and shard is not None and not shard.is_closed()

    async def _deleted(self, guild: int, place: int) -> None:
        with self.client.intake.before_replies(guild):
            await asyncio.wait([self._start(self._forget(guild, place))], timeout=_REPLY_PATIENCE)

    async def _forget(self, guild: int, place: int) -> None:
        self._unforgotten.add((guild, place))
        await self._engine.eraser.forget(Erasure(guild, Scope.PLACE, place), gone=True)
        self._unforgotten.discard((guild, place))

    async def _keep_house(self) -> None:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._round_due.wait(), housekeeping.INTERVAL)
            self._round_due.clear()
            await _logged(self.make_round())

    async def _keep_sweeping(self) -> None:
        while await self._sweep_due.wait():
            self._sweep_due.clear()
            while self._unswept:
                if (guild := self.client.get_guild(self._unswept.pop())) and not guild.unavailable:
                    await _logged(self.sweep(guild))

    def _start(self, work: Awaitable[None]) -> asyncio.Task[None]:
        task = asyncio.create_task(_logged(work))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task


async def _logged(work: Awaitable[None]) -> None:
    """What fails is met again by the next round, or by the sweep of the next session."""
    try:
        await work
    except StorageError as error:
        log.error("Housekeeping was put off: %s", error)
    except Exception:
        log.exception("Housekeeping failed.")
