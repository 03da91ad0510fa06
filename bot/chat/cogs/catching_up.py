"""Noticing when messages may have been missed, and having them read."""

import asyncio
from collections import deque

import discord
from discord.ext import commands

from bot.chat.client import Renga
from bot.chat.failures import logged
from bot.chat.history.catch_up import catch_up
from bot.chat.history.pace import CATCH_UP_RATE, Pace, pace_of
from bot.chat.history.reader import now
from bot.chat.places import talking_channels
from bot.engine.bookmarks import Bookmarks
from bot.engine.learning import MOST_QUEUED

BEAT = 60.0  # seconds
LAG = 2
"""Beats. A dead connection goes unnoticed for a while, so a moment is vouched for only once this many have passed."""
SERVERS_AT_ONCE = 4
FIRST_PAUSE, LONGEST_PAUSE = 2.0, 600.0


class CatchingUp(commands.Cog):
    def __init__(self, client: Renga) -> None:
        self._client = client
        self._beats: dict[int, deque[int]] = {}
        """The latest moments of each shard's present connection."""
        self._behind: set[int] = set()
        self._slots = asyncio.Semaphore(SERVERS_AT_ONCE)
        self.tasks: dict[int, asyncio.Task[None]] = {}
        self.pace = Pace(CATCH_UP_RATE, within=pace_of(client))

    async def cog_load(self) -> None:
        self._beating = asyncio.create_task(self._keep_beating())

    async def cog_unload(self) -> None:
        tasks = [self._beating, *self.tasks.values()]
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)

    @commands.Cog.listener("on_shard_ready")
    @commands.Cog.listener("on_shard_resumed")
    async def connected(self, shard: int) -> None:
        self._beats[shard] = deque(maxlen=LAG + 1)

    @commands.Cog.listener("on_shard_connect")
    @commands.Cog.listener("on_shard_disconnect")
    async def interrupted(self, shard: int) -> None:
        self._beats.pop(shard, None)

    @commands.Cog.listener("on_guild_available")
    async def after_gap(self, guild: discord.Guild) -> None:
        self._fall_behind(guild.id)

    @commands.Cog.listener()
    async def on_missed(self, guild: int, source: int, ids: list[int]) -> None:
        self._fall_behind(guild)

    @commands.Cog.listener()
    async def on_listening(self, guild: discord.Guild, channels: list[int], on: bool) -> None:
        if on:
            await Bookmarks(self._client.engine, guild.id).note_listening(channels, now=now())
        await self._align(guild)

    async def beat(self) -> None:
        """Record how far each server has been heard, so that catching up needn't start any earlier."""
        for moments in self._beats.values():
            moments.append(now())
        await self._client.intake.caught_up()
        for guild in self._client.guilds:
            if not guild.unavailable:
                moments = self._beats.get(guild.shard_id, deque())
                await self._align(guild, heard=moments[0] if len(moments) > LAG and guild.id not in self.tasks else 0)

    async def _keep_beating(self) -> None:
        while True:
            await asyncio.sleep(BEAT)
            with logged("Recording what was heard"):
                await self.beat()

    async def _align(self, guild: discord.Guild, *, heard: int = 0) -> None:
        channels = [channel.id for channel in talking_channels(guild)]
        parents = {thread.id: thread.parent_id for thread in guild.threads if not thread.is_private()}
        await Bookmarks(self._client.engine, guild.id).align(channels, parents, now=now(), heard=heard)

    def _fall_behind(self, guild: int) -> None:
        self._behind.add(guild)
        if guild not in self.tasks:
            self.tasks[guild] = asyncio.create_task(self._catch_up(guild))

    async def _catch_up(self, guild: int) -> None:
        pause = FIRST_PAUSE
        try:
            while guild in self._behind and (server := self._client.get_guild(guild)):
                complete = False
                if self._client.engine.learner.queued < MOST_QUEUED // 2 and not server.unavailable:
                    async with self._slots:
                        self._behind.discard(guild)
                        with logged(f"Catching up on guild {guild}"):
                            await self._align(server)
                            complete = await catch_up(self._client, guild, self.pace)
                if not complete:
                    self._behind.add(guild)
                    await asyncio.sleep(pause)
                    pause = min(pause * 2, LONGEST_PAUSE)
        finally:
            del self.tasks[guild]
