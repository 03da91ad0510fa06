"""Following deleted channels and lost servers, and running housekeeping by the clock."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable
from contextlib import suppress

import discord
from discord.ext import commands

from bot.chat.client import Renga
from bot.chat.delivery import permissions_in
from bot.chat.failures import logged
from bot.chat.history.pace import Pace, pace_of
from bot.chat.history.reader import Reader, Unreadable
from bot.engine import housekeeping
from bot.engine.forgetting import read
from bot.engine.history import Withdrawn
from storage import forgetting

SWEEP_RATE = 5  # requests a second
REPLY_PATIENCE = 2.0  # seconds that replies wait for a deleted thread's words to go, before doing without its channel
_RETRY_EVERY = 30.0  # seconds, for an erasure that failed


class Upkeep(commands.Cog):
    def __init__(self, client: Renga) -> None:
        self.client, self._engine = client, client.engine
        self._tasks: set[asyncio.Task[None]] = set()
        self._ready_shards: set[int] = set()
        self._unswept: set[int] = set()
        self._announced: set[int] = set()  # discord.py's cache keeps a server that was lost between two sessions
        self._pace = Pace(SWEEP_RATE, within=pace_of(client))
        self._sweep_due, self._round_due = asyncio.Event(), asyncio.Event()

    async def cog_load(self) -> None:
        self._start(self._keep_house())
        self._start(self._keep_sweeping())
        self._start(self._keep_retrying())

    async def cog_unload(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._deleted(channel.guild.id, place=channel.id, channel=channel.id)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self._deleted(event.guild_id, place=event.thread_id, channel=event.parent_id)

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
    async def on_shard_connect(self, shard: int) -> None:
        self._ready_shards.discard(shard)
        self._announced = {guild for guild in self._announced if self._shard_of(guild) != shard}

    @commands.Cog.listener()
    async def on_shard_ready(self, shard: int) -> None:
        self._ready_shards.add(shard)
        self._round_due.set()

    async def make_round(self) -> None:
        await housekeeping.roll_call(self._engine, bot=self.client.me, present=self._present, judges=self._judges)
        await housekeeping.tidy(self._engine)

    async def sweep(self, guild: discord.Guild) -> None:
        """Forget the channels and threads that were deleted unseen. Only Discord's word that one is unknown counts."""
        reader, unlisted = Reader(self.client, guild.id, self._pace), defaultdict(list)
        for place, channel in (await read(self._engine.database, forgetting.places, guild.id)).items():
            if not guild.get_channel_or_thread(place):
                unlisted[channel].append(place)
        for channel, places in unlisted.items():
            with suppress(Withdrawn, discord.HTTPException):
                if not (home := guild.get_channel(channel)):
                    await reader.look_up(channel, channel=channel)
                elif permissions_in(home).view_channel:
                    try:
                        await reader.sources(channel, archived_since=min(places), known=places)
                    except Unreadable:  # listing threads takes Read Message History
                        for place in places:
                            await reader.look_up(place, channel=channel)

    def _present(self) -> list[int]:
        return [guild.id for guild in self.client.guilds if guild.unavailable or guild.id in self._announced]

    def _shard_of(self, guild: int) -> int:
        return (guild >> 22) % (self.client.shard_count or 1)

    def _judges(self, guild: int) -> bool:
        number = self._shard_of(guild)
        shard = self.client.get_shard(number)
        return number in self._ready_shards and shard is not None and not shard.is_closed()

    async def _deleted(self, guild: int, *, place: int, channel: int) -> None:
        intake = self.client.intake
        with intake.before_replies(guild):
            erasing = self._start(intake.place_deleted(guild, place=place, channel=channel))
            await asyncio.wait([erasing], timeout=REPLY_PATIENCE)

    async def _keep_retrying(self) -> None:
        while True:
            await asyncio.sleep(_RETRY_EVERY)
            await _logged(self.client.intake.retry_erasures())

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

    def _start(self, work: Awaitable[object]) -> asyncio.Task[None]:
        task = asyncio.create_task(_logged(work))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task


async def _logged(work: Awaitable[object]) -> None:
    """What fails is met again by the next round, or by the sweep of the next session."""
    with logged("Housekeeping"):
        await work
