"""The engine's parts, wired together."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext, suppress
from random import Random

from bot.engine.learn.eraser import Eraser
from bot.engine.learn.learner import Learner
from bot.engine.learn.upgrade import OnProgress, finish_upgrade
from bot.engine.reply.analyzer import Analyzer
from bot.engine.reply.cache import Cache
from bot.engine.reply.source_log import SourceLog
from bot.engine.reply.speaker import Speaker
from bot.engine.settings import Settings
from bot.engine.styles import Voices
from storage.connect import connect
from storage.database import Database, StorageError

_RESUMING = 10.0  # seconds at start-up for interrupted erasures; `retention.tidy` finishes the rest


class Engine:
    def __init__(self, database: Database, random: Random) -> None:
        self.database = database
        self.cache = Cache()
        self.settings = Settings(database)
        self.learner = Learner(database, self.settings)
        self.analyzer = Analyzer(database, self.learner, random)
        self.eraser = Eraser(database, self.learner, self.settings, self._drop_caches)
        self.voices = Voices(database, self.learner, self.settings)
        self.speaker = Speaker(database, self.cache, self.learner, self.analyzer, random)
        self.source_log = SourceLog(database)

    def _drop_caches(self, guild: int) -> None:
        self.cache.drop(guild)
        self.analyzer.clear()


@asynccontextmanager
async def open_engine(
    address: str,
    *,
    random_seed: int | None = None,
    create: bool = True,
    on_upgrade: OnProgress = lambda *_: None,
    show_erasing: Callable[[], AbstractContextManager[object]] = nullcontext,
) -> AsyncIterator[Engine]:
    """Open the database and finish any upgrade. On exit, all queued messages are committed."""
    database = await connect(address, create=create)
    engine = Engine(database, Random(random_seed))
    try:
        await finish_upgrade(database, on_upgrade)
        with show_erasing(), suppress(TimeoutError, StorageError):  # a full disk must not keep a backup from being made
            await asyncio.wait_for(engine.eraser.resume(), _RESUMING)
        yield engine
    finally:
        try:
            await engine.learner.close()
        finally:
            await engine.source_log.close()
            engine.speaker.close()
            engine.analyzer.close()
            await database.close()
