import asyncio
import os
import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from bot.engine.admin import check
from bot.engine.admin.backup import back_up
from bot.engine.engine import open_engine
from bot.errors import UserError
from storage.database import StorageError
from storage.drivers import sqlite
from storage.model import audit
from tests.support.messages import GUILD, counts, message, teach
from tests.support.processes import execute, on_disk, renga, size, start, vocabulary


@pytest.fixture
async def taught(engine, monkeypatch):
    monkeypatch.setattr(audit, "PAGE", 3)
    await teach(engine, "The rain falls. It is cold", "the rain stops", "rain again", "more rain")
    await teach(engine, "a book of rain", author_id=0, author="Wilde", book=True, channel=0)
    await teach(engine, "other rain", guild=7)
    return await counts(engine.database)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE transitions SET count = count + 1 WHERE word = 1",
        "UPDATE transitions SET source = 0 WHERE word = 1",
        "UPDATE messages SET shuffle = 1",
        "DELETE FROM transitions WHERE word = 2",
        "INSERT INTO transitions VALUES (1, 77, 77, 77, 1, 0, 0)",
        "INSERT INTO transitions VALUES (99, 1, 1, 1, 1, 1, 1)",
        "DELETE FROM words WHERE text = 'rain'",
        "UPDATE words SET folded = 'snow' WHERE text = 'rain'",
        "INSERT INTO words (guild, text, folded, count) VALUES (8, 'stray', 'stray', 1)",
        "UPDATE words SET text = 'snow', folded = 'snow' WHERE text = 'rain'",
        "DELETE FROM words",
        "DELETE FROM tallies WHERE style = 0",
        "UPDATE styles SET total = total + 1",
        "INSERT INTO tallies VALUES (0, 99, 1, 1)",
        "DELETE FROM styles WHERE member = 0 AND label = ''",
    ],
)
async def test_check_finds_damage_and_repair_undoes_it(engine, taught, damage):
    assert (await check.check(engine)).sound
    await execute(engine, damage)
    found = await check.check(engine)
    assert not found.sound
    await check.repair(engine, found)
    assert await counts(engine.database) == taught


async def test_a_write_between_the_two_snapshots_is_no_fault(engine, taught, monkeypatch):
    loop, revision, unwritten = asyncio.get_running_loop(), audit.revision, ["late rain"]

    def write_after_reading(snapshot, guild):
        found = revision(snapshot, guild)
        if guild == GUILD and unwritten:
            asyncio.run_coroutine_threadsafe(teach(engine, unwritten.pop()), loop).result()
        return found

    monkeypatch.setattr(audit, "revision", write_after_reading)
    assert await check.check(engine) == check.Findings(messages=7)


async def test_repair_drops_a_message_whose_audience_is_lost(engine, taught, address):
    await execute(engine, "DELETE FROM channels WHERE guild = 7")
    code, output = await renga(address, "check")
    assert code == 1 and "dropped by a repair: 1 message" in output
    assert (await renga(address, "check", "--repair"))[0] == 0
    assert "other" not in await vocabulary(engine)


async def test_counts_agree_while_another_process_writes_and_after_it_is_killed(address):
    for seed in range(size(2, 200)):
        process = await start("-m", "tests.support.busy_process", address, seed)
        try:
            assert await process.stdout.readline(), await process.stderr.read()
            await asyncio.sleep(Random(seed).uniform(0, 0.3))
            if seed % 2:
                async with open_engine(address) as engine:
                    assert (await check.check(engine)).sound
        finally:
            process.kill()
            assert not (await process.communicate())[1]
        async with open_engine(address) as engine:
            assert (await check.check(engine)).sound
            assert not await engine.database.reader.query("SELECT * FROM erasing")


async def test_a_backup_is_whole_and_replaces_nothing(engine, taught, tmp_path):
    await back_up(engine.database, target := tmp_path / "copy.db")
    written = on_disk(target)
    with pytest.raises(UserError, match="already exists"):
        await back_up(engine.database, target)
    assert on_disk(target) == written
    async with open_engine(str(target)) as copy:
        assert await counts(copy.database) == taught


async def test_a_failed_backup_leaves_no_file(engine, tmp_path, monkeypatch):
    async def fill_the_disk(draft):
        draft.write_bytes(b"half")
        raise StorageError

    monkeypatch.setattr(engine.database, "backup", fill_the_disk)
    (folder := tmp_path / "backups").mkdir()
    with pytest.raises(StorageError):
        await back_up(engine.database, folder / "copy.db")
    assert not list(folder.iterdir())


@pytest.mark.skipif(os.name == "nt", reason="Windows has no mode bits")
async def test_files_are_private_to_their_owner(engine, taught, tmp_path):
    await back_up(engine.database, tmp_path / "copy.db")
    assert {file.stat().st_mode & 0o777 for file in tmp_path.iterdir()} == {0o600}


@pytest.mark.parametrize(
    ("script", "cause"),
    [("CREATE TABLE renga_schema AS SELECT 999 AS version", "newer"), ("CREATE TABLE recipes (a)", "another program")],
)
@pytest.mark.sqlite_only
async def test_a_newer_or_foreign_file_is_refused_untouched(address, script, cause):
    with closing(sqlite3.connect(Path(address))) as connection:
        connection.execute(script)
    before = on_disk(address)
    with pytest.raises(StorageError, match=cause):
        async with open_engine(address):
            pass
    assert on_disk(address) == before


@pytest.mark.sqlite_only
async def test_a_full_disk_loses_nothing(engine, taught):
    await execute(engine, "PRAGMA max_page_count = 1")
    for _ in range(400):
        engine.learner.enqueue(GUILD, message("the snow falls on the old pond and on the hills behind it"))
    with pytest.raises(StorageError, match="free some disk space"):
        await engine.learner.flush(GUILD)
    assert await counts(engine.database) == taught
    await execute(engine, "PRAGMA max_page_count = 1000000")
    await engine.learner.flush(GUILD)
    assert await check.check(engine) == check.Findings(messages=406)


@pytest.mark.sqlite_only
async def test_a_locked_database_loses_nothing(engine, address, monkeypatch):
    monkeypatch.setattr(sqlite, "_LOCK_TIMEOUT", 0.02)
    with closing(sqlite3.connect(address)) as other:
        other.execute("BEGIN IMMEDIATE")
        engine.learner.enqueue(GUILD, message("patience"))
        with pytest.raises(StorageError, match="stop the other program"):
            await engine.learner.flush(GUILD)
    await engine.learner.flush(GUILD)
    assert await vocabulary(engine) == {"patience"}
