"""The engine's parts, wired together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from random import Random

from bot.engine.cache import Cache
from bot.engine.learning import Learner
from bot.engine.settings import Settings
from bot.engine.speaking import Speaker
from bot.engine.voices import Voices
from storage.connect import connect
from storage.database import Database


class Engine:
    def __init__(self, database: Database, random: Random) -> None:
        self.database = database
        self.cache = Cache()
        self.settings = Settings(database)
        self.learner = Learner(database, self.cache, self.settings)
        self.voices = Voices(database, self.learner, self.settings)
        self.speaker = Speaker(database, self.cache, self.learner, random)


@asynccontextmanager
async def open_engine(address: str, *, random_seed: int | None = None) -> AsyncIterator[Engine]:
    """On the way out, everything that was heard is committed."""
    database = await connect(address)
    engine = Engine(database, Random(random_seed))
    try:
        yield engine
    finally:
        try:
            await engine.learner.close()
        finally:
            engine.speaker.close()
            await database.close()
