"""What outlives a restart: which training was asked for, and since when a server's messages may have been missed.

Moments are written as Discord IDs, which sort by time.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from bot.engine.engine import Engine
from bot.engine.settings import LISTENING, GuildSettings
from storage import counts, cursors, periods, settings
from storage.cursors import Cursor

SECOND = 1000 << 22
"""As a difference between IDs."""
RECENT_DAYS = 2
RECENT_MESSAGES = 90
"""Of each channel or thread, checked for edits and deletes after downtime. With a few new ones, they fit a page."""


class Request(IntEnum):
    TRAIN = 1
    RECONCILE = 2


class Recent(NamedTuple):
    """The last stretch that was learned from a source."""

    channel: int
    first: int
    last: int


@dataclass(frozen=True)
class Gap:
    """What a server may have missed."""

    heard: int
    listened: Mapping[int, int]
    """Since when, by channel."""
    threaded: Collection[int]
    """The channels that are known to have had threads."""
    recent: Mapping[int, Recent]
    """By source."""


class Bookmarks:
    def __init__(self, engine: Engine, guild: int) -> None:
        self._engine, self._database, self._guild = engine, engine.database, guild

    async def request(self, channels: Collection[int], kind: Request) -> None:
        """Ask for listened channels to be read. Reconciling starts from the top, and covers plain training."""
        async with self._database.transaction() as transaction:
            if kind is Request.RECONCILE:
                threads = await cursors.threads(transaction, self._guild, channels)
                await cursors.clear(transaction, self._guild, [*channels, *threads], Cursor.RECONCILED)
            await cursors.advance(transaction, self._guild, {(c, Cursor.REQUESTED): int(kind) for c in channels})

    async def requests(self) -> dict[int, Request]:
        """By channel."""
        found = await cursors.load(self._database.reader, self._guild, Cursor.REQUESTED)
        return {channel: Request(kind) for (channel, _), kind in found.items()}

    async def withdraw(self) -> None:
        """End all training. What has been read stays read."""
        names = Cursor.REQUESTED, Cursor.RECONCILED, Cursor.REPORT_CHANNEL, Cursor.REPORT_MESSAGE
        async with self._database.transaction() as transaction:
            found = await cursors.load(transaction, self._guild, *names)
            await cursors.clear(transaction, self._guild, {source for source, _ in found}, *names)

    async def keep_report(self, *, channel: int, message: int) -> None:
        async with self._database.transaction() as transaction:
            place = {(0, Cursor.REPORT_CHANNEL): channel, (0, Cursor.REPORT_MESSAGE): message}
            await cursors.save(transaction, self._guild, place)

    async def report(self) -> tuple[int, int]:
        """The channel and ID of the progress message, or zeros."""
        found = await cursors.of(self._database.reader, self._guild, [0])
        return found.get((0, Cursor.REPORT_CHANNEL), 0), found.get((0, Cursor.REPORT_MESSAGE), 0)

    async def threads(self, channel: int) -> list[int]:
        return await cursors.threads(self._database.reader, self._guild, [channel])

    async def parents(self) -> dict[int, int]:
        """The channel of each public thread that has been seen."""
        found = await cursors.load(self._database.reader, self._guild, Cursor.PARENT)
        return {thread: parent for (thread, _), parent in found.items()}

    async def held(self, channels: Collection[int]) -> int:
        """How many messages are stored from these channels and their threads."""
        tallies = await counts.tallies_by_channel(self._database.reader, self._guild)
        return sum(tallies[channel][0] for channel in channels if channel in tallies)

    async def note_listening(self, channels: Collection[int], *, now: int) -> None:
        """A spell of listening begins, however lately the last one ended."""
        async with self._database.transaction() as transaction:
            await cursors.save(transaction, self._guild, {(channel, Cursor.LISTENED): now for channel in channels})

    async def align(self, channels: Collection[int], parents: Mapping[int, int], *, now: int, heard: int = 0) -> None:
        """Bring the cursors in line with `listen` and `unlisten`, given the server's channels and active threads.

        Listening that has no cursor begins now, so old history is never read unasked. Pass `heard` to vouch that the
        learner was handed every message posted before it.
        """
        guild = self._guild
        if not any(name == LISTENING.name for name, _ in (await self._engine.settings.of(guild)).values):
            return
        await self._engine.learner.flush(guild)
        async with self._database.transaction() as transaction:
            chosen = GuildSettings(await settings.load(transaction, guild))  # the cached ones may be behind
            known = await cursors.load(transaction, guild, Cursor.LISTENED, Cursor.HEARD, Cursor.REQUESTED)
            deaf = {source for source, _ in known if not chosen.get(LISTENING, source)}
            await cursors.clear(transaction, guild, deaf, Cursor.LISTENED, Cursor.REQUESTED)

            began = min([now, *(at for (_, name), at in known.items() if name is Cursor.LISTENED)])
            before = known.get((0, Cursor.HEARD), began)
            # Where the whole server is listened to, a new channel has been listened to all its life.
            new_after = max(before, known.get((0, Cursor.LISTENED), now))
            listened = {channel for channel in (0, *channels) if chosen.get(LISTENING, channel)}
            positions = {
                (channel, Cursor.LISTENED): min(channel, now) if channel > new_after else now
                for channel in listened
                if (channel, Cursor.LISTENED) not in known
            }
            positions |= {(thread, Cursor.PARENT): parent for thread, parent in parents.items() if parent in listened}
            await cursors.advance(transaction, guild, positions | {(0, Cursor.HEARD): max(before, heard)})

    async def gap(self) -> Gap | None:
        """None if the server has never listened."""
        reader, guild = self._database.reader, self._guild
        known = await cursors.load(reader, guild, Cursor.HEARD, Cursor.LISTENED, Cursor.PARENT)
        if (heard := known.get((0, Cursor.HEARD))) is None:
            return None
        latest = await periods.latest(reader, guild, after=heard - RECENT_DAYS * 86_400 * SECOND, each=RECENT_MESSAGES)
        return Gap(
            heard=heard,
            listened={source: at for (source, name), at in known.items() if name is Cursor.LISTENED},
            threaded={parent for (_, name), parent in known.items() if name is Cursor.PARENT},
            recent={source: Recent(*rest) for source, *rest in latest},
        )
