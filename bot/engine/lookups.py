"""Small questions about what is stored, for the front ends, which don't query storage themselves."""

from collections import Counter
from collections.abc import Collection, Sequence

from bot.engine.engine import Engine
from bot.engine.learn.eraser import read
from bot.engine.learn.ignored_authors import IgnoredAuthors
from bot.engine.message import Message
from bot.engine.scope import Style
from storage import migrate
from storage.model import messages
from storage.privacy import erasure_jobs, erasures, threads
from storage.privacy.erasure_jobs import Erasure, ErasureScope
from storage.privacy.erasures import Choice
from storage.servers import cursors
from storage.servers.cursors import Cursor

__all__ = ["Choice", "Cursor", "Erasure", "ErasureScope"]  # storage's types that the engine's own functions take


async def ping(engine: Engine) -> None:
    """Raise `StorageError` if the database doesn't answer."""
    await migrate.version(engine.database.reader)


async def message_count(engine: Engine) -> int:
    """The number of messages in all servers together."""
    return await messages.count_all(engine.database.reader)


async def texts(engine: Engine, guild: int, ids: Sequence[int]) -> list[str]:
    """The cleaned text of those messages that are still stored, in the order given."""
    found = await messages.find(engine.database.reader, guild, [*ids])
    return [found[key].text for key in ids if key in found]


async def channels_and_texts(engine: Engine, guild: int, ids: Collection[int]) -> dict[int, tuple[int, str]]:
    """The channel and the cleaned text of those messages that are stored."""
    return await messages.channels_and_texts(engine.database.reader, guild, [*ids])


async def places(engine: Engine, guild: int) -> dict[int, int]:
    """Each channel and thread that text is stored from, with the channel that it is counted under."""
    return await read(engine.database, erasure_jobs.places, guild)


async def authors(engine: Engine, erasure: Erasure, channels: Sequence[int] | None) -> Counter[Style]:
    """Who wrote the most of the messages that an erasure covers, in these channels or with None in all."""
    found = await read(engine.database, erasure_jobs.authors, erasure, channels)
    return Counter(
        {Style(id=0, name=name or handle, member=member, handle=handle): count for member, name, handle, count in found}
    )


async def latest_imports(engine: Engine, guilds: Collection[int] | None = None) -> dict[int, int]:
    """The number of the last import in each of these servers, or in all."""
    return await cursors.latest_imports(engine.database.reader, guilds)


async def is_excluded(engine: Engine, guild: int, message: Message) -> bool:
    """Whether a message has been erased, or its author has opted out or is ignored."""
    found = await erasures.exclusions(
        engine.database.reader, guild, keys=[message.id], sources=[], members=[message.author_id]
    )
    ignored = await IgnoredAuthors.load(engine.database.reader, guild, [message.author_id])
    return bool(found.opted_out or found.messages) or ignored.since(message.author_id, message.roles) is not None


async def excluded_threads(engine: Engine, guild: int, ids: Collection[int]) -> set[int]:
    """Those of these threads that have been erased and may not be learned again."""
    if not ids:
        return set()
    return (await erasures.exclusions(engine.database.reader, guild, keys=[], sources=[*ids], members=[])).sources


async def allow_thread(engine: Engine, guild: int, thread: int) -> None:
    """Let an excluded thread be learned again."""
    async with engine.database.transaction() as transaction:
        await threads.allow_learning(transaction, guild, thread)
