"""What both drivers promise."""

import asyncio

import numpy as np
import pytest

from bot.engine.admin import check
from bot.engine.engine import open_engine
from bot.engine.learn.eraser import read
from storage import database_copy, migrate
from storage.connect import connect, opened
from storage.database import StorageError
from tests.support.messages import GUILD, counts, teach, village_talk

ADD = "INSERT INTO blocks (guild, phrase, blocked) {rows}"


async def everything(database):
    query = database.reader.query
    return {table.name: sorted(await query(f"SELECT * FROM {table.name}")) for table in migrate.layouts()}


async def test_parameters_may_repeat_go_unused_or_hold_lists(engine):
    async with engine.database.transaction() as transaction:
        await transaction.bulk(ADD, [(2**62, text, 1) for text in (":a", "É", "Z", "a", "{'\"}", "NULL")])
        assert await transaction.bulk(ADD, []) == []
        found = await transaction.bulk("INSERT INTO guilds (id, revision) {rows} RETURNING id", np.array([[-1, 2]]))
    assert found == [(-1,)]
    sql = "SELECT phrase FROM blocks WHERE guild = :g AND guild <= :g AND phrase <> ':a' AND NOT (phrase = ANY(:skip))"
    found = await engine.database.reader.query(f"{sql} ORDER BY phrase", g=2**62, skip=("a",), unused=None)
    assert found == [("NULL",), ("Z",), ("{'\"}",), ("É",)]


async def test_a_cancelled_transaction_leaves_nothing_and_holds_nothing_up(engine):
    written = asyncio.Event()

    async def write():
        async with engine.database.transaction() as transaction:
            await transaction.bulk(ADD, [(1, "lost", 1)])
            written.set()
            await asyncio.Event().wait()

    task = asyncio.create_task(write())
    await written.wait()
    assert await engine.database.reader.query("SELECT phrase FROM blocks") == []
    task.cancel()
    async with engine.database.transaction() as transaction:
        await transaction.bulk(ADD, [(1, "kept", 1)])
    assert await engine.database.reader.query("SELECT phrase FROM blocks") == [("kept",)]


async def test_a_snapshot_does_not_see_a_later_write(engine):
    loop = asyncio.get_running_loop()

    def look_twice(snapshot):
        before = snapshot.query("SELECT count(*) FROM messages")
        asyncio.run_coroutine_threadsafe(teach(engine, "the rain falls"), loop).result()
        return before + snapshot.query("SELECT count(*) FROM messages")

    assert await read(engine.database, look_twice) == [(0,), (0,)]
    assert await read(engine.database, look_twice) == [(1,), (1,)]


async def test_those_who_open_together_migrate_once(address):
    for database in await asyncio.gather(*(connect(address) for _ in range(4))):
        assert len(await database.reader.query("SELECT version FROM renga_schema")) == 1
        await database.close()


async def test_a_copy_there_and_back_is_the_same_and_goes_on_learning(address, tmp_path, monkeypatch):
    monkeypatch.setattr(database_copy, "PAGE", 7)
    async with open_engine(str(tmp_path / "first.db")) as first, open_engine(address) as second:
        taught = await teach(first, *village_talk(20), "雨が降る 🌧")
        await first.eraser.forget_message(GUILD, taught[0].id)
        held = await everything(first.database)
        assert await database_copy.copy(first.database, second.database) == sum(map(len, held.values()))
        async with opened(str(tmp_path / "third.db")) as third:
            await database_copy.copy(second.database, third)
            assert await everything(third) == held
        for engine in (first, second):
            await teach(engine, "quite new words", author_id=2, channel=11)
        assert await counts(second.database) == await counts(first.database)
        assert (await check.check(second)).sound


async def test_a_target_that_holds_only_an_opt_out_is_refused(engine, tmp_path):
    async with engine.database.transaction() as transaction:
        await transaction.query("INSERT INTO consents VALUES (1, 'erased', 1)")
    held = await everything(engine.database)
    async with open_engine(str(tmp_path / "source.db")) as source:
        await teach(source, "the rain falls")
        with pytest.raises(StorageError, match="already holds data"):
            await database_copy.copy(source.database, engine.database)
    assert await everything(engine.database) == held


async def test_a_copy_that_reads_back_wrong_is_not_kept(engine, tmp_path):
    await teach(engine, "the rain falls")
    async with opened(str(tmp_path / "target.db")) as target:
        async with target.transaction() as transaction:
            await transaction.query("CREATE TRIGGER rot AFTER INSERT ON words BEGIN UPDATE words SET count = 9; END")
        with pytest.raises(StorageError, match="words differs"):
            await database_copy.copy(engine.database, target)
        assert not any((await everything(target)).values())


async def test_it_knows_that_another_process_has_it_open(engine, address):
    async with opened(address) as second:
        assert second.was_in_use
