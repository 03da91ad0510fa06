"""Picks the driver for an address."""

from pathlib import Path

from storage.database import Database
from storage.sqlite import SQLite


async def connect(address: str) -> Database:
    """Open the database, creating or migrating it as needed."""
    return await SQLite.open(Path(address))
