import pytest

from bot.engine.engine import open_engine


@pytest.fixture
def address(tmp_path):
    """Where a new, empty database can be opened."""
    return str(tmp_path / "renga.db")


@pytest.fixture
async def engine(address):
    async with open_engine(address, random_seed=1) as opened:
        yield opened
