"""Reading what a server posted, edited and deleted while the bot wasn't hearing it."""

import logging
from contextlib import suppress

import discord

from bot.chat.client import Renga
from bot.chat.history.pace import Pace
from bot.chat.history.reader import FAILURES, Reader, Source, Unreadable, now
from bot.engine.bookmarks import SECOND, Bookmarks, Gap
from bot.engine.history import Errand, Withdrawn
from storage.cursors import Cursor

log = logging.getLogger(__name__)

_HOUR = 3_600 * SECOND
_QUICKEST_ARCHIVING = _HOUR
_NEVER = 2**63 - 1


async def catch_up(client: Renga, guild: int, pace: Pace) -> bool:
    """False if Discord failed somewhere, so that it must be tried again."""
    if (gap := await Bookmarks(client.engine, guild).gap()) is None:
        return True
    reader, complete = Reader(client, guild, pace), True
    for channel in sorted({*gap.listened, *(recent.channel for recent in gap.recent.values())} - {0}):
        try:
            for source in await _sources(reader, gap, channel):
                with suppress(Withdrawn):
                    await _read(reader, gap, channel, source)
        except (Unreadable, Withdrawn, discord.Forbidden, discord.NotFound):
            continue
        except FAILURES as error:
            log.warning("Catching up on channel %d failed with %s.", channel, type(error).__name__)
            complete = False
    return complete


def _missed_after(gap: Gap, channel: int) -> int:
    return max(gap.heard, gap.listened.get(channel, _NEVER))


async def _sources(reader: Reader, gap: Gap, channel: int) -> list[Source]:
    home, since = reader.channel(channel), _missed_after(gap, channel)
    # Listing archived threads takes a request, which a quiet channel that never had any is spared after a short gap.
    worth_listing = since < _NEVER and (
        now() - since > _QUICKEST_ARCHIVING
        or channel in gap.threaded
        or isinstance(home, discord.ForumChannel)
        or (getattr(home, "last_message_id", 0) or 0) > since
    )
    recent = {source for source, stretch in gap.recent.items() if stretch.channel == channel}
    return await reader.sources(channel, archived_since=since if worth_listing else None, known=recent)


async def _read(reader: Reader, gap: Gap, channel: int, source: Source) -> None:
    positions = await reader.scribe.positions(source.id)
    read = (positions.get((source.id, name), 0) for name in (Cursor.CAUGHT_UP, Cursor.TRAINED))
    known, newest = max(_missed_after(gap, channel), *read), source.last_message_id or 0
    stretches = [(known, newest)] if newest > known else []
    if recent := gap.recent.get(source.id):
        # It is fetched apart from what was missed, unless they meet: between them may lie a long unlistened spell.
        if stretches and recent.last >= known - _HOUR:
            stretches = [(min(known, recent.first - 1), max(newest, recent.last))]
        else:
            stretches.append((recent.first - 1, recent.last))
    warrant = Cursor.LISTENED, gap.listened.get(channel, 0)
    errand = Errand(channel=channel, source=source.id, moves=(Cursor.CAUGHT_UP,), warrant=warrant)
    for after, until in stretches:
        await reader.read(source, errand, after=after, until=until, learn_after=known, reconcile=True)
