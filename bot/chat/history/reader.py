"""Fetching a server's history from Discord, oldest first."""

import asyncio
from collections.abc import Callable, Collection

import aiohttp
import discord
from discord.abc import GuildChannel

from bot.chat.audience import CONNECT, HISTORY, NAMES, VIEW
from bot.chat.client import Renga
from bot.chat.history.pace import Pace
from bot.chat.messages import as_learned
from bot.engine.history import Errand, Page, Scribe, Withdrawn
from bot.engine.message import Message
from bot.engine.settings import PREFIX

Source = discord.TextChannel | discord.VoiceChannel | discord.StageChannel | discord.Thread

PAGE = 100
FAILURES = (discord.HTTPException, aiohttp.ClientError, OSError, TimeoutError)
_UNKNOWN_CHANNEL, _UNKNOWN_MESSAGE = 10003, 10008


def now() -> int:
    """The present, as a Discord ID."""
    return discord.utils.time_snowflake(discord.utils.utcnow())


def lacking(channel: GuildChannel) -> str | None:
    """The permission that the bot needs to read a channel's history, and lacks."""
    has = channel.permissions_for(channel.guild.me).value
    vocal = isinstance(channel, discord.VoiceChannel | discord.StageChannel)
    return next((NAMES[need] for need in (VIEW, HISTORY, *[CONNECT] * vocal) if not has & need), None)


class Unreadable(Exception):
    """The text names the missing permission."""


class Reader:
    def __init__(self, client: Renga, guild: int, pace: Pace) -> None:
        self._client, self._guild, self._pace = client, guild, pace
        self.scribe = Scribe(client.engine, guild)

    def channel(self, channel: int) -> GuildChannel:
        """The channel as it is now, if it may be read. Discord would answer a missing permission with an empty page."""
        guild = self._client.get_guild(self._guild)
        if guild and guild.unavailable:
            raise ConnectionError
        if not guild or not (found := guild.get_channel(channel)):
            raise Withdrawn
        if permission := lacking(found):
            raise Unreadable(permission)
        return found

    async def sources(
        self, channel: int, *, archived_since: int | None = 0, known: Collection[int] = ()
    ) -> list[Source]:
        """A channel and its public threads: the active ones, and unless None, those archived since some moment.

        Each of the `known` places that is in neither list is looked up.
        """
        home = self.channel(channel)
        threads = {one.id: one for one in getattr(home, "threads", ()) if not one.is_private()}
        if archived_since is not None and isinstance(home, discord.TextChannel | discord.ForumChannel):
            since, count = discord.utils.snowflake_time(archived_since), 0
            await self._pace.turn()
            async for thread in home.archived_threads(limit=None):
                if thread.archive_timestamp < since:
                    break
                threads[thread.id] = thread
                if not (count := (count + 1) % PAGE):
                    await self._pace.turn()
            # One may have been reopened while the list was being read.
            threads |= {one.id: one for one in home.threads if not one.is_private()}
        for missing in set(known) - {channel, *threads}:
            if found := await self.look_up(missing, channel=channel):
                threads[missing] = found
        return [*([home] if isinstance(home, Source) else []), *threads.values()]

    async def look_up(self, place: int, *, channel: int) -> discord.Thread | None:
        """Ask for a place that no list holds, and erase it if Discord says that it is gone. Returns a public thread."""
        await self._pace.turn()
        try:
            found = await self._client.fetch_channel(place)
        except discord.NotFound as error:
            if error.code == _UNKNOWN_CHANNEL:
                erased = await self._client.intake.place_deleted(self._guild, place=place, channel=channel)
                self.scribe.deleted += erased
        except discord.Forbidden:
            pass
        else:
            return found if isinstance(found, discord.Thread) and not found.is_private() else None
        return None

    async def read(
        self,
        source: Source,
        errand: Errand,
        *,
        after: int,
        until: int,
        learn_after: int = 0,
        reconcile: bool = False,
        on_page: Callable[[int, int], object] = lambda *_: None,
    ) -> None:
        """Read from `after` to the page that reaches `until`, fetching each page while the last is written.

        Messages up to `learn_after` are only brought up to date. To reconcile is to unlearn what Discord no longer
        has. `on_page` gets each page's first and last ID.
        """
        continues = (source.id, errand.moves[0]) in await self.scribe.positions(source.id)
        writing: asyncio.Task[None] | None = None
        try:
            while after < until:
                await self._pace.turn()
                self.channel(errand.channel)
                asked = now()
                found, talk = await self._fetch(source, after)
                at_end = len(found) < PAGE
                if writing:
                    await writing
                if not found:
                    self.channel(errand.channel)
                    break
                last = found[-1]
                if reconcile:
                    await self.scribe.keep_only(source.id, set(found), after=after, through=min(last, asked))
                await self.scribe.revise([one for one in talk if one.id <= learn_after])
                if last > learn_after:
                    page = Page(
                        errand=errand,
                        messages=[one for one in talk if one.id > learn_after],
                        after=max(after, learn_after),
                        last=last,
                        through=max(last, asked) if at_end else last,
                        continues=continues,
                    )
                    writing, continues = asyncio.create_task(self.scribe.write(page)), True
                on_page(found[0], last)
                after = last
                if at_end:
                    break
        except discord.NotFound as error:
            raise Withdrawn from error
        finally:
            if writing:
                await writing  # also after a failure: the page before it is whole
        if reconcile:
            await self._check_tail(source, after=after, through=until)

    async def _fetch(self, source: Source, after: int) -> tuple[list[int], list[Message]]:
        """One page: all its IDs, and what may be learned of it."""
        prefix = (await self._client.engine.settings.of(self._guild)).get(PREFIX)
        ids, talk = [], []
        async for message in source.history(limit=PAGE, after=discord.Object(after)):
            ids.append(message.id)
            if learned := as_learned(message, prefix=prefix, me=self._client.me):
                talk.append(learned)
            if len(ids) % 10 == 0:
                await asyncio.sleep(0)  # parsing takes a while, and many pages may arrive at once
        return ids, talk

    async def _check_tail(self, source: Source, *, after: int, through: int) -> None:
        """A page says nothing for sure about what lies past its last message, so each of those is asked for."""
        while stored := await self.scribe.stored(source.id, after=after, through=through):
            for after in stored:
                await self._pace.turn()
                try:
                    await source.fetch_message(after)
                except discord.NotFound as error:
                    if error.code != _UNKNOWN_MESSAGE:
                        raise Withdrawn from error
                    await self.scribe.delete([after])
